// A layer's forward and backward pass through cuBLASLt, against the formulas. Also batches of pointers,
// a vector of alphas, complex numbers by rows, and a transform.
// expect: clean
// flags: -lcublasLt -lcublas
// seeds: 1
#include <cublasLt.h>
#include <cublas_v2.h>

#include <cmath>

#include "../api/check.h"

#define LT(call) CHECK((call) == CUBLAS_STATUS_SUCCESS)

constexpr int m = 3, n = 2, ld = 8;
cublasLtHandle_t handle;
cublasLtMatmulDescOpaque_t how;

template <class T>
void set(cublasLtMatmulDescAttributes_t attribute, T value) {
  LT(cublasLtMatmulDescSetAttribute(&how, attribute, &value, sizeof value));
}

cublasLtMatrixLayout_t layout(cudaDataType type, int rows, int columns, int stride,
                              int order = CUBLASLT_ORDER_COL) {
  cublasLtMatrixLayout_t made;
  LT(cublasLtMatrixLayoutCreate(&made, type, rows, columns, stride));
  LT(cublasLtMatrixLayoutSetAttribute(made, CUBLASLT_MATRIX_LAYOUT_ORDER, &order, sizeof order));
  return made;
}

double gelu(double x) { return x / 2 * (1 + tanh(sqrt(2 / M_PI) * (x + 0.044715 * x * x * x))); }

void layer() {
  // The product is that of a column and a row: -1 0.5 2, and twice that.
  float *a = managed<float>(m), *b = managed<float>(n), *d = managed<float>(m * n),
        *aux = managed<float>(ld * n), *alphas = managed<float>(m);
  OK(cudaDeviceSynchronize());
  a[0] = -1, a[1] = 0.5, a[2] = 2, b[0] = 1, b[1] = 2, alphas[0] = 4, alphas[1] = 5, alphas[2] = 6;
  const float one = 1, zero = 0;
  const auto gives = [&](cublasLtEpilogue_t epilogue, const float* alpha, auto formula) {
    set(CUBLASLT_MATMUL_DESC_EPILOGUE, epilogue);
    const cublasLtMatrixLayout_t of_d = layout(CUDA_R_32F, m, n, m);
    LT(cublasLtMatmul(handle, &how, alpha, a, layout(CUDA_R_32F, m, 1, m), b, layout(CUDA_R_32F, 1, n, 1),
                      &zero, nullptr, of_d, d, of_d, nullptr, nullptr, 0, 0));
    OK(cudaDeviceSynchronize());
    bool is_right = true;
    for (int i = 0; i < m * n; ++i)
      is_right &= fabs(d[i] - formula(double{a[i % m] * b[i / m]}, i % m)) < 1e-5;
    return is_right;
  };
  LT(cublasLtMatmulDescInit(&how, CUBLAS_COMPUTE_32F, CUDA_R_32F));
  CHECK(gives(CUBLASLT_EPILOGUE_RELU, &one, [](double x, int) { return fmax(x, 0); }));
  CHECK(gives(CUBLASLT_EPILOGUE_GELU, &one, [](double x, int) { return gelu(x); }));
  set(CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_POINTER, aux);
  set(CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_LD, int64_t{ld});
  CHECK(gives(CUBLASLT_EPILOGUE_GELU_AUX, &one, [](double x, int) { return gelu(x); }) && aux[ld + 2] == 4);
  CHECK(gives(CUBLASLT_EPILOGUE_DGELU, &one,
              [](double x, int) { return x * (gelu(x + 1e-4) - gelu(x - 1e-4)) / 2e-4; }));
  set(CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_LD, int64_t{128});
  CHECK(gives(CUBLASLT_EPILOGUE_RELU_AUX, &one, [](double x, int) { return fmax(x, 0); }));
  const float minus = -1;
  CHECK(gives(CUBLASLT_EPILOGUE_DRELU, &minus, [](double x, int) { return x > 0 ? -x : 0; }));
  set(CUBLASLT_MATMUL_DESC_POINTER_MODE, CUBLASLT_POINTER_MODE_ALPHA_DEVICE_VECTOR_BETA_ZERO);
  CHECK(gives(CUBLASLT_EPILOGUE_DEFAULT, alphas, [](double x, int row) { return x * (4 + row); }));

  int64_t stride = 0;
  size_t size = 0;
  LT(cublasLtMatmulDescGetAttribute(&how, CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_LD, &stride, sizeof stride,
                                    &size));
  CHECK(stride == 128 && size == 8);

  cublasLtMatrixTransformDescOpaque_t transform;
  __half* halves = managed<__half>(m * n);
  LT(cublasLtMatrixTransformDescInit(&transform, CUDA_R_32F));
  LT(cublasLtMatrixTransform(handle, &transform, &minus, d, layout(CUDA_R_32F, m, n, m), &zero, nullptr,
                             nullptr, halves, layout(CUDA_R_16F, m, n, n, CUBLASLT_ORDER_ROW), 0));
  CHECK(float(fetch(halves + 1)) == 8 && float(fetch(halves + 4)) == -12);
}

// The conjugate transpose of a row times that row, for two rows in a list.
void complex_batch() {
  cuComplex *rows = managed<cuComplex>(4), *d = managed<cuComplex>(8), **lists = managed<cuComplex*>(4);
  OK(cudaDeviceSynchronize());
  rows[0] = {1, 0}, rows[1] = {0, 1}, rows[2] = {2, 0}, rows[3] = {0, 3};
  lists[0] = rows + 2, lists[1] = rows, lists[2] = d, lists[3] = d + 4;
  const cublasLtMatrixLayout_t in = layout(CUDA_C_32F, 1, 2, 2, CUBLASLT_ORDER_ROW),
                               out = layout(CUDA_C_32F, 2, 2, 2, CUBLASLT_ORDER_ROW);
  const int count = 2, mode = CUBLASLT_BATCH_MODE_POINTER_ARRAY;
  for (cublasLtMatrixLayout_t each : {in, out}) {
    LT(cublasLtMatrixLayoutSetAttribute(each, CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, &count, sizeof count));
    LT(cublasLtMatrixLayoutSetAttribute(each, CUBLASLT_MATRIX_LAYOUT_BATCH_MODE, &mode, sizeof mode));
  }
  const cuComplex one{1, 0}, zero{0, 0};
  LT(cublasLtMatmulDescInit(&how, CUBLAS_COMPUTE_32F, CUDA_C_32F));
  set(CUBLASLT_MATMUL_DESC_TRANSA, CUBLAS_OP_C);
  LT(cublasLtMatmul(handle, &how, &one, lists, in, lists, in, &zero, lists + 2, out, lists + 2, out, nullptr,
                    nullptr, 0, 0));
  OK(cudaDeviceSynchronize());
  CHECK(d[1].y == 6 && d[2].y == -6 && d[3].x == 9 && d[5].y == 1);
}

int main() {
  cublasHandle_t shared;
  LT(cublasCreate(&shared));
  handle = reinterpret_cast<cublasLtHandle_t>(shared);
  layer();
  complex_batch();
  return report();
}
