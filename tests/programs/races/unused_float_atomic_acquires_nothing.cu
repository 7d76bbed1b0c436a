// A thread that ignores what its atomic read has learnt nothing, even if the other block happened to come first.
// expect: data-race
// seeds: 6
#include <cstdio>

__global__ void hand_over(int* data, float* count, int* out) {
  if (blockIdx.x == 0) *data = 1;  // <- here
  __threadfence();
#ifdef FIXED
  if (atomicAdd(count, 1.0f) == 0.0f) return;
#else
  atomicAdd(count, 1.0f);
#endif
  __threadfence();
  if (blockIdx.x == 1) *out = *data;  // <- here
}

int main() {
  int* words;
  cudaMalloc(&words, 3 * sizeof(int));
  cudaMemset(words, 0, 3 * sizeof(int));
  hand_over<<<2, 1>>>(words, reinterpret_cast<float*>(words + 1), words + 2);
  std::puts(cudaDeviceSynchronize() == cudaSuccess ? "ok" : "wrong");
}
