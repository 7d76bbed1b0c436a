// The loop's reads and the next pass's writes share a barrier interval, though a barrier precedes each read.
// expect: data-race
#include <cstdio>

__global__ void smooth(int* out, int passes) {
  __shared__ int fixed[64];
  __shared__ int tile[64];
  fixed[threadIdx.x] = 1;
  int sum = 0;
  for (int pass = 0; pass < passes; ++pass) {
    tile[threadIdx.x] = pass;  // <- here
    __syncthreads();
    sum += fixed[63 - threadIdx.x];
    sum += tile[63 - threadIdx.x];  // <- here
#ifdef FIXED
    __syncthreads();
#endif
  }
  out[threadIdx.x] = sum;
}

int main() {
  int* out;
  cudaMallocManaged(&out, 64 * sizeof(int));
  smooth<<<1, 64>>>(out, 3);
  cudaDeviceSynchronize();
  std::puts(out[5] == 6 ? "ok" : "wrong");
}
