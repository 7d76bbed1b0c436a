// A 128-bit exchange of block scope does not protect its words from another block.
// expect: data-race
// flags: -arch=sm_90
#include <cstdio>

__device__ ulonglong2 slot;

__global__ void swap() {
#ifdef FIXED
  atomicExch(&slot, ulonglong2{blockIdx.x, blockIdx.x + 5});
#else
  atomicExch_block(&slot, ulonglong2{blockIdx.x, blockIdx.x + 5});  // <- here
#endif
}

int main() {
  swap<<<2, 1>>>();
  if (cudaDeviceSynchronize() == cudaSuccess) puts("ok");
}
