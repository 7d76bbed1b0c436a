// A store one past a local array, which the optimiser would delete together with the array.
// expect: out-of-bounds
#include <cstdio>

__device__ void put(int* values, int at) { values[at] = 7; }  // <- here

__global__ void fill(int* out) {
  int values[4] = {};
#ifdef FIXED
  put(values, 3);
#else
  put(values, 4);
#endif
  *out = values[3];
}

int main() {
  int* out;
  cudaMallocManaged(&out, sizeof(int));
  fill<<<1, 1>>>(out);
  puts(cudaDeviceSynchronize() == cudaSuccess && *out == 7 ? "ok" : "wrong");
}
