// A relaxed load of two 64-bit words needs an address that is a multiple of 16.
// expect: misaligned
#include <cstdio>

__global__ void load(const long long* pair, long long* out) {
  asm volatile("ld.relaxed.gpu.v2.u64 {%0, %1}, [%2];" : "=l"(out[0]), "=l"(out[1]) : "l"(pair));  // <- here
}

int main() {
  long long* words;
  cudaMalloc(&words, 64);
  cudaMemset(words, 0, 64);
#ifdef FIXED
  load<<<1, 1>>>(words + 2, words + 4);
#else
  load<<<1, 1>>>(words + 1, words + 4);
#endif
  puts(cudaDeviceSynchronize() == cudaSuccess ? "ok" : "wrong");
}
