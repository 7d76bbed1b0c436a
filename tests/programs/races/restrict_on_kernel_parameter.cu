// A thread may read back its own element of a __restrict__ array after a barrier, but not another thread's.
// expect: restrict-violation
#include <cstdio>

__global__ void mirror(int* __restrict__ stage, int* __restrict__ out) {
  stage[threadIdx.x] = 1;  // <- here
  __syncthreads();
#ifdef FIXED
  out[threadIdx.x] = stage[threadIdx.x];
#else
  out[threadIdx.x] = stage[63 - threadIdx.x];  // <- here
#endif
}

int main() {
  int *stage, *out;
  cudaMalloc(&stage, 64 * sizeof(int));
  cudaMallocManaged(&out, 64 * sizeof(int));
  mirror<<<1, 64>>>(stage, out);
  cudaDeviceSynchronize();
  puts(out[63] == 1 ? "ok" : "wrong");
}
