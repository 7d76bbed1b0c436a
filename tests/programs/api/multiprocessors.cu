// --multiprocessors sets what the program is told, which SMs run its blocks, and how many blocks fit at once.
// expect: api-error
// flags: --multiprocessors 3
#include "check.h"

__global__ void note(unsigned* used) {
  unsigned sm;
  asm("mov.u32 %0, %%smid;" : "=r"(sm));
  atomicOr(used, 1U << sm);
}

int main() {
  int count = 0, each = 0;
  cudaDeviceGetAttribute(&count, cudaDevAttrMultiProcessorCount, 0);
  CHECK(count == 3);
  unsigned* used;
  cudaMallocManaged(&used, sizeof *used);
  *used = 0;
  cudaOccupancyMaxActiveBlocksPerMultiprocessor(&each, note, 32, 0);
  int blocks = count * each;
#ifndef FIXED
  ++blocks;
#endif
  void* arguments[] = {&used};
  cudaLaunchCooperativeKernel((void*)note, blocks, 32, arguments);  // <- here
  cudaDeviceSynchronize();
#ifdef FIXED
  CHECK(*used == 7);
#endif
  return report();
}
