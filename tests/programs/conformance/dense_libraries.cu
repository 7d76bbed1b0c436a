// Complex and batched cuBLAS, and cuSOLVER's factorisations and eigenvalues: results, `info` and statuses.
// expect: clean
// may-warn: api-error
// flags: -lcublas -lcusolver
// seeds: 1
#include <cusolverDn.h>

#include <cmath>
#include <cstdio>
#include <vector>

using Z = cuDoubleComplex;
constexpr cublasOperation_t N = CUBLAS_OP_N, T = CUBLAS_OP_T, C = CUBLAS_OP_C;
constexpr cublasFillMode_t lower = CUBLAS_FILL_MODE_LOWER, upper = CUBLAS_FILL_MODE_UPPER;
constexpr cublasSideMode_t left = CUBLAS_SIDE_LEFT, right = CUBLAS_SIDE_RIGHT;
constexpr cublasDiagType_t non_unit = CUBLAS_DIAG_NON_UNIT;
constexpr cusolverEigMode_t vectors = CUSOLVER_EIG_MODE_VECTOR, no_vectors = CUSOLVER_EIG_MODE_NOVECTOR;
constexpr cudaDataType f64 = CUDA_R_64F;

template <class E>
E* upload(const std::vector<E>& values) {
  E* data;
  cudaMalloc(&data, values.size() * sizeof(E));
  cudaMemcpy(data, values.data(), values.size() * sizeof(E), cudaMemcpyHostToDevice);
  return data;
}

template <class E>
void show(const E* data, int count, bool without_signs = false) {
  std::vector<E> values(count);
  cudaMemcpy(values.data(), data, count * sizeof(E), cudaMemcpyDefault);
  for (double value : values)
    printf(" %g", std::round((without_signs ? std::fabs(value) : value) * 1000) / 1000 + 0.0);
  printf(";");
}
void show(const Z* data, int count) { show(&data->x, 2 * count); }
void show(const cuComplex* data, int count) { show(&data->x, 2 * count); }

#define CALL(routine, ...) printf("\n%s %d:", #routine, routine(handle, __VA_ARGS__))

double* general() { return upload<double>({1, 4, 2, 2, -1, 7, 3, 5, -2}); }
double* definite() { return upload<double>({4, 1, 2, 1, 6, -1, 2, -1, 9}); }
double* singular() { return upload<double>({1, 2, 4, 2, 4, 8, 0, 1, 0}); }
double* column() { return upload<double>({1, -2, 3}); }
Z* numbers() { return upload<Z>({{1, 2}, {3, -1}, {-2, 0.5}, {4, 1}}); }
Z* hermitian() { return upload<Z>({{5, 0}, {1, -2}, {1, 2}, {7, 0}}); }

