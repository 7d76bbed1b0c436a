// The consumer has its fence, but reads the data before it waits for the flag.
// expect: stream-race
#include <cstdio>

__global__ void produce(int* data, volatile int* ready) {
  *data = 7;  // <- here
  __threadfence();
  *ready = 1;
}

__global__ void consume(const int* data, const volatile int* ready, int* out) {
#ifndef FIXED
  const int seen = *data;  // <- here
#endif
  while (*ready == 0) continue;
  __threadfence();
#ifdef FIXED
  const int seen = *data;
#endif
  *out = seen;
}

int main() {
  int *words, got = 0;
  cudaMalloc(&words, 3 * sizeof(int));
  cudaMemset(words, 0, 3 * sizeof(int));
  cudaStream_t a, b;
  cudaStreamCreate(&a);
  cudaStreamCreate(&b);
  produce<<<1, 1, 0, a>>>(words, words + 1);
  consume<<<1, 1, 0, b>>>(words, words + 1, words + 2);
  cudaMemcpy(&got, words + 2, sizeof got, cudaMemcpyDeviceToHost);
  std::puts(got == 7 ? "ok" : "wrong");
}
