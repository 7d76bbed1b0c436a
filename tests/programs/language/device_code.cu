// Correct: variables, virtual calls, function pointers, the device heap, and what C++ leaves undefined.
// expect: clean
#include <cassert>
#include <climits>
#include <cstdio>

__constant__ int table[3] = {4, 5, 6};
__device__ int counter = 40;
__device__ int* pointer_to_counter = &counter;
__device__ const char* greeting = "hi";
__managed__ int managed = 3;

struct Shape {
  __device__ virtual int corners() const = 0;
  __device__ virtual ~Shape() {}
};
struct Square : Shape {
  __device__ int corners() const override { return 4; }
};

__device__ int twice(int x) { return 2 * x; }
__device__ int (*operation)(int) = twice;

// Recursion keeps this from being inlined, so its shared variable belongs to no one kernel.
__device__ int mirror(int value, int rounds) {
  __shared__ int slot[64];
  slot[threadIdx.x] = value;
  __syncthreads();
  value = slot[63 - threadIdx.x];
  __syncthreads();
  return rounds == 1 ? value : mirror(value, rounds - 1);
}

struct View {
  int* data;
  int size;
};

__global__ void objects(View view, const int* from_one) {
  assert(mirror(threadIdx.x, 3) == 63 - threadIdx.x);
  if (threadIdx.x != 0) return;
  *pointer_to_counter += table[view.size] - 4;
  Shape* shape = new Square;
  view.data[0] = shape->corners() + operation(managed) + greeting[1] + from_one[2];
  delete shape;
  managed = counter;
}

__global__ void undefined(int zero, int width, int minus_one, float huge) {
  assert(1u << width == 0 && -8 >> width == -1);
  assert(7 / zero == -1 && (INT_MIN + zero) / minus_one == INT_MIN);
  assert(static_cast<int>(huge) == INT_MAX && static_cast<unsigned>(-huge) == 0);
}

int main() {
  int* data;
  cudaMallocManaged(&data, 2 * sizeof(int));
  data[1] = 1000;
  objects<<<1, 64>>>({data, 2}, data - 1);
  undefined<<<1, 1>>>(0, 32, -1, 1e20f);
  puts(cudaDeviceSynchronize() == cudaSuccess && data[0] == 1010 + 'i' && managed == 42 ? "ok" : "wrong");
}
