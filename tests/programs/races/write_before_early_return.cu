// A thread that returns does not pass the barrier, so the barrier does not order its write.
// expect: data-race
// also: barrier-after-exit
// says: returned before the barrier
#include <cstdio>

__global__ void gather(int* out) {
  __shared__ int slot[64];
  slot[threadIdx.x] = threadIdx.x;  // <- here
#ifndef FIXED
  if (threadIdx.x >= 32) return;
#endif
  __syncthreads();
  if (threadIdx.x < 32) out[threadIdx.x] = slot[threadIdx.x + 32];  // <- here
}

int main() {
  int* out;
  cudaMallocManaged(&out, 32 * sizeof(int));
  gather<<<1, 64>>>(out);
  puts(cudaDeviceSynchronize() == cudaSuccess && out[1] == 33 ? "ok" : "wrong");
}
