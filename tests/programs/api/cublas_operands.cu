// A routine adds to memory that nothing wrote, and another reads past the end of its matrix.
// expect: uninitialized-load out-of-bounds
// flags: -lcublas --checks uninitialized-load,no-uninitialized-read
// says: in cublasSgemv, A spans
// seeds: 1
#include <cublas_v2.h>

int main() {
  const float one = 1;
  float *a, *y;
  cublasHandle_t handle;
  cublasCreate(&handle);
  cudaMalloc(&a, 6 * sizeof(float));
  cudaMalloc(&y, 2 * sizeof(float));
  cudaMemset(a, 0, 6 * sizeof(float));
  cublasSaxpy(handle, 2, &one, a, 1, y, 1);                              // <- here
  cublasSgemv(handle, CUBLAS_OP_N, 2, 3, &one, a, 3, a, 1, &one, y, 1);  // <- here
}
