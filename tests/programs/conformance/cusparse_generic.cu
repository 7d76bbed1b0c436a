// cuSPARSE's products, solves and conversions in each format, and the statuses of misuse.
// expect: clean
// may-warn: api-error
// flags: -arch=sm_90 -lcusparse
// seeds: 1
#include <cusparse.h>

#include "library_data.h"

constexpr auto N = CUSPARSE_OPERATION_NON_TRANSPOSE, T = CUSPARSE_OPERATION_TRANSPOSE, H = CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE;
constexpr auto I32 = CUSPARSE_INDEX_32I, I64 = CUSPARSE_INDEX_64I;
constexpr auto ZERO = CUSPARSE_INDEX_BASE_ZERO, ONE = CUSPARSE_INDEX_BASE_ONE;
constexpr auto ROW = CUSPARSE_ORDER_ROW, COL = CUSPARSE_ORDER_COL;
constexpr auto MV = CUSPARSE_SPMV_ALG_DEFAULT;

cusparseHandle_t h;
size_t bytes;
void* buffer() {
  void* memory;
  cudaMalloc(&memory, bytes + 1);
  return memory;
}

// Asks for the buffer's size, and runs.
#define RUN(name, ...) (MUST(name##_bufferSize(h, __VA_ARGS__, &bytes)), MUST(name(h, __VA_ARGS__, buffer())))

cusparseDnVecDescr_t vector(int size, void* values, cudaDataType type = CUDA_R_32F) {
  cusparseDnVecDescr_t v;
  MUST(cusparseCreateDnVec(&v, size, values, type));
  return v;
}

cusparseDnMatDescr_t dense(int rows, int columns, int ld, void* values, cusparseOrder_t order, cudaDataType type = CUDA_R_32F) {
  cusparseDnMatDescr_t m;
  MUST(cusparseCreateDnMat(&m, rows, columns, ld, values, type, order));
  return m;
}

// 3 by 4, with an empty row.
cusparseSpMatDescr_t sparse(cusparseFormat_t format, void* values, cudaDataType type = CUDA_R_32F) {
  cusparseSpMatDescr_t a;
  if (format == CUSPARSE_FORMAT_CSR)
    MUST(cusparseCreateCsr(&a, 3, 4, 5, upload<int>({0, 2, 2, 5}), upload<int>({0, 3, 0, 1, 2}), values, I32, I32, ZERO, type));
  if (format == CUSPARSE_FORMAT_CSC)
    MUST(cusparseCreateCsc(&a, 3, 4, 5, upload<int64_t>({1, 3, 4, 5, 6}), upload<int64_t>({1, 3, 3, 3, 1}), values, I64, I64, ONE, type));
  if (format == CUSPARSE_FORMAT_COO)
    MUST(cusparseCreateCoo(&a, 3, 4, 5, upload<int>({1, 1, 3, 3, 3}), upload<int>({1, 4, 1, 2, 3}), values, I32, ONE, type));
  return a;
}

const float alpha = 2, beta = -1, zero = 0;

