// The input and the output are one array, so a block reads what its neighbour writes.
// expect: data-race
// flags: --jobs 4
#include <cstdio>

constexpr int kCount = 4096;

__global__ void shift(const int* in, int* out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const int next = in[(i + 1) % kCount];  // <- here
  __syncthreads();
  out[i] = next + 1;  // <- here
}

int main() {
  int *in, *out, last = 0;
  cudaMalloc(&in, kCount * sizeof(int));
  cudaMalloc(&out, kCount * sizeof(int));
  cudaMemset(in, 0, kCount * sizeof(int));
#ifndef FIXED
  out = in;
#endif
  shift<<<kCount / 64, 64>>>(in, out);
  cudaMemcpy(&last, out + kCount - 1, sizeof last, cudaMemcpyDeviceToHost);
  puts(last == 1 ? "ok" : "wrong");
}
