// A recursion that never reaches its base case.
// expect: stack-overflow
#include <cstdio>

__device__ int depth(int n) {
  if (n == 0) return 0;
#ifdef FIXED
  return 1 + depth(n - 1);
#else
  return 1 + depth(n + 2);  // <- here
#endif
}

__global__ void descend(int* out) { out[threadIdx.x] = depth(1 + 2 * threadIdx.x); }

int main() {
  int* out;
  cudaMallocManaged(&out, 8 * sizeof(int));
  descend<<<1, 8>>>(out);
  puts(cudaDeviceSynchronize() == cudaSuccess && out[7] == 15 ? "ok" : "wrong");
}
