// Correct before sm_70: a volatile scan whose lanes drop out step by step, and maskless warp operations.
// expect: clean
// flags: -arch=sm_60
#include <cassert>
#include <cstdio>

__global__ void scan() {
  __shared__ volatile int sums[64];
  const int t = threadIdx.x, lane = t % 32;
  sums[t] = 1;
  for (int step = 1; step < 32; step *= 2)
    if (lane >= step) sums[t] += sums[t - step];
  assert(sums[t ^ 31] == 32 - lane);
  if (lane < 4) assert(__ballot(1) == 0xf && __shfl(lane, 2) == 2);
}

int main() {
  scan<<<2, 64>>>();
  puts(cudaDeviceSynchronize() == cudaSuccess ? "ok" : "wrong");
}
