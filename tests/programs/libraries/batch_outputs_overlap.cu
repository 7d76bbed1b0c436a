// Two products of one batch write the same rows. With a step of two rows they only interleave.
// expect: api-error
// flags: -lcublas
#include <cublas_v2.h>

#include <cstdio>

int main() {
#ifdef FIXED
  const int step = 2;
#else
  const int step = 1;
#endif
  float *in, *out;
  cudaMalloc(&in, 4 * sizeof(float));
  cudaMemset(in, 0, 4 * sizeof(float));
  cudaMalloc(&out, 8 * sizeof(float));
  const float one = 1, zero = 0;
  const cublasOperation_t plain = CUBLAS_OP_N;
  cublasHandle_t handle;
  cublasCreate(&handle);
  cublasSgemmStridedBatched(handle, plain, plain, 2, 2, 2, &one, in, 2, 0, in, 2, 0, &zero, out, 4, step, 2);  // <- here
  puts(cudaDeviceSynchronize() == cudaSuccess ? "ok" : "wrong");
}
