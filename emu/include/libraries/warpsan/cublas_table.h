// The functions of cuBLAS that return a status, as rows of a name and the types of the parameters. The
// headers declare every row, and the runtime reports those that it does not define as `unsupported`.
//
// F(name, types...)     a function
// V(name, W, types...)  one whose symbol has `_v2` before W, and which cublas_v2.h also gives its plain name
// P, p, T, R            the letter of a precision, in lower case, its element type, and the real part of that
// I, W                  the type of sizes, and the name's suffix for it: int and none, or int64_t and _64
#pragma once

// clang-format off
#define WARPSAN_BLAS_SIZED_ANY(F, V, P, p, T, R, I, W) \
  V(cublas##P##scal, W, cublasHandle_t, I, const T*, T*, I) \
  V(cublas##P##axpy, W, cublasHandle_t, I, const T*, const T*, I, T*, I) \
  V(cublas##P##copy, W, cublasHandle_t, I, const T*, I, T*, I) \
  V(cublas##P##swap, W, cublasHandle_t, I, T*, I, T*, I) \
  V(cublasI##p##amax, W, cublasHandle_t, I, const T*, I, I*) \
  V(cublasI##p##amin, W, cublasHandle_t, I, const T*, I, I*) \
  V(cublas##P##rot, W, cublasHandle_t, I, T*, I, T*, I, const R*, const T*) \
  V(cublas##P##gemv, W, cublasHandle_t, cublasOperation_t, I, I, const T*, const T*, I, const T*, I, \
    const T*, T*, I) \
  V(cublas##P##gbmv, W, cublasHandle_t, cublasOperation_t, I, I, I, I, const T*, const T*, I, const T*, I, \
    const T*, T*, I) \
  V(cublas##P##trmv, W, cublasHandle_t, cublasFillMode_t, cublasOperation_t, cublasDiagType_t, I, \
    const T*, I, T*, I) \
  V(cublas##P##tbmv, W, cublasHandle_t, cublasFillMode_t, cublasOperation_t, cublasDiagType_t, I, I, \
    const T*, I, T*, I) \
  V(cublas##P##tpmv, W, cublasHandle_t, cublasFillMode_t, cublasOperation_t, cublasDiagType_t, I, \
    const T*, T*, I) \
  V(cublas##P##trsv, W, cublasHandle_t, cublasFillMode_t, cublasOperation_t, cublasDiagType_t, I, \
    const T*, I, T*, I) \
  V(cublas##P##tpsv, W, cublasHandle_t, cublasFillMode_t, cublasOperation_t, cublasDiagType_t, I, \
    const T*, T*, I) \
  V(cublas##P##tbsv, W, cublasHandle_t, cublasFillMode_t, cublasOperation_t, cublasDiagType_t, I, I, \
    const T*, I, T*, I) \
  V(cublas##P##symv, W, cublasHandle_t, cublasFillMode_t, I, const T*, const T*, I, const T*, I, const T*, \
    T*, I) \
  V(cublas##P##syr, W, cublasHandle_t, cublasFillMode_t, I, const T*, const T*, I, T*, I) \
  V(cublas##P##syr2, W, cublasHandle_t, cublasFillMode_t, I, const T*, const T*, I, const T*, I, T*, I) \
  F(cublas##P##gemvBatched##W, cublasHandle_t, cublasOperation_t, I, I, const T*, const T* const*, I, \
    const T* const*, I, const T*, T* const*, I, I) \
  F(cublas##P##gemvStridedBatched##W, cublasHandle_t, cublasOperation_t, I, I, const T*, const T*, I, \
    long long, const T*, I, long long, const T*, T*, I, long long, I) \
  V(cublas##P##gemm, W, cublasHandle_t, cublasOperation_t, cublasOperation_t, I, I, I, const T*, const T*, \
    I, const T*, I, const T*, T*, I) \
  V(cublas##P##syrk, W, cublasHandle_t, cublasFillMode_t, cublasOperation_t, I, I, const T*, const T*, I, \
    const T*, T*, I) \
  V(cublas##P##syr2k, W, cublasHandle_t, cublasFillMode_t, cublasOperation_t, I, I, const T*, const T*, I, \
    const T*, I, const T*, T*, I) \
  F(cublas##P##syrkx##W, cublasHandle_t, cublasFillMode_t, cublasOperation_t, I, I, const T*, const T*, I, \
    const T*, I, const T*, T*, I) \
  V(cublas##P##symm, W, cublasHandle_t, cublasSideMode_t, cublasFillMode_t, I, I, const T*, const T*, I, \
    const T*, I, const T*, T*, I) \
  V(cublas##P##trsm, W, cublasHandle_t, cublasSideMode_t, cublasFillMode_t, cublasOperation_t, \
    cublasDiagType_t, I, I, const T*, const T*, I, T*, I) \
  V(cublas##P##trmm, W, cublasHandle_t, cublasSideMode_t, cublasFillMode_t, cublasOperation_t, \
    cublasDiagType_t, I, I, const T*, const T*, I, const T*, I, T*, I) \
  F(cublas##P##gemmBatched##W, cublasHandle_t, cublasOperation_t, cublasOperation_t, I, I, I, const T*, \
    const T* const*, I, const T* const*, I, const T*, T* const*, I, I) \
  F(cublas##P##gemmStridedBatched##W, cublasHandle_t, cublasOperation_t, cublasOperation_t, I, I, I, \
    const T*, const T*, I, long long, const T*, I, long long, const T*, T*, I, long long, I) \
  F(cublas##P##geam##W, cublasHandle_t, cublasOperation_t, cublasOperation_t, I, I, const T*, const T*, I, \
    const T*, const T*, I, T*, I) \
  F(cublas##P##trsmBatched##W, cublasHandle_t, cublasSideMode_t, cublasFillMode_t, cublasOperation_t, \
    cublasDiagType_t, I, I, const T*, const T* const*, I, T* const*, I, I) \
  F(cublas##P##dgmm##W, cublasHandle_t, cublasSideMode_t, I, I, const T*, I, const T*, I, T*, I)

#define WARPSAN_BLAS_SIZED_REAL(F, V, P, p, T, R, I, W) \
  V(cublas##P##nrm2, W, cublasHandle_t, I, const T*, I, T*) \
  V(cublas##P##dot, W, cublasHandle_t, I, const T*, I, const T*, I, T*) \
  V(cublas##P##asum, W, cublasHandle_t, I, const T*, I, T*) \
  V(cublas##P##rotm, W, cublasHandle_t, I, T*, I, T*, I, const T*) \
  V(cublas##P##sbmv, W, cublasHandle_t, cublasFillMode_t, I, I, const T*, const T*, I, const T*, I, \
    const T*, T*, I) \
  V(cublas##P##spmv, W, cublasHandle_t, cublasFillMode_t, I, const T*, const T*, const T*, I, const T*, \
    T*, I) \
  V(cublas##P##ger, W, cublasHandle_t, I, I, const T*, const T*, I, const T*, I, T*, I) \
  V(cublas##P##spr, W, cublasHandle_t, cublasFillMode_t, I, const T*, const T*, I, T*) \
  V(cublas##P##spr2, W, cublasHandle_t, cublasFillMode_t, I, const T*, const T*, I, const T*, I, T*) \
  F(cublas##P##gemmGroupedBatched##W, cublasHandle_t, const cublasOperation_t*, const cublasOperation_t*, \
    const I*, const I*, const I*, const T*, const T* const*, const I*, const T* const*, const I*, \
    const T*, T* const*, const I*, I, const I*)

#define WARPSAN_BLAS_SIZED_COMPLEX(F, V, P, p, T, R, I, W) \
  V(cublas##P##dotu, W, cublasHandle_t, I, const T*, I, const T*, I, T*) \
  V(cublas##P##dotc, W, cublasHandle_t, I, const T*, I, const T*, I, T*) \
  V(cublas##P##hemv, W, cublasHandle_t, cublasFillMode_t, I, const T*, const T*, I, const T*, I, const T*, \
    T*, I) \
  V(cublas##P##hbmv, W, cublasHandle_t, cublasFillMode_t, I, I, const T*, const T*, I, const T*, I, \
    const T*, T*, I) \
  V(cublas##P##hpmv, W, cublasHandle_t, cublasFillMode_t, I, const T*, const T*, const T*, I, const T*, \
    T*, I) \
  V(cublas##P##geru, W, cublasHandle_t, I, I, const T*, const T*, I, const T*, I, T*, I) \
  V(cublas##P##gerc, W, cublasHandle_t, I, I, const T*, const T*, I, const T*, I, T*, I) \
  V(cublas##P##her, W, cublasHandle_t, cublasFillMode_t, I, const R*, const T*, I, T*, I) \
  V(cublas##P##hpr, W, cublasHandle_t, cublasFillMode_t, I, const R*, const T*, I, T*) \
  V(cublas##P##her2, W, cublasHandle_t, cublasFillMode_t, I, const T*, const T*, I, const T*, I, T*, I) \
  V(cublas##P##hpr2, W, cublasHandle_t, cublasFillMode_t, I, const T*, const T*, I, const T*, I, T*) \
  F(cublas##P##gemm3m##W, cublasHandle_t, cublasOperation_t, cublasOperation_t, I, I, I, const T*, \
    const T*, I, const T*, I, const T*, T*, I) \
  V(cublas##P##herk, W, cublasHandle_t, cublasFillMode_t, cublasOperation_t, I, I, const R*, const T*, I, \
    const R*, T*, I) \
  V(cublas##P##her2k, W, cublasHandle_t, cublasFillMode_t, cublasOperation_t, I, I, const T*, const T*, I, \
    const T*, I, const R*, T*, I) \
  F(cublas##P##herkx##W, cublasHandle_t, cublasFillMode_t, cublasOperation_t, I, I, const T*, const T*, I, \
    const T*, I, const R*, T*, I) \
  V(cublas##P##hemm, W, cublasHandle_t, cublasSideMode_t, cublasFillMode_t, I, I, const T*, const T*, I, \
    const T*, I, const T*, T*, I)

#define WARPSAN_BLAS_SIZED_OTHER(F, V, I, W) \
  F(cublasSetVector##W, I, I, const void*, I, void*, I) \
  F(cublasGetVector##W, I, I, const void*, I, void*, I) \
  F(cublasSetMatrix##W, I, I, I, const void*, I, void*, I) \
  F(cublasGetMatrix##W, I, I, I, const void*, I, void*, I) \
  F(cublasSetVectorAsync##W, I, I, const void*, I, void*, I, cudaStream_t) \
  F(cublasGetVectorAsync##W, I, I, const void*, I, void*, I, cudaStream_t) \
  F(cublasSetMatrixAsync##W, I, I, I, const void*, I, void*, I, cudaStream_t) \
  F(cublasGetMatrixAsync##W, I, I, I, const void*, I, void*, I, cudaStream_t) \
  F(cublasNrm2Ex##W, cublasHandle_t, I, const void*, cudaDataType, I, void*, cudaDataType, cudaDataType) \
  V(cublasScnrm2, W, cublasHandle_t, I, const cuComplex*, I, float*) \
  V(cublasDznrm2, W, cublasHandle_t, I, const cuDoubleComplex*, I, double*) \
  F(cublasDotEx##W, cublasHandle_t, I, const void*, cudaDataType, I, const void*, cudaDataType, I, void*, \
    cudaDataType, cudaDataType) \
  F(cublasDotcEx##W, cublasHandle_t, I, const void*, cudaDataType, I, const void*, cudaDataType, I, void*, \
    cudaDataType, cudaDataType) \
  F(cublasScalEx##W, cublasHandle_t, I, const void*, cudaDataType, void*, cudaDataType, I, cudaDataType) \
  V(cublasCsscal, W, cublasHandle_t, I, const float*, cuComplex*, I) \
  V(cublasZdscal, W, cublasHandle_t, I, const double*, cuDoubleComplex*, I) \
  F(cublasAxpyEx##W, cublasHandle_t, I, const void*, cudaDataType, const void*, cudaDataType, I, void*, \
    cudaDataType, I, cudaDataType) \
  F(cublasCopyEx##W, cublasHandle_t, I, const void*, cudaDataType, I, void*, cudaDataType, I) \
  F(cublasSwapEx##W, cublasHandle_t, I, void*, cudaDataType, I, void*, cudaDataType, I) \
  F(cublasIamaxEx##W, cublasHandle_t, I, const void*, cudaDataType, I, I*) \
  F(cublasIaminEx##W, cublasHandle_t, I, const void*, cudaDataType, I, I*) \
  F(cublasAsumEx##W, cublasHandle_t, I, const void*, cudaDataType, I, void*, cudaDataType, cudaDataType) \
  V(cublasScasum, W, cublasHandle_t, I, const cuComplex*, I, float*) \
  V(cublasDzasum, W, cublasHandle_t, I, const cuDoubleComplex*, I, double*) \
  V(cublasCsrot, W, cublasHandle_t, I, cuComplex*, I, cuComplex*, I, const float*, const float*) \
  V(cublasZdrot, W, cublasHandle_t, I, cuDoubleComplex*, I, cuDoubleComplex*, I, const double*, \
    const double*) \
  F(cublasRotEx##W, cublasHandle_t, I, void*, cudaDataType, I, void*, cudaDataType, I, const void*, \
    const void*, cudaDataType, cudaDataType) \
  F(cublasRotmEx##W, cublasHandle_t, I, void*, cudaDataType, I, void*, cudaDataType, I, const void*, \
    cudaDataType, cudaDataType) \
  F(cublasCgemm3mEx##W, cublasHandle_t, cublasOperation_t, cublasOperation_t, I, I, I, const cuComplex*, \
    const void*, cudaDataType, I, const void*, cudaDataType, I, const cuComplex*, void*, cudaDataType, I) \
  F(cublasSgemmEx##W, cublasHandle_t, cublasOperation_t, cublasOperation_t, I, I, I, const float*, \
    const void*, cudaDataType, I, const void*, cudaDataType, I, const float*, void*, cudaDataType, I) \
  F(cublasGemmEx##W, cublasHandle_t, cublasOperation_t, cublasOperation_t, I, I, I, const void*, \
    const void*, cudaDataType, I, const void*, cudaDataType, I, const void*, void*, cudaDataType, I, \
    cublasComputeType_t, cublasGemmAlgo_t) \
  F(cublasCgemmEx##W, cublasHandle_t, cublasOperation_t, cublasOperation_t, I, I, I, const cuComplex*, \
    const void*, cudaDataType, I, const void*, cudaDataType, I, const cuComplex*, void*, cudaDataType, I) \
  F(cublasCsyrkEx##W, cublasHandle_t, cublasFillMode_t, cublasOperation_t, I, I, const cuComplex*, \
    const void*, cudaDataType, I, const cuComplex*, void*, cudaDataType, I) \
  F(cublasCsyrk3mEx##W, cublasHandle_t, cublasFillMode_t, cublasOperation_t, I, I, const cuComplex*, \
    const void*, cudaDataType, I, const cuComplex*, void*, cudaDataType, I) \
  F(cublasCherkEx##W, cublasHandle_t, cublasFillMode_t, cublasOperation_t, I, I, const float*, \
    const void*, cudaDataType, I, const float*, void*, cudaDataType, I) \
  F(cublasCherk3mEx##W, cublasHandle_t, cublasFillMode_t, cublasOperation_t, I, I, const float*, \
    const void*, cudaDataType, I, const float*, void*, cudaDataType, I) \
  F(cublasCgemm3mBatched##W, cublasHandle_t, cublasOperation_t, cublasOperation_t, I, I, I, \
    const cuComplex*, const cuComplex* const*, I, const cuComplex* const*, I, const cuComplex*, \
    cuComplex* const*, I, I) \
  F(cublasCgemm3mStridedBatched##W, cublasHandle_t, cublasOperation_t, cublasOperation_t, I, I, I, \
    const cuComplex*, const cuComplex*, I, long long, const cuComplex*, I, long long, const cuComplex*, \
    cuComplex*, I, long long, I) \
  F(cublasGemmBatchedEx##W, cublasHandle_t, cublasOperation_t, cublasOperation_t, I, I, I, const void*, \
    const void* const*, cudaDataType, I, const void* const*, cudaDataType, I, const void*, void* const*, \
    cudaDataType, I, I, cublasComputeType_t, cublasGemmAlgo_t) \
  F(cublasGemmStridedBatchedEx##W, cublasHandle_t, cublasOperation_t, cublasOperation_t, I, I, I, \
    const void*, const void*, cudaDataType, I, long long, const void*, cudaDataType, I, long long, \
    const void*, void*, cudaDataType, I, long long, I, cublasComputeType_t, cublasGemmAlgo_t) \
  F(cublasGemmGroupedBatchedEx##W, cublasHandle_t, const cublasOperation_t*, const cublasOperation_t*, \
    const I*, const I*, const I*, const void*, const void* const*, cudaDataType, const I*, \
    const void* const*, cudaDataType, const I*, const void*, void* const*, cudaDataType, const I*, I, \
    const I*, cublasComputeType_t) \
  F(cublasHgemmBatched##W, cublasHandle_t, cublasOperation_t, cublasOperation_t, I, I, I, \
    const struct __half*, const struct __half* const*, I, const struct __half* const*, I, \
    const struct __half*, struct __half* const*, I, I) \
  F(cublasHgemmStridedBatched##W, cublasHandle_t, cublasOperation_t, cublasOperation_t, I, I, I, \
    const struct __half*, const struct __half*, I, long long, const struct __half*, I, long long, \
    const struct __half*, struct __half*, I, long long, I) \
  F(cublasHgemm##W, cublasHandle_t, cublasOperation_t, cublasOperation_t, I, I, I, const struct __half*, \
    const struct __half*, I, const struct __half*, I, const struct __half*, struct __half*, I) \
  F(cublasHSHgemvBatched##W, cublasHandle_t, cublasOperation_t, I, I, const float*, \
    const struct __half* const*, I, const struct __half* const*, I, const float*, struct __half* const*, \
    I, I) \
  F(cublasHSSgemvBatched##W, cublasHandle_t, cublasOperation_t, I, I, const float*, \
    const struct __half* const*, I, const struct __half* const*, I, const float*, float* const*, I, I) \
  F(cublasTSTgemvBatched##W, cublasHandle_t, cublasOperation_t, I, I, const float*, \
    const struct __nv_bfloat16* const*, I, const struct __nv_bfloat16* const*, I, const float*, \
    struct __nv_bfloat16* const*, I, I) \
  F(cublasTSSgemvBatched##W, cublasHandle_t, cublasOperation_t, I, I, const float*, \
    const struct __nv_bfloat16* const*, I, const struct __nv_bfloat16* const*, I, const float*, \
    float* const*, I, I) \
  F(cublasHSHgemvStridedBatched##W, cublasHandle_t, cublasOperation_t, I, I, const float*, \
    const struct __half*, I, long long, const struct __half*, I, long long, const float*, struct __half*, \
    I, long long, I) \
  F(cublasHSSgemvStridedBatched##W, cublasHandle_t, cublasOperation_t, I, I, const float*, \
    const struct __half*, I, long long, const struct __half*, I, long long, const float*, float*, I, \
    long long, I) \
  F(cublasTSTgemvStridedBatched##W, cublasHandle_t, cublasOperation_t, I, I, const float*, \
    const struct __nv_bfloat16*, I, long long, const struct __nv_bfloat16*, I, long long, const float*, \
    struct __nv_bfloat16*, I, long long, I) \
  F(cublasTSSgemvStridedBatched##W, cublasHandle_t, cublasOperation_t, I, I, const float*, \
    const struct __nv_bfloat16*, I, long long, const struct __nv_bfloat16*, I, long long, const float*, \
    float*, I, long long, I)

#define WARPSAN_BLAS_SIZED(F, V, I, W) \
  WARPSAN_BLAS_SIZED_ANY(F, V, S, s, float, float, I, W) \
  WARPSAN_BLAS_SIZED_ANY(F, V, D, d, double, double, I, W) \
  WARPSAN_BLAS_SIZED_ANY(F, V, C, c, cuComplex, float, I, W) \
  WARPSAN_BLAS_SIZED_ANY(F, V, Z, z, cuDoubleComplex, double, I, W) \
  WARPSAN_BLAS_SIZED_REAL(F, V, S, s, float, float, I, W) \
  WARPSAN_BLAS_SIZED_REAL(F, V, D, d, double, double, I, W) \
  WARPSAN_BLAS_SIZED_COMPLEX(F, V, C, c, cuComplex, float, I, W) \
  WARPSAN_BLAS_SIZED_COMPLEX(F, V, Z, z, cuDoubleComplex, double, I, W) \
  WARPSAN_BLAS_SIZED_OTHER(F, V, I, W)

#define WARPSAN_BLAS_PLAIN_ANY(F, V, P, p, T, R) \
  V(cublas##P##rotg, , cublasHandle_t, T*, T*, R*, T*) \
  F(cublas##P##matinvBatched, cublasHandle_t, int, const T* const*, int, T* const*, int, int*, int) \
  F(cublas##P##geqrfBatched, cublasHandle_t, int, int, T* const*, int, T* const*, int*, int) \
  F(cublas##P##gelsBatched, cublasHandle_t, cublasOperation_t, int, int, int, T* const*, int, T* const*, \
    int, int*, int*, int) \
  F(cublas##P##tpttr, cublasHandle_t, cublasFillMode_t, int, const T*, T*, int) \
  F(cublas##P##trttp, cublasHandle_t, cublasFillMode_t, int, const T*, int, T*) \
  F(cublas##P##getrfBatched, cublasHandle_t, int, T* const*, int, int*, int*, int) \
  F(cublas##P##getriBatched, cublasHandle_t, int, const T* const*, int, const int*, T* const*, int, int*, \
    int) \
  F(cublas##P##getrsBatched, cublasHandle_t, cublasOperation_t, int, int, const T* const*, int, \
    const int*, T* const*, int, int*, int)

#define WARPSAN_BLAS_PLAIN_REAL(F, V, P, p, T, R) \
  V(cublas##P##rotmg, , cublasHandle_t, T*, T*, T*, const T*, T*)

#define WARPSAN_BLAS_PLAIN_OTHER(F, V) \
  V(cublasCreate, , cublasHandle_t*) \
  V(cublasDestroy, , cublasHandle_t) \
  V(cublasGetVersion, , cublasHandle_t, int*) \
  F(cublasGetProperty, libraryPropertyType, int*) \
  V(cublasSetWorkspace, , cublasHandle_t, void*, size_t) \
  V(cublasSetStream, , cublasHandle_t, cudaStream_t) \
  V(cublasGetStream, , cublasHandle_t, cudaStream_t*) \
  V(cublasGetPointerMode, , cublasHandle_t, cublasPointerMode_t*) \
  V(cublasSetPointerMode, , cublasHandle_t, cublasPointerMode_t) \
  F(cublasGetAtomicsMode, cublasHandle_t, cublasAtomicsMode_t*) \
  F(cublasSetAtomicsMode, cublasHandle_t, cublasAtomicsMode_t) \
  F(cublasGetMathMode, cublasHandle_t, cublasMath_t*) \
  F(cublasSetMathMode, cublasHandle_t, cublasMath_t) \
  F(cublasGetSmCountTarget, cublasHandle_t, int*) \
  F(cublasSetSmCountTarget, cublasHandle_t, int) \
  F(cublasGetEmulationStrategy, cublasHandle_t, cublasEmulationStrategy_t*) \
  F(cublasSetEmulationStrategy, cublasHandle_t, cublasEmulationStrategy_t) \
  F(cublasGetEmulationSpecialValuesSupport, cublasHandle_t, cudaEmulationSpecialValuesSupport*) \
  F(cublasSetEmulationSpecialValuesSupport, cublasHandle_t, cudaEmulationSpecialValuesSupport) \
  F(cublasGetFixedPointEmulationMantissaControl, cublasHandle_t, cudaEmulationMantissaControl*) \
  F(cublasSetFixedPointEmulationMantissaControl, cublasHandle_t, cudaEmulationMantissaControl) \
  F(cublasGetFixedPointEmulationMaxMantissaBitCount, cublasHandle_t, int*) \
  F(cublasSetFixedPointEmulationMaxMantissaBitCount, cublasHandle_t, int) \
  F(cublasGetFixedPointEmulationMantissaBitOffset, cublasHandle_t, int*) \
  F(cublasSetFixedPointEmulationMantissaBitOffset, cublasHandle_t, int) \
  F(cublasGetFixedPointEmulationMantissaBitCountPointer, cublasHandle_t, int**) \
  F(cublasSetFixedPointEmulationMantissaBitCountPointer, cublasHandle_t, int*) \
  F(cublasLoggerConfigure, int, int, int, const char*) \
  F(cublasSetLoggerCallback, cublasLogCallback) \
  F(cublasGetLoggerCallback, cublasLogCallback*) \
  F(cublasRotgEx, cublasHandle_t, void*, void*, cudaDataType, void*, void*, cudaDataType, cudaDataType) \
  F(cublasRotmgEx, cublasHandle_t, void*, cudaDataType, void*, cudaDataType, void*, cudaDataType, \
    const void*, cudaDataType, void*, cudaDataType, cudaDataType) \
  F(cublasUint8gemmBias, cublasHandle_t, cublasOperation_t, cublasOperation_t, cublasOperation_t, int, \
    int, int, const unsigned char*, int, int, const unsigned char*, int, int, unsigned char*, int, int, \
    int, int)

#define WARPSAN_BLAS_PLAIN(F, V) \
  WARPSAN_BLAS_PLAIN_ANY(F, V, S, s, float, float) \
  WARPSAN_BLAS_PLAIN_ANY(F, V, D, d, double, double) \
  WARPSAN_BLAS_PLAIN_ANY(F, V, C, c, cuComplex, float) \
  WARPSAN_BLAS_PLAIN_ANY(F, V, Z, z, cuDoubleComplex, double) \
  WARPSAN_BLAS_PLAIN_REAL(F, V, S, s, float, float) \
  WARPSAN_BLAS_PLAIN_REAL(F, V, D, d, double, double) \
  WARPSAN_BLAS_PLAIN_OTHER(F, V)

#define WARPSAN_BLAS(F, V) \
  WARPSAN_BLAS_PLAIN(F, V) WARPSAN_BLAS_SIZED(F, V, int, ) WARPSAN_BLAS_SIZED(F, V, int64_t, _64)
// clang-format on