void complex_routines(cublasHandle_t handle) {
  const Z alpha{1, -2}, beta{0.5, 1};
  const double half = 0.5, three = 3;
  Z *a = numbers(), *b = hermitian(), *c, dot;
  double norm;
  int64_t position;
  CALL(cublasZdotc, 2, a, 2, b, -1, &dot), show(&dot, 1);
  CALL(cublasZdotu, 4, a, 1, b, 1, &dot), show(&dot, 1);
  CALL(cublasDznrm2, 4, a, 1, &norm), show(&norm, 1);
  CALL(cublasDzasum, 4, a, 1, &norm), show(&norm, 1);
  CALL(cublasIzamin_64, 4, a, 1, &position), show(&position, 1);
  CALL(cublasZaxpy, 4, &alpha, a, 1, c = numbers(), -1), show(c, 4);
  CALL(cublasZdscal, 2, &three, c = numbers(), 2), show(c, 4);
  CALL(cublasZrot, 2, c = numbers(), 1, hermitian(), 1, &half, &beta), show(c, 4);
  CALL(cublasZdrot, 2, c = numbers(), 1, hermitian(), 1, &half, &three), show(c, 4);
  CALL(cublasZgemv, C, 2, 2, &alpha, a, 2, b, 1, &beta, c = numbers(), 2), show(c, 4);
  CALL(cublasZhemv, upper, 2, &alpha, b, 2, a, 1, &beta, c = numbers(), 1), show(c, 2);
  CALL(cublasZsymv, lower, 2, &alpha, a, 2, b, 1, &beta, c = numbers(), 1), show(c, 2);
  CALL(cublasZgerc, 2, 2, &alpha, a, 1, b, 1, c = numbers(), 2), show(c, 4);
  CALL(cublasZher, lower, 2, &half, a, 1, c = hermitian(), 2), show(c, 4);
  CALL(cublasZher2, upper, 2, &alpha, a, 1, b, 1, c = hermitian(), 2), show(c, 4);
  CALL(cublasZtrsv, upper, C, non_unit, 2, a, 2, c = numbers(), 1), show(c, 2);
  CALL(cublasZgemm, C, T, 2, 2, 2, &alpha, a, 2, b, 2, &beta, c = numbers(), 2), show(c, 4);
  CALL(cublasZhemm, right, lower, 2, 2, &alpha, b, 2, a, 2, &beta, c = numbers(), 2), show(c, 4);
  CALL(cublasZherk, lower, C, 2, 2, &half, a, 2, &three, c = hermitian(), 2), show(c, 4);
  CALL(cublasZher2k, upper, N, 2, 2, &alpha, a, 2, b, 2, &three, c = hermitian(), 2), show(c, 4);
  CALL(cublasZsyr2k, upper, T, 2, 2, &alpha, a, 2, b, 2, &beta, c = numbers(), 2), show(c, 4);
  CALL(cublasZtrmm, left, lower, C, non_unit, 2, 2, &alpha, a, 2, b, 2, c = numbers(), 2), show(c, 4);
  CALL(cublasZgeam, C, T, 2, 2, &alpha, a, 2, &beta, b, 2, c = numbers(), 2), show(c, 4);
  CALL(cublasZdgmm, right, 2, 2, a, 2, b, -1, c = numbers(), 2), show(c, 4);
  CALL(cublasZherk, lower, T, 2, 2, &half, a, 2, &three, hermitian(), 2);
  CALL(cublasZsyrk, lower, C, 2, 2, &alpha, a, 2, &beta, hermitian(), 2);

  const cuComplex i{0, 1};
  cuComplex *x = upload<cuComplex>({{1, 2}, {3, 4}}), *y = upload<cuComplex>({{1, 0}, {0, 1}});
  CALL(cublasCgemmStridedBatched, C, N, 1, 1, 1, &i, x, 1, 1, x, 1, 0, &i, y, 1, 1, 2), show(y, 2);
  __half *halves = upload<__half>({1.f, 2.f, 3.f}), *sum = upload<__half>({0.f});
  const float factor = 1.5f;
  CALL(cublasAxpyEx, 1, &factor, CUDA_R_32F, halves, CUDA_R_16F, 1, halves + 2, CUDA_R_16F, 1, CUDA_R_32F);
  cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_DEVICE);
  CALL(cublasDotEx, 3, halves, CUDA_R_16F, 1, halves, CUDA_R_16F, -1, sum, CUDA_R_16F, CUDA_R_32F);
  show(reinterpret_cast<unsigned short*>(sum), 1);
  cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_HOST);
}

void batches(cublasHandle_t handle) {
  double *a = general(), *b = column(), *inverse = general(), two = 2;
  double **as = upload<double*>({a, singular()}), **bs = upload<double*>({b, column()});
  double** inverses = upload<double*>({inverse, general()});
  int *pivots = upload(std::vector<int>(6)), *infos = upload<int>({9, 9}), info = 9;
  CALL(cublasDgetrfBatched, 3, as, 3, pivots, infos, 2), show(a, 9), show(pivots, 6), show(infos, 2);
  CALL(cublasDgetrsBatched, T, 3, 1, as, 3, pivots, bs, 3, &info, 1), show(b, 3), show(&info, 1);
  CALL(cublasDgetriBatched, 3, as, 3, pivots, inverses, 3, infos, 2), show(inverse, 9), show(infos, 2);
  CALL(cublasDgetrsBatched, N, 3, 1, as, 2, pivots, bs, 3, &info, 1), show(&info, 1);
  CALL(cublasDgetrsBatched, N, 3, -1, as, 3, pivots, bs, 3, &info, 1), show(&info, 1);
  CALL(cublasDgetrsBatched, N, 3, 1, as, 3, pivots, bs, 2, &info, 1), show(&info, 1);
  as = upload<double*>({a = general(), singular()});
  CALL(cublasDmatinvBatched, 3, as, 3, inverses, 3, infos, 2), show(inverse, 9), show(infos, 2);
  CALL(cublasDgetrfBatched, 3, as, 3, nullptr, infos, 2), show(a, 9), show(infos, 2);
  CALL(cublasDtrsmBatched, left, upper, N, non_unit, 3, 1, &two, as, 3, bs, 3, 1), show(b, 3);
}

