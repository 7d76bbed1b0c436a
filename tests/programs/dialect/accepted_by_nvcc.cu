// What nvcc accepts and clang by itself does not.
// expect: clean
// seeds: 1
#include <cstdio>

struct Counter {
  int value;
  __host__ __device__ Counter() : value(7) {}
};

template <class T>
__device__ int through_template() {
  __shared__ T pair[2];
  pair[1].value = 20;
  return [] { return pair[1].value; }();
}

__global__ void shared_objects(int* out) {
  __shared__ Counter counter, other;
  if (threadIdx.x == 0) {
    counter.value = blockIdx.x;  // One for each block: as __device__ variables these would race.
    other.value = 100 + through_template<Counter>();
  }
  __syncthreads();
  out[blockIdx.x * blockDim.x + threadIdx.x] = counter.value + other.value;
}

__global__ void assembly(int* out) {
  register unsigned lane, sum;
  asm("mov.u32 %0, %laneid;" : "=r"(lane));
  asm("{ .reg .u32 %t; add.u32 %t, %1, %2; mov.u32 %0, %t; }" : "=r"(sum) : "r"(lane) "r"(5));
#pragma unroll
  out[threadIdx.x] = sum;
}

inline int on_host_only() { return 1; }

template <class T>
__host__ __device__ T either_side(T x) {
  return x < 0 ? on_host_only() : x;
}

template <class T>
__global__ void fill(T* out, T value) {
  out[threadIdx.x] = either_side(value);
}

template <class T>
struct Sink {};
template <class T>
int operator<<(Sink<T>, int x) {
  return x;
}

#define FILL(value) fill<int> << <1, 4 >> > (out, value)

int main(int argc, char**) {
  int* out;
  cudaMallocManaged(&out, 8 * sizeof(int));
  const auto last_is = [&](int index, int want) { return cudaDeviceSynchronize() == cudaSuccess && out[index] == want; };
  bool ok = true;

  shared_objects << <2, 8 >> 1 >> > (out);
  ok &= last_is(3, 120) && last_is(7, 121);
  assembly << <1, 8>>> (out);
  ok &= last_is(7, 12);
  FILL(9);
  ok &= last_is(3, 9);

  const float narrowed[] = {argc};
  ok &= narrowed[0] == 1 && operator<< <int>(Sink<int>(), 3) == 3;
  std::puts(ok ? "ok" : "wrong");
  return !ok;
}
