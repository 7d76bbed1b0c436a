// From sm_70 on, two shuffles in different branches meet. Before, a warp runs one branch at a time.
// expect: warp-mask
// flags: -arch=sm_60
#include <cstdio>

__global__ void swap(int* out) {
  int x = threadIdx.x;
#ifdef FIXED
  x = __shfl_xor_sync(~0U, x, 1);
#else
  if (threadIdx.x % 2 == 0)
    x = __shfl_sync(~0U, x, threadIdx.x + 1);  // <- here
  else
    x = __shfl_sync(~0U, x, threadIdx.x - 1);  // <- here
#endif
  out[threadIdx.x] = x;
}

int main() {
  int* out;
  cudaMallocManaged(&out, 32 * sizeof(int));
  swap<<<1, 32>>>(out);
  cudaDeviceSynchronize();
  puts(out[0] == 1 && out[31] == 30 ? "ok" : "wrong");
}