void factorisations(cusolverDnHandle_t handle, cusolverDnParams_t params, double* work, int size) {
  double *a, *b, *tau = column();
  int *pivots = upload(std::vector<int>(3)), *info = upload<int>({9, 9});
  CALL(cusolverDnDgetrf, 3, 3, a = general(), 3, work, pivots, info), show(a, 9), show(pivots, 3),
      show(info, 1);
  CALL(cusolverDnDgetrs, N, 3, 1, a, 3, pivots, b = column(), 3, info), show(b, 3), show(info, 1);
  CALL(cusolverDnDgetrf, 3, 2, a = general(), 3, work, nullptr, info), show(a, 9), show(info, 1);
  CALL(cusolverDnDgetrf, 3, 3, singular(), 3, work, pivots, info), show(info, 1);
  CALL(cusolverDnDpotrf, lower, 3, a = definite(), 3, work, size, info), show(a, 9), show(info, 1);
  CALL(cusolverDnDpotrs, lower, 3, 1, a, 3, b = column(), 3, info), show(b, 3), show(info, 1);
  CALL(cusolverDnDpotri, lower, 3, a, 3, work, size, info), show(a, 3), show(info, 1);
  CALL(cusolverDnDpotrf, upper, 3, general(), 3, work, size, info), show(info, 1);
  double** as = upload<double*>({a = definite(), general()});
  CALL(cusolverDnDpotrfBatched, lower, 3, as, 3, info, 2), show(a, 3), show(info, 2);
  CALL(cusolverDnDpotrsBatched, lower, 3, 1, as, 3, upload<double*>({b = column()}), 3, info, 1), show(b, 3);
  CALL(cusolverDnDgeqrf, 3, 2, a = general(), 3, tau, work, size, info), show(a, 6), show(tau, 2),
      show(info, 1);
  CALL(cusolverDnDormqr, left, T, 3, 1, 2, a, 3, tau, b = column(), 3, work, size, info), show(b, 3);
  CALL(cusolverDnDorgqr, 3, 3, 2, a, 3, tau, work, size, info), show(a, 9);
  Z *z, *taus = numbers(), *complex_work = reinterpret_cast<Z*>(work);
  CALL(cusolverDnZgeqrf, 2, 2, z = numbers(), 2, taus, complex_work, size / 2, info), show(z, 4),
      show(taus, 2);
  CALL(cusolverDnZungqr, 2, 2, 2, z, 2, taus, complex_work, size / 2, info), show(z, 4);
  CALL(cusolverDnZgetrf, 2, 2, z = numbers(), 2, complex_work, pivots, info), show(z, 4);
  CALL(cusolverDnZpotrf, lower, 2, z = hermitian(), 2, complex_work, size / 2, info), show(z, 2);

  int64_t* wide = upload(std::vector<int64_t>(3));
  std::vector<char> host(1 << 20);
  const size_t bytes = size * sizeof(double);
  CALL(cusolverDnXgetrf, params, 3, 3, f64, a = general(), 3, wide, f64, work, bytes, host.data(),
       host.size(), info);
  CALL(cusolverDnXgetrs, params, T, 3, 1, f64, a, 3, wide, f64, b = column(), 3, info), show(wide, 3),
      show(b, 3);
  CALL(cusolverDnXpotrf, params, lower, 3, f64, a = definite(), 3, f64, work, bytes, host.data(), host.size(),
       info);
  CALL(cusolverDnXpotrs, params, lower, 3, 1, f64, a, 3, f64, b = column(), 3, info), show(b, 3);
  CALL(cusolverDnXtrtri, lower, non_unit, 3, f64, a, 3, work, bytes, host.data(), host.size(), info),
      show(a, 3);
  CALL(cusolverDnXgeqrf, params, 3, 3, f64, general(), 3, f64, tau, f64, work, bytes, host.data(),
       host.size(), info);
  show(tau, 3);

  const auto fresh = [&] { return info = upload<int>({9}); };
  CALL(cusolverDnDgetrs, N, -3, 1, a, 3, pivots, b, 3, fresh());
  CALL(cusolverDnDpotrf, lower, 3, definite(), 2, work, size, fresh()), show(info, 1);
  CALL(cusolverDnDpotrs, CUBLAS_FILL_MODE_FULL, 3, 1, a, 3, b, 3, fresh()), show(info, 1);
  CALL(cusolverDnDgeqrf, 3, 3, general(), 3, tau, work, 0, fresh()), show(info, 1);
  CALL(cusolverDnDorgqr, 2, 3, 2, a, 3, tau, work, size, fresh()), show(info, 1);
  CALL(cusolverDnDsyevd, vectors, lower, 3, definite(), 3, tau, work, 0, fresh()), show(info, 1);
  CALL(cusolverDnDgetrf, 0, 0, a, 1, work, pivots, fresh()), show(info, 1);
  CALL(cusolverDnXpotrf, params, lower, 3, f64, definite(), 3, CUDA_R_32F, work, bytes, host.data(),
       host.size(), fresh());
}

