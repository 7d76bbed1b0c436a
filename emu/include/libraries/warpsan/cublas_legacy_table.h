// The functions of cublas.h, in the notation of cublas_table.h. The first type is that of the result.
#pragma once

// clang-format off
#define WARPSAN_LEGACY_BLAS_ANY(F, P, T, R) \
  F(cublas##P##scal, void, int, T, T*, int) \
  F(cublas##P##axpy, void, int, T, const T*, int, T*, int) \
  F(cublas##P##copy, void, int, const T*, int, T*, int) \
  F(cublas##P##swap, void, int, T*, int, T*, int) \
  F(cublas##P##rot, void, int, T*, int, T*, int, R, T) \
  F(cublas##P##gemv, void, char, int, int, T, const T*, int, const T*, int, T, T*, int) \
  F(cublas##P##gbmv, void, char, int, int, int, int, T, const T*, int, const T*, int, T, T*, int) \
  F(cublas##P##trmv, void, char, char, char, int, const T*, int, T*, int) \
  F(cublas##P##tbmv, void, char, char, char, int, int, const T*, int, T*, int) \
  F(cublas##P##tpmv, void, char, char, char, int, const T*, T*, int) \
  F(cublas##P##trsv, void, char, char, char, int, const T*, int, T*, int) \
  F(cublas##P##tpsv, void, char, char, char, int, const T*, T*, int) \
  F(cublas##P##tbsv, void, char, char, char, int, int, const T*, int, T*, int) \
  F(cublas##P##gemm, void, char, char, int, int, int, T, const T*, int, const T*, int, T, T*, int) \
  F(cublas##P##syrk, void, char, char, int, int, T, const T*, int, T, T*, int) \
  F(cublas##P##syr2k, void, char, char, int, int, T, const T*, int, const T*, int, T, T*, int) \
  F(cublas##P##symm, void, char, char, int, int, T, const T*, int, const T*, int, T, T*, int) \
  F(cublas##P##trsm, void, char, char, char, char, int, int, T, const T*, int, T*, int) \
  F(cublas##P##trmm, void, char, char, char, char, int, int, T, const T*, int, T*, int)

#define WARPSAN_LEGACY_BLAS_REAL(F, P, T, R) \
  F(cublas##P##nrm2, T, int, const T*, int) \
  F(cublas##P##dot, T, int, const T*, int, const T*, int) \
  F(cublas##P##asum, T, int, const T*, int) \
  F(cublas##P##rotg, void, T*, T*, T*, T*) \
  F(cublas##P##rotm, void, int, T*, int, T*, int, const T*) \
  F(cublas##P##rotmg, void, T*, T*, T*, const T*, T*) \
  F(cublas##P##symv, void, char, int, T, const T*, int, const T*, int, T, T*, int) \
  F(cublas##P##sbmv, void, char, int, int, T, const T*, int, const T*, int, T, T*, int) \
  F(cublas##P##spmv, void, char, int, T, const T*, const T*, int, T, T*, int) \
  F(cublas##P##ger, void, int, int, T, const T*, int, const T*, int, T*, int) \
  F(cublas##P##syr, void, char, int, T, const T*, int, T*, int) \
  F(cublas##P##spr, void, char, int, T, const T*, int, T*) \
  F(cublas##P##syr2, void, char, int, T, const T*, int, const T*, int, T*, int) \
  F(cublas##P##spr2, void, char, int, T, const T*, int, const T*, int, T*)

#define WARPSAN_LEGACY_BLAS_COMPLEX(F, P, T, R) \
  F(cublas##P##dotu, T, int, const T*, int, const T*, int) \
  F(cublas##P##dotc, T, int, const T*, int, const T*, int) \
  F(cublas##P##rotg, void, T*, T, R*, T*) \
  F(cublas##P##hemv, void, char, int, T, const T*, int, const T*, int, T, T*, int) \
  F(cublas##P##hbmv, void, char, int, int, T, const T*, int, const T*, int, T, T*, int) \
  F(cublas##P##hpmv, void, char, int, T, const T*, const T*, int, T, T*, int) \
  F(cublas##P##geru, void, int, int, T, const T*, int, const T*, int, T*, int) \
  F(cublas##P##gerc, void, int, int, T, const T*, int, const T*, int, T*, int) \
  F(cublas##P##her, void, char, int, R, const T*, int, T*, int) \
  F(cublas##P##hpr, void, char, int, R, const T*, int, T*) \
  F(cublas##P##her2, void, char, int, T, const T*, int, const T*, int, T*, int) \
  F(cublas##P##hpr2, void, char, int, T, const T*, int, const T*, int, T*) \
  F(cublas##P##herk, void, char, char, int, int, R, const T*, int, R, T*, int) \
  F(cublas##P##her2k, void, char, char, int, int, T, const T*, int, const T*, int, R, T*, int) \
  F(cublas##P##hemm, void, char, char, int, int, T, const T*, int, const T*, int, T, T*, int)

#define WARPSAN_LEGACY_BLAS_OTHER(F) \
  F(cublasScnrm2, float, int, const cuComplex*, int) \
  F(cublasDznrm2, double, int, const cuDoubleComplex*, int) \
  F(cublasCsscal, void, int, float, cuComplex*, int) \
  F(cublasZdscal, void, int, double, cuDoubleComplex*, int) \
  F(cublasIsamax, int, int, const float*, int) \
  F(cublasIdamax, int, int, const double*, int) \
  F(cublasIcamax, int, int, const cuComplex*, int) \
  F(cublasIzamax, int, int, const cuDoubleComplex*, int) \
  F(cublasIsamin, int, int, const float*, int) \
  F(cublasIdamin, int, int, const double*, int) \
  F(cublasIcamin, int, int, const cuComplex*, int) \
  F(cublasIzamin, int, int, const cuDoubleComplex*, int) \
  F(cublasScasum, float, int, const cuComplex*, int) \
  F(cublasDzasum, double, int, const cuDoubleComplex*, int) \
  F(cublasCsrot, void, int, cuComplex*, int, cuComplex*, int, float, float) \
  F(cublasZdrot, void, int, cuDoubleComplex*, int, cuDoubleComplex*, int, double, double)

#define WARPSAN_LEGACY_HELPERS(F) \
  F(cublasInit, cublasStatus_t, void) \
  F(cublasShutdown, cublasStatus_t, void) \
  F(cublasGetError, cublasStatus_t, void) \
  F(cublasGetVersion, cublasStatus_t, int*) \
  F(cublasAlloc, cublasStatus_t, int, int, void**) \
  F(cublasFree, cublasStatus_t, void*) \
  F(cublasSetKernelStream, cublasStatus_t, cudaStream_t)

#define WARPSAN_LEGACY_BLAS(F) \
  WARPSAN_LEGACY_BLAS_ANY(F, S, float, float) \
  WARPSAN_LEGACY_BLAS_ANY(F, D, double, double) \
  WARPSAN_LEGACY_BLAS_ANY(F, C, cuComplex, float) \
  WARPSAN_LEGACY_BLAS_ANY(F, Z, cuDoubleComplex, double) \
  WARPSAN_LEGACY_BLAS_REAL(F, S, float, float) \
  WARPSAN_LEGACY_BLAS_REAL(F, D, double, double) \
  WARPSAN_LEGACY_BLAS_COMPLEX(F, C, cuComplex, float) \
  WARPSAN_LEGACY_BLAS_COMPLEX(F, Z, cuDoubleComplex, double) \
  WARPSAN_LEGACY_BLAS_OTHER(F)
// clang-format on
