// The functions of cublasXt.h, in the notation of cublas_table.h.
#pragma once

// clang-format off
#define WARPSAN_BLAS_XT_ANY(F, P, T, R) \
  F(cublasXt##P##gemm, cublasXtHandle_t, cublasOperation_t, cublasOperation_t, size_t, size_t, size_t, \
    const T*, const T*, size_t, const T*, size_t, const T*, T*, size_t) \
  F(cublasXt##P##syrk, cublasXtHandle_t, cublasFillMode_t, cublasOperation_t, size_t, size_t, const T*, \
    const T*, size_t, const T*, T*, size_t) \
  F(cublasXt##P##syr2k, cublasXtHandle_t, cublasFillMode_t, cublasOperation_t, size_t, size_t, const T*, \
    const T*, size_t, const T*, size_t, const T*, T*, size_t) \
  F(cublasXt##P##trsm, cublasXtHandle_t, cublasSideMode_t, cublasFillMode_t, cublasOperation_t, \
    cublasDiagType_t, size_t, size_t, const T*, const T*, size_t, T*, size_t) \
  F(cublasXt##P##symm, cublasXtHandle_t, cublasSideMode_t, cublasFillMode_t, size_t, size_t, const T*, \
    const T*, size_t, const T*, size_t, const T*, T*, size_t) \
  F(cublasXt##P##syrkx, cublasXtHandle_t, cublasFillMode_t, cublasOperation_t, size_t, size_t, const T*, \
    const T*, size_t, const T*, size_t, const T*, T*, size_t) \
  F(cublasXt##P##spmm, cublasXtHandle_t, cublasSideMode_t, cublasFillMode_t, size_t, size_t, const T*, \
    const T*, const T*, size_t, const T*, T*, size_t) \
  F(cublasXt##P##trmm, cublasXtHandle_t, cublasSideMode_t, cublasFillMode_t, cublasOperation_t, \
    cublasDiagType_t, size_t, size_t, const T*, const T*, size_t, const T*, size_t, T*, size_t)

#define WARPSAN_BLAS_XT_COMPLEX(F, P, T, R) \
  F(cublasXt##P##herk, cublasXtHandle_t, cublasFillMode_t, cublasOperation_t, size_t, size_t, const R*, \
    const T*, size_t, const R*, T*, size_t) \
  F(cublasXt##P##herkx, cublasXtHandle_t, cublasFillMode_t, cublasOperation_t, size_t, size_t, const T*, \
    const T*, size_t, const T*, size_t, const R*, T*, size_t) \
  F(cublasXt##P##hemm, cublasXtHandle_t, cublasSideMode_t, cublasFillMode_t, size_t, size_t, const T*, \
    const T*, size_t, const T*, size_t, const T*, T*, size_t) \
  F(cublasXt##P##her2k, cublasXtHandle_t, cublasFillMode_t, cublasOperation_t, size_t, size_t, const T*, \
    const T*, size_t, const T*, size_t, const R*, T*, size_t)

#define WARPSAN_BLAS_XT_OTHER(F) \
  F(cublasXtCreate, cublasXtHandle_t*) \
  F(cublasXtDestroy, cublasXtHandle_t) \
  F(cublasXtGetNumBoards, int, int*, int*) \
  F(cublasXtMaxBoards, int*) \
  F(cublasXtDeviceSelect, cublasXtHandle_t, int, int*) \
  F(cublasXtSetBlockDim, cublasXtHandle_t, int) \
  F(cublasXtGetBlockDim, cublasXtHandle_t, int*) \
  F(cublasXtGetPinningMemMode, cublasXtHandle_t, cublasXtPinnedMemMode_t*) \
  F(cublasXtSetPinningMemMode, cublasXtHandle_t, cublasXtPinnedMemMode_t) \
  F(cublasXtSetCpuRoutine, cublasXtHandle_t, cublasXtBlasOp_t, cublasXtOpType_t, void*) \
  F(cublasXtSetCpuRatio, cublasXtHandle_t, cublasXtBlasOp_t, cublasXtOpType_t, float)

#define WARPSAN_BLAS_XT(F) \
  WARPSAN_BLAS_XT_ANY(F, S, float, float) \
  WARPSAN_BLAS_XT_ANY(F, D, double, double) \
  WARPSAN_BLAS_XT_ANY(F, C, cuComplex, float) \
  WARPSAN_BLAS_XT_ANY(F, Z, cuDoubleComplex, double) \
  WARPSAN_BLAS_XT_COMPLEX(F, C, cuComplex, float) \
  WARPSAN_BLAS_XT_COMPLEX(F, Z, cuDoubleComplex, double) \
  WARPSAN_BLAS_XT_OTHER(F)
// clang-format on