void products() {
  for (const auto format : {CUSPARSE_FORMAT_CSR, CUSPARSE_FORMAT_CSC, CUSPARSE_FORMAT_COO}) {
    const auto a = sparse(format, filled<float>(5, 1));
    float *x = filled<float>(16, 2), *y = filled<float>(16, 3);
    RUN(cusparseSpMV, N, &alpha, a, vector(4, x), &beta, vector(3, y), CUDA_R_32F, MV);
    RUN(cusparseSpMV, T, &alpha, a, vector(3, x), &zero, vector(4, y + 4), CUDA_R_32F, MV);
    show<float>("SpMV", y, 9);
    RUN(cusparseSpMM, N, T, &alpha, a, dense(2, 4, 3, x, COL), &beta, dense(3, 2, 4, y, COL), CUDA_R_32F, CUSPARSE_SPMM_ALG_DEFAULT);
    RUN(cusparseSpMM, T, N, &alpha, a, dense(3, 2, 2, x, ROW), &beta, dense(4, 2, 2, y + 8, ROW), CUDA_R_32F, CUSPARSE_SPMM_ALG_DEFAULT);
    show<float>("SpMM", y, 16);
    const cuDoubleComplex factor{1, 2};
    double* z = filled<double>(8, 4);
    RUN(cusparseSpMV, H, &factor, sparse(format, filled<double>(10), CUDA_C_64F), vector(3, filled<double>(6, 1), CUDA_C_64F), &factor, vector(4, z, CUDA_C_64F), CUDA_C_64F, MV);
    show<double>("complex", z, 8);
  }
  __half* halves = filled<__half>(6);
  const auto of_halves = sparse(CUSPARSE_FORMAT_CSR, filled<__half>(5), CUDA_R_16F);
  RUN(cusparseSpMM, N, N, &alpha, of_halves, dense(4, 2, 2, filled<__half>(8, 1), ROW, CUDA_R_16F), &beta, dense(3, 2, 2, halves, ROW, CUDA_R_16F), CUDA_R_32F, CUSPARSE_SPMM_ALG_DEFAULT);
  show<__half>("halves", halves, 6);

  float *values = filled<float>(5), *c = filled<float>(12, 5);
  const auto a = sparse(CUSPARSE_FORMAT_CSR, values);
  MUST(cusparseSetPointerMode(h, CUSPARSE_POINTER_MODE_DEVICE));
  float* scalars = upload<float>({3, 1});
  RUN(cusparseSDDMM, N, T, scalars, dense(3, 2, 2, filled<float>(6, 1), ROW), dense(4, 2, 4, filled<float>(8, 2), COL), scalars + 1, a, CUDA_R_32F, CUSPARSE_SDDMM_ALG_DEFAULT);
  show<float>("SDDMM", values, 5);
  MUST(cusparseSetPointerMode(h, CUSPARSE_POINTER_MODE_HOST));
  const auto bs = dense(4, 2, 4, filled<float>(16), COL), cs = dense(3, 2, 3, c, COL);
  MUST(cusparseDnMatSetStridedBatch(bs, 2, 8));
  MUST(cusparseDnMatSetStridedBatch(cs, 2, 6));
  STATUS(cusparseSpMM_bufferSize(h, N, N, &alpha, a, bs, &beta, cs, CUDA_R_32F, CUSPARSE_SPMM_ALG_DEFAULT, &bytes));
  const auto as = sparse(CUSPARSE_FORMAT_COO, values);
  MUST(cusparseCooSetStridedBatch(as, 2, 0));
  RUN(cusparseSpMM, N, N, &alpha, as, bs, &beta, cs, CUDA_R_32F, CUSPARSE_SPMM_ALG_DEFAULT);
  show<float>("batch", c, 12);
  const auto shared_pattern = sparse(CUSPARSE_FORMAT_CSR, values);
  MUST(cusparseCsrSetStridedBatch(shared_pattern, 2, 0, 0));
  STATUS(cusparseSpMM_bufferSize(h, N, N, &alpha, shared_pattern, dense(4, 2, 4, c, COL), &beta, cs, CUDA_R_32F, CUSPARSE_SPMM_ALG_DEFAULT, &bytes));
  RUN(cusparseSparseToDense, a, dense(3, 4, 4, c, ROW), CUSPARSE_SPARSETODENSE_ALG_DEFAULT);
  show<float>("dense", c, 12);

  const auto x = vector(4, c), y = vector(3, c + 4);
  cusparseDnMatDescr_t m;
  cusparseSpMatDescr_t s;
  STATUS(cusparseSpMV_bufferSize(h, T, &alpha, a, x, &beta, y, CUDA_R_32F, MV, &bytes));
  STATUS(cusparseSpMV_bufferSize(h, N, &alpha, of_halves, x, &beta, y, CUDA_R_32F, MV, &bytes));
  STATUS(cusparseSpMV_bufferSize(h, N, nullptr, a, x, &beta, y, CUDA_R_32F, MV, &bytes));
  STATUS(cusparseSpMV_bufferSize(nullptr, N, &alpha, a, x, &beta, y, CUDA_R_32F, MV, &bytes));
  STATUS(cusparseSpMV_bufferSize(h, N, &alpha, nullptr, x, &beta, y, CUDA_R_32F, MV, &bytes));
  STATUS(cusparseSpMV(h, N, &alpha, sparse(CUSPARSE_FORMAT_CSR, values), x, &beta, y, CUDA_R_32F, MV, nullptr));
  STATUS(cusparseSpMV(h, N, &alpha, sparse(CUSPARSE_FORMAT_COO, values), x, &beta, y, CUDA_R_32F, MV, nullptr));
  STATUS(cusparseSDDMM_bufferSize(h, N, N, &alpha, dense(3, 1, 1, c, ROW), dense(1, 4, 4, c, ROW), &beta, sparse(CUSPARSE_FORMAT_COO, values), CUDA_R_32F, CUSPARSE_SDDMM_ALG_DEFAULT, &bytes));
  STATUS(cusparseCreateDnMat(&m, 3, 4, 3, c, CUDA_R_32F, ROW));
  STATUS(cusparseCreateCsr(&s, -1, 4, 5, c, c, c, I32, I32, ZERO, CUDA_R_32F));
  STATUS(cusparseCreateCsr(&s, 3, 4, 5, c, nullptr, c, I32, I32, ZERO, CUDA_R_32F));
  STATUS(cusparseCreateCsr(&s, 3, 4, 5, c, c, nullptr, I32, I32, ZERO, CUDA_R_32F));
  STATUS(cusparseCreateCsr(&s, 3, 4, 5, nullptr, c, c, I32, I32, ZERO, CUDA_R_32F));
  STATUS(cusparseCreateDnMat(&m, 3, 4, 4, nullptr, CUDA_R_32F, ROW));
  STATUS(cusparseCscSetPointers(a, c, c, c));
}

