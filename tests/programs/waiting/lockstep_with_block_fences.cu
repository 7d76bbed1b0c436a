// Written for lockstep warps, with fences in the place of volatile. It races, but both engines must give the sums.
// expect: data-race
// flags: -arch=sm_60
#include <cassert>

__global__ void running_sum() {
  __shared__ int sums[64];
  const int own = threadIdx.x + 32;
  sums[own - 32] = 0;
  sums[own] = 1;
  __syncthreads();
  for (int distance = 1; distance < 32; distance *= 2) {
    sums[own] += sums[own - distance];  // <- here
    __threadfence_block();
  }
  __syncthreads();
  assert(sums[own] == threadIdx.x + 1);
}

int main() {
  running_sum<<<1, 32>>>();
  cudaDeviceSynchronize();
}