void eigenvalues(cusolverDnHandle_t handle, cusolverDnParams_t params, double* work, int size) {
  double *a, *w = upload(std::vector<double>(4));
  int *info = upload<int>({9, 9}), found = 0;
  syevjInfo_t jacobi;
  cusolverDnCreateSyevjInfo(&jacobi);
  CALL(cusolverDnDsyevd, vectors, lower, 3, a = general(), 3, w, work, size, info), show(w, 3),
      show(a, 9, true), show(info, 1);
  CALL(cusolverDnDsyevj, vectors, upper, 3, a = general(), 3, w, work, size, info, jacobi), show(w, 3),
      show(a, 9, true);
  CALL(cusolverDnDsyevjBatched, no_vectors, upper, 2, upload<double>({1, 2, 2, 3, 5, 1, 1, 0}), 2, w, work,
       size, info, jacobi, 2);
  show(w, 4), show(info, 2);
  CALL(cusolverDnZheevd, no_vectors, upper, 2, hermitian(), 2, w, reinterpret_cast<Z*>(work), size / 2, info),
      show(w, 2);
  CALL(cusolverDnDsygvd, CUSOLVER_EIG_TYPE_1, vectors, lower, 3, a = general(), 3, definite(), 3, w, work,
       size, info);
  show(w, 3), show(a, 9, true);
  CALL(cusolverDnDsyevdx, vectors, CUSOLVER_EIG_RANGE_I, lower, 3, a = definite(), 3, 0, 0, 2, 3, &found, w,
       work, size, info);
  show(w, found), show(a, 3 * found, true);
  CALL(cusolverDnDsyevdx, no_vectors, CUSOLVER_EIG_RANGE_V, lower, 3, definite(), 3, 0, 7, 0, 0, &found, w,
       work, size, info);
  show(w, found);
  std::vector<char> host(1 << 20);
  CALL(cusolverDnXsyevd, params, no_vectors, upper, 3, f64, definite(), 3, f64, w, f64, work,
       size * sizeof(double), host.data(), host.size(), info);
  show(w, 3);
  cusolverDnDestroySyevjInfo(jacobi);
}

int main() {
  cublasHandle_t blas;
  cublasCreate(&blas);
  complex_routines(blas);
  batches(blas);
  cusolverDnHandle_t solver;
  cusolverDnParams_t params;
  cusolverDnCreate(&solver);
  cusolverDnCreateParams(&params);
  const int size = 1 << 21;  // More than any of the routines asks for.
  double* work;
  cudaMalloc(&work, size * sizeof(double));
  factorisations(solver, params, work, size);
  eigenvalues(solver, params, work, size);
  puts("");
  return cublasDestroy(blas) + cusolverDnDestroyParams(params) + cusolverDnDestroy(solver);
}
