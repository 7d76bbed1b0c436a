// Half a warp shuffles with the full mask, while the other half has gone on to a barrier.
// expect: warp-mask
// says: never arrives
#include <cstdio>

__global__ void exchange(int* out) {
#ifdef FIXED
  const unsigned mask = __ballot_sync(~0u, threadIdx.x < 16);
#else
  const unsigned mask = ~0u;
#endif
  if (threadIdx.x < 16) out[threadIdx.x] = __shfl_xor_sync(mask, threadIdx.x, 1);  // <- here
  __syncthreads();
}

int main() {
  int* out;
  cudaMallocManaged(&out, 16 * sizeof(int));
  exchange<<<1, 32>>>(out);
  puts(cudaDeviceSynchronize() == cudaSuccess && out[2] == 3 ? "ok" : "wrong");
}
