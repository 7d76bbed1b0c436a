// What nvcc accepts and clang by itself does not.
// expect: clean
// seeds: 1
#include <cstdio>

struct Counter {
  int value;
  __host__ __device__ Counter() : value(7) {}
};

template <class T>
struct Boxed {
  __host__ __device__ Boxed(T) {}
};
__host__ Boxed(char) -> Boxed<int>;
static_assert(sizeof(Boxed('a')) == 1);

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

// A function runs wherever any of its declarations says.
struct Lanes {
  __device__ int own();
  int next();
  __host__ __device__ int width();
  friend int last(Lanes);
};
int Lanes::own() { return threadIdx.x; }
__device__ int Lanes::next() { return own() + 1; }
__device__ int Lanes::width() { return 32; }
__device__ int last(Lanes lanes) { return __shfl_sync(15, lanes.next(), 3); }

template <class T>
__device__ int code_of();
template <>
int code_of<char>() {
  return 100 * blockDim.x;
}

__global__ void declared(int* out) { out[threadIdx.x] = code_of<char>() + last(Lanes()) + Lanes().width(); }

// Since CUDA 12 these names are free.
struct texture {};
int surface;

template <class T>
int zeros(int length) {
  T grid[2][length] = {{0.0f}};
  int count = 0;
  for (int i = 0; i < length; ++i) count += grid[1][i] == 0;
  return count;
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

  declared<<<1, 4>>>(out);
  ok &= last_is(0, 436) && Lanes().width() == 32;

  for (int round = 0; round < 2; ++round) {
    int counts[argc + 1] = {0}, fixed[2] = {0, 5}, *pointers[argc] = {};
    ok &= counts[1]++ == 0 && sizeof counts == 8 && fixed[1] == 5 && !pointers[0] && zeros<float>(argc + 2) == 3;
  }

  const float narrowed[] = {argc};
  ok &= narrowed[0] == 1 && operator<< <int>(Sink<int>(), 3) == 3;
  std::puts(ok ? "ok" : "wrong");
  return !ok;
}
