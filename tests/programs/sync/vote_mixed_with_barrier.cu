// One warp uses a barrier for a vote, and the other only waits at it.
// expect: barrier-divergence
#include <cstdio>

__global__ void meet(unsigned* count) {
#ifndef FIXED
  if (threadIdx.x >= 32) {
    asm volatile("barrier.sync 1, 64;");  // <- here
    return;
  }
#endif
  unsigned votes;
  asm volatile("{ .reg .pred p; setp.eq.u32 p, 0, 0; barrier.red.popc.u32 %0, 1, 64, p; }" : "=r"(votes));  // <- here
  if (threadIdx.x == 0) *count = votes;
}

int main() {
  unsigned* count;
  cudaMallocManaged(&count, sizeof(unsigned));
  meet<<<1, 64>>>(count);
  cudaDeviceSynchronize();
  puts(*count == 64 ? "ok" : "wrong");
}
