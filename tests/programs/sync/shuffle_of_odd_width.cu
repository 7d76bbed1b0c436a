// A shuffle's width must be a power of two.
// expect: warp-mask
#include <cstdio>

__global__ void spread(int* out, int width) {
  out[threadIdx.x] = __shfl_sync(~0U, threadIdx.x, 0, width);  // <- here
}

int main() {
  int* out;
  cudaMallocManaged(&out, 32 * sizeof(int));
#ifdef FIXED
  spread<<<1, 32>>>(out, 8);
#else
  spread<<<1, 32>>>(out, 12);
#endif
  cudaDeviceSynchronize();
  puts(out[31] == 24 ? "ok" : "wrong");
}
