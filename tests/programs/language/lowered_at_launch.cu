// Kernels that are compiled one by one, at their first launch, still share their file's variables, constants
// and functions.
// expect: clean
// env: WARPSAN_LOWERING=launch
// seeds: 1
#include <cstdio>

#include "../expect.h"

__device__ int counter = 5;
__device__ int* alias = &counter;
__constant__ int factor;
__managed__ int result;
static const __device__ int table[4] = {2, 3, 5, 7};
__device__ const int* remembered;

__device__ int& local_static() {
  static int value = 100;
  return value;
}

__global__ void change(int index) {
  *alias += factor;
  local_static() += 1;
  remembered = &table[index];
}

__global__ void read(int index) { result = counter + local_static() + (remembered == &table[index]) * *remembered; }

using Step = int (*)(int);
__device__ int twice(int x) { return 2 * x; }
__device__ int negated(int x) { return -x; }
__device__ int squared(int x) { return x * x; }
__device__ Step chosen;

__global__ void choose() { chosen = twice; }
__global__ void apply(int x) { result = chosen(x) + (chosen == twice); }
// These two addresses stay in the thread.
__device__ Step pick(bool first) { return first ? negated : squared; }
__global__ void pick_and_apply(bool first, int x) { result = pick(first)(x); }

extern "C" {
__device__ int named_in_ptx = 9;
}
__global__ void through_ptx() { asm("ld.global.u32 %0, [named_in_ptx];" : "=r"(result)); }

__global__ void __launch_bounds__(64) with_shared() {
  __shared__ int tile[64];
  tile[threadIdx.x] = threadIdx.x;
  __syncthreads();
  if (threadIdx.x == 0) result = tile[63];
}

int finished() {
  cudaDeviceSynchronize();
  return result;
}

int main() {
  const int ten = 10;
  cudaMemcpyToSymbol(factor, &ten, sizeof ten);
  change<<<1, 1>>>(2);
  read<<<1, 1>>>(2);
  EXPECT(finished() == 15 + 101 + 5);

  choose<<<1, 1>>>();
  apply<<<1, 1>>>(4);
  EXPECT(finished() == 9);
  pick_and_apply<<<1, 1>>>(false, 4);
  EXPECT(finished() == 16);
  through_ptx<<<1, 1>>>();
  EXPECT(finished() == 9);

  cudaFuncAttributes attributes;
  EXPECT(cudaFuncGetAttributes(&attributes, with_shared) == cudaSuccess);
  EXPECT(attributes.sharedSizeBytes == 256 && attributes.maxThreadsPerBlock == 64);
  EXPECT(attributes.constSizeBytes >= sizeof(int));
  with_shared<<<1, 64>>>();
  EXPECT(finished() == 63);
  puts("ok");
}
