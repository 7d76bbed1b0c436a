// cuBLASLt gets a destroyed layout, a bias that nothing wrote, and an aux without room for its stride.
// expect: api-error uninitialized-load out-of-bounds
// flags: -lcublasLt --checks uninitialized-load,no-uninitialized-read
// seeds: 1
#include <cublasLt.h>

#include <cstdio>

cublasLtMatmulDesc_t how;

template <class T>
void set(cublasLtMatmulDescAttributes_t attribute, T value) {
  cublasLtMatmulDescSetAttribute(how, attribute, &value, sizeof value);
}

int main() {
  const float one = 1, zero = 0;
  float *a, *d, *bias, *aux;
  cudaMalloc(&a, 16 * sizeof(float));
  cudaMalloc(&d, 16 * sizeof(float));
  cudaMalloc(&bias, 4 * sizeof(float));
  cudaMemset(a, 0, 16 * sizeof(float));
  cublasLtHandle_t h;
  cublasLtMatrixLayout_t l, other;
  cublasLtCreate(&h);
  cublasLtMatmulDescCreate(&how, CUBLAS_COMPUTE_32F, CUDA_R_32F);
  cublasLtMatrixLayoutCreate(&l, CUDA_R_32F, 4, 4, 4);
  cublasLtMatrixLayoutCreate(&other, CUDA_R_32F, 4, 4, 4);
#ifdef FIXED
  cudaMemset(bias, 0, 4 * sizeof(float));
  cudaMalloc(&aux, 32 * sizeof(float));
#else
  cublasLtMatrixLayoutDestroy(other);
  cudaMalloc(&aux, 16 * sizeof(float));
#endif
  cublasLtMatmul(h, how, &one, a, other, a, l, &zero, d, l, d, l, nullptr, nullptr, 0, 0);  // <- here
  set(CUBLASLT_MATMUL_DESC_EPILOGUE, CUBLASLT_EPILOGUE_GELU_AUX_BIAS);
  set(CUBLASLT_MATMUL_DESC_BIAS_POINTER, bias);
  set(CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_POINTER, aux);
  set(CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_LD, int64_t{8});
  cublasLtMatmul(h, how, &one, a, l, a, l, &zero, d, l, d, l, nullptr, nullptr, 0, 0);  // <- here
  if (cudaDeviceSynchronize() == cudaSuccess) puts("ok");
}
