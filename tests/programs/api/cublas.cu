// Routines of each level, both pointer modes, batches and narrow types.
// expect: clean
// flags: -lcublas
// seeds: 1
#include <cublasXt.h>
#include <cublas_v2.h>

#include <algorithm>
#include <initializer_list>

#include "check.h"

#define BLAS(call) CHECK((call) == CUBLAS_STATUS_SUCCESS)

template <class T>
T* holding(std::initializer_list<T> values) {
  T* data;
  OK(cudaMalloc(&data, values.size() * sizeof(T)));
  BLAS(cublasSetVector(values.size(), sizeof(T), values.begin(), 1, data, 1));
  return data;
}

template <class T>
bool holds(const T* data, std::initializer_list<float> values) {
  T copy[8];
  BLAS(cublasGetVector(values.size(), sizeof(T), data, 1, copy, 1));
  return std::equal(values.begin(), values.end(), copy, [](float a, T b) { return a == float(b); });
}

int main() {
  const cublasOperation_t n = CUBLAS_OP_N, t = CUBLAS_OP_T;
  const float one = 1, zero = 0, two = 2;
  cublasHandle_t h;
  BLAS(cublasCreate(&h));
  BLAS(cublasSetStream(h, new_stream(cudaStreamDefault)));
  float *a = holding<float>({1, 2, 3, 4}), *x = holding<float>({3, -4}), *c, result = 0;
  int position = 0;
  OK(cudaMalloc(&c, 4 * sizeof(float)));

  BLAS(cublasSnrm2(h, 2, x, 1, &result));
  BLAS(cublasIsamax(h, 2, x, 1, &position));
  CHECK(result == 5 && position == 2);
  BLAS(cublasSgemm(h, n, t, 2, 2, 2, &one, a, 2, a, 2, &zero, c, 2));
  CHECK(holds(c, {10, 14, 14, 20}));
  BLAS(cublasSgemv(h, t, 2, 2, &one, a, 2, x, 1, &two, c, 2));
  CHECK(holds(c, {15, 14, 21, 20}));
  BLAS(cublasSgeam(h, t, n, 2, 2, &two, a, 2, &zero, nullptr, 2, c, 2));
  BLAS(cublasSaxpy(h, 2, &two, x, 1, c, 1));
  CHECK(holds(c, {8, -2, 4, 8}));
  BLAS(cublasStrsm(h, CUBLAS_SIDE_LEFT, CUBLAS_FILL_MODE_LOWER, n, CUBLAS_DIAG_UNIT, 2, 2, &one, a, 2, c, 2));
  CHECK(holds(c, {8, -18, 4, 0}));

  float** inputs = holding<float*>({a, a + 2});
  BLAS(cublasSgemmBatched(h, t, n, 1, 1, 2, &one, inputs, 2, inputs, 2, &zero, holding<float*>({c + 1, c}), 1,
                          2));
  CHECK(holds(c, {25, 5}));
  __half *halves = holding<__half>({1.f, 2.f, 3.f, 4.f}), *product = holding<__half>({1.f, 1.f});
  BLAS(cublasGemmEx(h, n, n, 2, 1, 2, &one, halves, CUDA_R_16F, 2, halves, CUDA_R_16F, 2, &two, product,
                    CUDA_R_16F, 2, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT));
  CHECK(holds(product, {9, 12}));

  double* d = holding<double>({2, 3, 0});
  BLAS(cublasSetPointerMode(h, CUBLAS_POINTER_MODE_DEVICE));
  BLAS(cublasDdot(h, 2, d, 1, d, 1, d + 2));
  BLAS(cublasDscal(h, 2, d + 2, d, 1));
  CHECK(holds(d, {26, 39, 13}));
  BLAS(cublasDestroy(h));

  // cuBLASXt takes the host's own memory too, and waits.
  cublasXtHandle_t xt;
  int device = 0;
  float on_host[] = {5, 6};
  BLAS(cublasXtCreate(&xt));
  BLAS(cublasXtDeviceSelect(xt, 1, &device));
  BLAS(cublasXtSgemm(xt, n, n, 2, 1, 1, &two, holding<float>({1, 2}), 2, &two, 1, &one, on_host, 2));
  CHECK(on_host[0] == 9 && on_host[1] == 14);
  BLAS(cublasXtDestroy(xt));
  return report();
}
