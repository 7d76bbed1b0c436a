// Stores all over the address space are refused, and the launch fails with CUDA's sticky error.
// expect: invalid-pointer out-of-bounds use-after-free
// says: freed here
#include <cstdio>
#include <cstdlib>

__global__ void scribble(int* device, int* freed, int* host) {
  __shared__ int tile[8];
  extern __shared__ int dynamic[];
  const int t = threadIdx.x;
  if (t == 0) *host = 1;
  if (t == 1) *reinterpret_cast<int*>(8) = 1;
  if (t == 2) *freed = 1;
  if (t == 3) tile[t << 20] = 1;
  if (t == 4) dynamic[0] = 1;
  if (t > 4) device[(2 * t - 127) * 1000003LL] = 1;
}

int main() {
  int *device, *freed, host = 0;
  cudaMalloc(&device, 4);
  cudaMalloc(&freed, 4);
  cudaFree(freed);
  scribble<<<8, 128>>>(device, freed, &host);
  if (cudaDeviceSynchronize() != cudaErrorIllegalAddress || cudaMalloc(&freed, 4) != cudaErrorIllegalAddress) abort();
  if (host != 0) abort();
}