void solves() {
  int *offsets = upload<int>({0, 3, 5, 7, 10}), *indices = upload<int>({0, 1, 3, 0, 1, 1, 2, 0, 2, 3}), pivot;
  float* values = upload<float>({4, 1, 2, 2, 5, -1, 2, 1, 3, 8});
  cusparseMatDescr_t traits;
  csrilu02Info_t info;
  int size;
  MUST(cusparseCreateMatDescr(&traits));
  for (float* matrix : {values, upload<float>({4, 2, 2, 2, 1, -1, 2, 1, 3, 8})}) {
    MUST(cusparseCreateCsrilu02Info(&info));
    MUST(cusparseScsrilu02_bufferSize(h, 4, 10, traits, matrix, offsets, indices, info, &size));
    bytes = size;
    void* scratch = buffer();
    MUST(cusparseScsrilu02_analysis(h, 4, 10, traits, matrix, offsets, indices, info, CUSPARSE_SOLVE_POLICY_USE_LEVEL, scratch));
    MUST(cusparseScsrilu02(h, 4, 10, traits, matrix, offsets, indices, info, CUSPARSE_SOLVE_POLICY_USE_LEVEL, scratch));
    STATUS(cusparseXcsrilu02_zeroPivot(h, info, &pivot));
    printf("pivot %d\n", pivot);
  }
  show<float>("ILU", values, 10);

  cusparseSpMatDescr_t a;
  MUST(cusparseCreateCsr(&a, 4, 4, 10, offsets, indices, values, I32, I32, ZERO, CUDA_R_32F));
  for (auto fill : {CUSPARSE_FILL_MODE_LOWER, CUSPARSE_FILL_MODE_UPPER}) {
    auto diagonal = fill == CUSPARSE_FILL_MODE_LOWER ? CUSPARSE_DIAG_TYPE_UNIT : CUSPARSE_DIAG_TYPE_NON_UNIT;
    MUST(cusparseSpMatSetAttribute(a, CUSPARSE_SPMAT_FILL_MODE, &fill, sizeof fill));
    MUST(cusparseSpMatSetAttribute(a, CUSPARSE_SPMAT_DIAG_TYPE, &diagonal, sizeof diagonal));
    float *given = filled<float>(8), *solution = filled<float>(12);
    const auto x = vector(4, given), y = vector(4, solution);
    const auto b = dense(4, 2, 2, given, ROW), c = dense(4, 2, 4, solution + 4, COL);
    cusparseSpSVDescr_t sv;
    cusparseSpSMDescr_t sm;
    MUST(cusparseSpSV_createDescr(&sv));
    MUST(cusparseSpSM_createDescr(&sm));
    MUST(cusparseSpSV_bufferSize(h, N, &alpha, a, x, y, CUDA_R_32F, CUSPARSE_SPSV_ALG_DEFAULT, sv, &bytes));
    MUST(cusparseSpSV_analysis(h, N, &alpha, a, x, y, CUDA_R_32F, CUSPARSE_SPSV_ALG_DEFAULT, sv, buffer()));
    MUST(cusparseSpSV_solve(h, N, &alpha, a, x, y, CUDA_R_32F, CUSPARSE_SPSV_ALG_DEFAULT, sv));
    MUST(cusparseSpSM_bufferSize(h, T, N, &alpha, a, b, c, CUDA_R_32F, CUSPARSE_SPSM_ALG_DEFAULT, sm, &bytes));
    MUST(cusparseSpSM_analysis(h, T, N, &alpha, a, b, c, CUDA_R_32F, CUSPARSE_SPSM_ALG_DEFAULT, sm, buffer()));
    MUST(cusparseSpSM_solve(h, T, N, &alpha, a, b, c, CUDA_R_32F, CUSPARSE_SPSM_ALG_DEFAULT, sm));
    show<float>("solutions", solution, 12);
  }

  int *rows = filled<int>(10), *starts = filled<int>(5);
  float* moved = filled<float>(10);
  MUST(cusparseXcsr2coo(h, offsets, 10, 4, rows, ZERO));
  show<int>("rows", rows, 10);
  MUST(cusparseXcoo2csr(h, upload<int>({1, 1, 3}), 3, 4, starts, ONE));
  show<int>("offsets", starts, 5);
  RUN(cusparseCsr2cscEx2, 4, 4, 10, values, offsets, indices, moved, starts, rows, CUDA_R_32F, CUSPARSE_ACTION_NUMERIC, ZERO, CUSPARSE_CSR2CSC_ALG1);
  show<int>("columns", starts, 5);
  show<int>("their rows", rows, 10);
  show<float>("their values", moved, 10);
}

int main() {
  MUST(cusparseCreate(&h));
  solves();
  products();
}
