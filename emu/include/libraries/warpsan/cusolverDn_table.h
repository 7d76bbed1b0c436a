// The functions of cusolverDn.h, in the notation of cublas_table.h.
#pragma once

// clang-format off
#define WARPSAN_SOLVER_DN_ANY(F, P, T, R) \
  F(cusolverDn##P##potrf_bufferSize, cusolverDnHandle_t, cublasFillMode_t, int, T*, int, int*) \
  F(cusolverDn##P##potrf, cusolverDnHandle_t, cublasFillMode_t, int, T*, int, T*, int, int*) \
  F(cusolverDn##P##potrs, cusolverDnHandle_t, cublasFillMode_t, int, int, const T*, int, T*, int, int*) \
  F(cusolverDn##P##potrfBatched, cusolverDnHandle_t, cublasFillMode_t, int, T**, int, int*, int) \
  F(cusolverDn##P##potrsBatched, cusolverDnHandle_t, cublasFillMode_t, int, int, T**, int, T**, int, int*, \
    int) \
  F(cusolverDn##P##potri_bufferSize, cusolverDnHandle_t, cublasFillMode_t, int, T*, int, int*) \
  F(cusolverDn##P##potri, cusolverDnHandle_t, cublasFillMode_t, int, T*, int, T*, int, int*) \
  F(cusolverDn##P##lauum_bufferSize, cusolverDnHandle_t, cublasFillMode_t, int, T*, int, int*) \
  F(cusolverDn##P##lauum, cusolverDnHandle_t, cublasFillMode_t, int, T*, int, T*, int, int*) \
  F(cusolverDn##P##getrf_bufferSize, cusolverDnHandle_t, int, int, T*, int, int*) \
  F(cusolverDn##P##getrf, cusolverDnHandle_t, int, int, T*, int, T*, int*, int*) \
  F(cusolverDn##P##laswp, cusolverDnHandle_t, int, T*, int, int, int, const int*, int) \
  F(cusolverDn##P##getrs, cusolverDnHandle_t, cublasOperation_t, int, int, const T*, int, const int*, T*, \
    int, int*) \
  F(cusolverDn##P##geqrf_bufferSize, cusolverDnHandle_t, int, int, T*, int, int*) \
  F(cusolverDn##P##geqrf, cusolverDnHandle_t, int, int, T*, int, T*, T*, int, int*) \
  F(cusolverDn##P##sytrf_bufferSize, cusolverDnHandle_t, int, T*, int, int*) \
  F(cusolverDn##P##sytrf, cusolverDnHandle_t, cublasFillMode_t, int, T*, int, int*, T*, int, int*) \
  F(cusolverDn##P##sytri_bufferSize, cusolverDnHandle_t, cublasFillMode_t, int, T*, int, const int*, int*) \
  F(cusolverDn##P##sytri, cusolverDnHandle_t, cublasFillMode_t, int, T*, int, const int*, T*, int, int*) \
  F(cusolverDn##P##gebrd_bufferSize, cusolverDnHandle_t, int, int, int*) \
  F(cusolverDn##P##gebrd, cusolverDnHandle_t, int, int, T*, int, R*, R*, T*, T*, T*, int, int*) \
  F(cusolverDn##P##gesvd_bufferSize, cusolverDnHandle_t, int, int, int*) \
  F(cusolverDn##P##gesvd, cusolverDnHandle_t, signed char, signed char, int, int, T*, int, R*, T*, int, \
    T*, int, T*, int, R*, int*) \
  F(cusolverDn##P##gesvdjBatched_bufferSize, cusolverDnHandle_t, cusolverEigMode_t, int, int, const T*, \
    int, const R*, const T*, int, const T*, int, int*, gesvdjInfo_t, int) \
  F(cusolverDn##P##gesvdjBatched, cusolverDnHandle_t, cusolverEigMode_t, int, int, T*, int, R*, T*, int, \
    T*, int, T*, int, int*, gesvdjInfo_t, int) \
  F(cusolverDn##P##gesvdj_bufferSize, cusolverDnHandle_t, cusolverEigMode_t, int, int, int, const T*, int, \
    const R*, const T*, int, const T*, int, int*, gesvdjInfo_t) \
  F(cusolverDn##P##gesvdj, cusolverDnHandle_t, cusolverEigMode_t, int, int, int, T*, int, R*, T*, int, T*, \
    int, T*, int, int*, gesvdjInfo_t) \
  F(cusolverDn##P##gesvdaStridedBatched_bufferSize, cusolverDnHandle_t, cusolverEigMode_t, int, int, int, \
    const T*, int, long long, const R*, long long, const T*, int, long long, const T*, int, long long, \
    int*, int)

#define WARPSAN_SOLVER_DN_REAL(F, P, T, R) \
  F(cusolverDn##P##orgqr_bufferSize, cusolverDnHandle_t, int, int, int, const T*, int, const T*, int*) \
  F(cusolverDn##P##orgqr, cusolverDnHandle_t, int, int, int, T*, int, const T*, T*, int, int*) \
  F(cusolverDn##P##ormqr_bufferSize, cusolverDnHandle_t, cublasSideMode_t, cublasOperation_t, int, int, \
    int, const T*, int, const T*, const T*, int, int*) \
  F(cusolverDn##P##ormqr, cusolverDnHandle_t, cublasSideMode_t, cublasOperation_t, int, int, int, \
    const T*, int, const T*, T*, int, T*, int, int*) \
  F(cusolverDn##P##orgbr_bufferSize, cusolverDnHandle_t, cublasSideMode_t, int, int, int, const T*, int, \
    const T*, int*) \
  F(cusolverDn##P##orgbr, cusolverDnHandle_t, cublasSideMode_t, int, int, int, T*, int, const T*, T*, int, \
    int*) \
  F(cusolverDn##P##sytrd_bufferSize, cusolverDnHandle_t, cublasFillMode_t, int, const T*, int, const T*, \
    const T*, const T*, int*) \
  F(cusolverDn##P##sytrd, cusolverDnHandle_t, cublasFillMode_t, int, T*, int, T*, T*, T*, T*, int, int*) \
  F(cusolverDn##P##orgtr_bufferSize, cusolverDnHandle_t, cublasFillMode_t, int, const T*, int, const T*, \
    int*) \
  F(cusolverDn##P##orgtr, cusolverDnHandle_t, cublasFillMode_t, int, T*, int, const T*, T*, int, int*) \
  F(cusolverDn##P##ormtr_bufferSize, cusolverDnHandle_t, cublasSideMode_t, cublasFillMode_t, \
    cublasOperation_t, int, int, const T*, int, const T*, const T*, int, int*) \
  F(cusolverDn##P##ormtr, cusolverDnHandle_t, cublasSideMode_t, cublasFillMode_t, cublasOperation_t, int, \
    int, T*, int, T*, T*, int, T*, int, int*) \
  F(cusolverDn##P##syevd_bufferSize, cusolverDnHandle_t, cusolverEigMode_t, cublasFillMode_t, int, \
    const T*, int, const T*, int*) \
  F(cusolverDn##P##syevd, cusolverDnHandle_t, cusolverEigMode_t, cublasFillMode_t, int, T*, int, T*, T*, \
    int, int*) \
  F(cusolverDn##P##syevdx_bufferSize, cusolverDnHandle_t, cusolverEigMode_t, cusolverEigRange_t, \
    cublasFillMode_t, int, const T*, int, T, T, int, int, int*, const T*, int*) \
  F(cusolverDn##P##syevdx, cusolverDnHandle_t, cusolverEigMode_t, cusolverEigRange_t, cublasFillMode_t, \
    int, T*, int, T, T, int, int, int*, T*, T*, int, int*) \
  F(cusolverDn##P##sygvdx_bufferSize, cusolverDnHandle_t, cusolverEigType_t, cusolverEigMode_t, \
    cusolverEigRange_t, cublasFillMode_t, int, const T*, int, const T*, int, T, T, int, int, int*, \
    const T*, int*) \
  F(cusolverDn##P##sygvdx, cusolverDnHandle_t, cusolverEigType_t, cusolverEigMode_t, cusolverEigRange_t, \
    cublasFillMode_t, int, T*, int, T*, int, T, T, int, int, int*, T*, T*, int, int*) \
  F(cusolverDn##P##sygvd_bufferSize, cusolverDnHandle_t, cusolverEigType_t, cusolverEigMode_t, \
    cublasFillMode_t, int, const T*, int, const T*, int, const T*, int*) \
  F(cusolverDn##P##sygvd, cusolverDnHandle_t, cusolverEigType_t, cusolverEigMode_t, cublasFillMode_t, int, \
    T*, int, T*, int, T*, T*, int, int*) \
  F(cusolverDn##P##syevjBatched_bufferSize, cusolverDnHandle_t, cusolverEigMode_t, cublasFillMode_t, int, \
    const T*, int, const T*, int*, syevjInfo_t, int) \
  F(cusolverDn##P##syevjBatched, cusolverDnHandle_t, cusolverEigMode_t, cublasFillMode_t, int, T*, int, \
    T*, T*, int, int*, syevjInfo_t, int) \
  F(cusolverDn##P##syevj_bufferSize, cusolverDnHandle_t, cusolverEigMode_t, cublasFillMode_t, int, \
    const T*, int, const T*, int*, syevjInfo_t) \
  F(cusolverDn##P##syevj, cusolverDnHandle_t, cusolverEigMode_t, cublasFillMode_t, int, T*, int, T*, T*, \
    int, int*, syevjInfo_t) \
  F(cusolverDn##P##sygvj_bufferSize, cusolverDnHandle_t, cusolverEigType_t, cusolverEigMode_t, \
    cublasFillMode_t, int, const T*, int, const T*, int, const T*, int*, syevjInfo_t) \
  F(cusolverDn##P##sygvj, cusolverDnHandle_t, cusolverEigType_t, cusolverEigMode_t, cublasFillMode_t, int, \
    T*, int, T*, int, T*, T*, int, int*, syevjInfo_t)

#define WARPSAN_SOLVER_DN_COMPLEX(F, P, T, R) \
  F(cusolverDn##P##ungqr_bufferSize, cusolverDnHandle_t, int, int, int, const T*, int, const T*, int*) \
  F(cusolverDn##P##ungqr, cusolverDnHandle_t, int, int, int, T*, int, const T*, T*, int, int*) \
  F(cusolverDn##P##unmqr_bufferSize, cusolverDnHandle_t, cublasSideMode_t, cublasOperation_t, int, int, \
    int, const T*, int, const T*, const T*, int, int*) \
  F(cusolverDn##P##unmqr, cusolverDnHandle_t, cublasSideMode_t, cublasOperation_t, int, int, int, \
    const T*, int, const T*, T*, int, T*, int, int*) \
  F(cusolverDn##P##ungbr_bufferSize, cusolverDnHandle_t, cublasSideMode_t, int, int, int, const T*, int, \
    const T*, int*) \
  F(cusolverDn##P##ungbr, cusolverDnHandle_t, cublasSideMode_t, int, int, int, T*, int, const T*, T*, int, \
    int*) \
  F(cusolverDn##P##hetrd_bufferSize, cusolverDnHandle_t, cublasFillMode_t, int, const T*, int, const R*, \
    const R*, const T*, int*) \
  F(cusolverDn##P##hetrd, cusolverDnHandle_t, cublasFillMode_t, int, T*, int, R*, R*, T*, T*, int, int*) \
  F(cusolverDn##P##ungtr_bufferSize, cusolverDnHandle_t, cublasFillMode_t, int, const T*, int, const T*, \
    int*) \
  F(cusolverDn##P##ungtr, cusolverDnHandle_t, cublasFillMode_t, int, T*, int, const T*, T*, int, int*) \
  F(cusolverDn##P##unmtr_bufferSize, cusolverDnHandle_t, cublasSideMode_t, cublasFillMode_t, \
    cublasOperation_t, int, int, const T*, int, const T*, const T*, int, int*) \
  F(cusolverDn##P##unmtr, cusolverDnHandle_t, cublasSideMode_t, cublasFillMode_t, cublasOperation_t, int, \
    int, T*, int, T*, T*, int, T*, int, int*) \
  F(cusolverDn##P##heevd_bufferSize, cusolverDnHandle_t, cusolverEigMode_t, cublasFillMode_t, int, \
    const T*, int, const R*, int*) \
  F(cusolverDn##P##heevd, cusolverDnHandle_t, cusolverEigMode_t, cublasFillMode_t, int, T*, int, R*, T*, \
    int, int*) \
  F(cusolverDn##P##heevdx_bufferSize, cusolverDnHandle_t, cusolverEigMode_t, cusolverEigRange_t, \
    cublasFillMode_t, int, const T*, int, R, R, int, int, int*, const R*, int*) \
  F(cusolverDn##P##heevdx, cusolverDnHandle_t, cusolverEigMode_t, cusolverEigRange_t, cublasFillMode_t, \
    int, T*, int, R, R, int, int, int*, R*, T*, int, int*) \
  F(cusolverDn##P##hegvdx_bufferSize, cusolverDnHandle_t, cusolverEigType_t, cusolverEigMode_t, \
    cusolverEigRange_t, cublasFillMode_t, int, const T*, int, const T*, int, R, R, int, int, int*, \
    const R*, int*) \
  F(cusolverDn##P##hegvdx, cusolverDnHandle_t, cusolverEigType_t, cusolverEigMode_t, cusolverEigRange_t, \
    cublasFillMode_t, int, T*, int, T*, int, R, R, int, int, int*, R*, T*, int, int*) \
  F(cusolverDn##P##hegvd_bufferSize, cusolverDnHandle_t, cusolverEigType_t, cusolverEigMode_t, \
    cublasFillMode_t, int, const T*, int, const T*, int, const R*, int*) \
  F(cusolverDn##P##hegvd, cusolverDnHandle_t, cusolverEigType_t, cusolverEigMode_t, cublasFillMode_t, int, \
    T*, int, T*, int, R*, T*, int, int*) \
  F(cusolverDn##P##heevjBatched_bufferSize, cusolverDnHandle_t, cusolverEigMode_t, cublasFillMode_t, int, \
    const T*, int, const R*, int*, syevjInfo_t, int) \
  F(cusolverDn##P##heevjBatched, cusolverDnHandle_t, cusolverEigMode_t, cublasFillMode_t, int, T*, int, \
    R*, T*, int, int*, syevjInfo_t, int) \
  F(cusolverDn##P##heevj_bufferSize, cusolverDnHandle_t, cusolverEigMode_t, cublasFillMode_t, int, \
    const T*, int, const R*, int*, syevjInfo_t) \
  F(cusolverDn##P##heevj, cusolverDnHandle_t, cusolverEigMode_t, cublasFillMode_t, int, T*, int, R*, T*, \
    int, int*, syevjInfo_t) \
  F(cusolverDn##P##hegvj_bufferSize, cusolverDnHandle_t, cusolverEigType_t, cusolverEigMode_t, \
    cublasFillMode_t, int, const T*, int, const T*, int, const R*, int*, syevjInfo_t) \
  F(cusolverDn##P##hegvj, cusolverDnHandle_t, cusolverEigType_t, cusolverEigMode_t, cublasFillMode_t, int, \
    T*, int, T*, int, R*, T*, int, int*, syevjInfo_t)

#define WARPSAN_SOLVER_DN_OTHER(F) \
  F(cusolverDnCreate, cusolverDnHandle_t*) \
  F(cusolverDnDestroy, cusolverDnHandle_t) \
  F(cusolverDnSetStream, cusolverDnHandle_t, cudaStream_t) \
  F(cusolverDnGetStream, cusolverDnHandle_t, cudaStream_t*) \
  F(cusolverDnSetDeterministicMode, cusolverDnHandle_t, cusolverDeterministicMode_t) \
  F(cusolverDnGetDeterministicMode, cusolverDnHandle_t, cusolverDeterministicMode_t*) \
  F(cusolverDnSetMathMode, cusolverDnHandle_t, cusolverMathMode_t) \
  F(cusolverDnGetMathMode, cusolverDnHandle_t, cusolverMathMode_t*) \
  F(cusolverDnSetEmulationStrategy, cusolverDnHandle_t, cudaEmulationStrategy_t) \
  F(cusolverDnGetEmulationStrategy, cusolverDnHandle_t, cudaEmulationStrategy_t*) \
  F(cusolverDnIRSParamsCreate, cusolverDnIRSParams_t*) \
  F(cusolverDnIRSParamsDestroy, cusolverDnIRSParams_t) \
  F(cusolverDnIRSParamsSetRefinementSolver, cusolverDnIRSParams_t, cusolverIRSRefinement_t) \
  F(cusolverDnIRSParamsSetSolverMainPrecision, cusolverDnIRSParams_t, cusolverPrecType_t) \
  F(cusolverDnIRSParamsSetSolverLowestPrecision, cusolverDnIRSParams_t, cusolverPrecType_t) \
  F(cusolverDnIRSParamsSetSolverPrecisions, cusolverDnIRSParams_t, cusolverPrecType_t, cusolverPrecType_t) \
  F(cusolverDnIRSParamsSetTol, cusolverDnIRSParams_t, double) \
  F(cusolverDnIRSParamsSetTolInner, cusolverDnIRSParams_t, double) \
  F(cusolverDnIRSParamsSetMaxIters, cusolverDnIRSParams_t, cusolver_int_t) \
  F(cusolverDnIRSParamsSetMaxItersInner, cusolverDnIRSParams_t, cusolver_int_t) \
  F(cusolverDnIRSParamsGetMaxIters, cusolverDnIRSParams_t, cusolver_int_t*) \
  F(cusolverDnIRSParamsEnableFallback, cusolverDnIRSParams_t) \
  F(cusolverDnIRSParamsDisableFallback, cusolverDnIRSParams_t) \
  F(cusolverDnIRSInfosDestroy, cusolverDnIRSInfos_t) \
  F(cusolverDnIRSInfosCreate, cusolverDnIRSInfos_t*) \
  F(cusolverDnIRSInfosGetNiters, cusolverDnIRSInfos_t, cusolver_int_t*) \
  F(cusolverDnIRSInfosGetOuterNiters, cusolverDnIRSInfos_t, cusolver_int_t*) \
  F(cusolverDnIRSInfosRequestResidual, cusolverDnIRSInfos_t) \
  F(cusolverDnIRSInfosGetResidualHistory, cusolverDnIRSInfos_t, void**) \
  F(cusolverDnIRSInfosGetMaxIters, cusolverDnIRSInfos_t, cusolver_int_t*) \
  F(cusolverDnIRSXgesv, cusolverDnHandle_t, cusolverDnIRSParams_t, cusolverDnIRSInfos_t, cusolver_int_t, \
    cusolver_int_t, void*, cusolver_int_t, void*, cusolver_int_t, void*, cusolver_int_t, void*, size_t, \
    cusolver_int_t*, cusolver_int_t*) \
  F(cusolverDnIRSXgesv_bufferSize, cusolverDnHandle_t, cusolverDnIRSParams_t, cusolver_int_t, \
    cusolver_int_t, size_t*) \
  F(cusolverDnIRSXgels, cusolverDnHandle_t, cusolverDnIRSParams_t, cusolverDnIRSInfos_t, cusolver_int_t, \
    cusolver_int_t, cusolver_int_t, void*, cusolver_int_t, void*, cusolver_int_t, void*, cusolver_int_t, \
    void*, size_t, cusolver_int_t*, cusolver_int_t*) \
  F(cusolverDnIRSXgels_bufferSize, cusolverDnHandle_t, cusolverDnIRSParams_t, cusolver_int_t, \
    cusolver_int_t, cusolver_int_t, size_t*) \
  F(cusolverDnXtrtri_bufferSize, cusolverDnHandle_t, cublasFillMode_t, cublasDiagType_t, int64_t, \
    cudaDataType, void*, int64_t, size_t*, size_t*) \
  F(cusolverDnXtrtri, cusolverDnHandle_t, cublasFillMode_t, cublasDiagType_t, int64_t, cudaDataType, \
    void*, int64_t, void*, size_t, void*, size_t, int*) \
  F(cusolverDnXsytrs_bufferSize, cusolverDnHandle_t, cublasFillMode_t, int64_t, int64_t, cudaDataType, \
    const void*, int64_t, const int64_t*, cudaDataType, void*, int64_t, size_t*, size_t*) \
  F(cusolverDnXsytrs, cusolverDnHandle_t, cublasFillMode_t, int64_t, int64_t, cudaDataType, const void*, \
    int64_t, const int64_t*, cudaDataType, void*, int64_t, void*, size_t, void*, size_t, int*) \
  F(cusolverDnCreateSyevjInfo, syevjInfo_t*) \
  F(cusolverDnDestroySyevjInfo, syevjInfo_t) \
  F(cusolverDnXsyevjSetTolerance, syevjInfo_t, double) \
  F(cusolverDnXsyevjSetMaxSweeps, syevjInfo_t, int) \
  F(cusolverDnXsyevjSetSortEig, syevjInfo_t, int) \
  F(cusolverDnXsyevjGetResidual, cusolverDnHandle_t, syevjInfo_t, double*) \
  F(cusolverDnXsyevjGetSweeps, cusolverDnHandle_t, syevjInfo_t, int*) \
  F(cusolverDnCreateGesvdjInfo, gesvdjInfo_t*) \
  F(cusolverDnDestroyGesvdjInfo, gesvdjInfo_t) \
  F(cusolverDnXgesvdjSetTolerance, gesvdjInfo_t, double) \
  F(cusolverDnXgesvdjSetMaxSweeps, gesvdjInfo_t, int) \
  F(cusolverDnXgesvdjSetSortEig, gesvdjInfo_t, int) \
  F(cusolverDnXgesvdjGetResidual, cusolverDnHandle_t, gesvdjInfo_t, double*) \
  F(cusolverDnXgesvdjGetSweeps, cusolverDnHandle_t, gesvdjInfo_t, int*) \
  F(cusolverDnSgesvdaStridedBatched, cusolverDnHandle_t, cusolverEigMode_t, int, int, int, const float*, \
    int, long long, float*, long long, float*, int, long long, float*, int, long long, float*, int, int*, \
    double*, int) \
  F(cusolverDnDgesvdaStridedBatched, cusolverDnHandle_t, cusolverEigMode_t, int, int, int, const double*, \
    int, long long, double*, long long, double*, int, long long, double*, int, long long, double*, int, \
    int*, double*, int) \
  F(cusolverDnCgesvdaStridedBatched, cusolverDnHandle_t, cusolverEigMode_t, int, int, int, \
    const cuComplex*, int, long long, float*, long long, cuComplex*, int, long long, cuComplex*, int, \
    long long, cuComplex*, int, int*, double*, int) \
  F(cusolverDnZgesvdaStridedBatched, cusolverDnHandle_t, cusolverEigMode_t, int, int, int, \
    const cuDoubleComplex*, int, long long, double*, long long, cuDoubleComplex*, int, long long, \
    cuDoubleComplex*, int, long long, cuDoubleComplex*, int, int*, double*, int) \
  F(cusolverDnCreateParams, cusolverDnParams_t*) \
  F(cusolverDnDestroyParams, cusolverDnParams_t) \
  F(cusolverDnSetAdvOptions, cusolverDnParams_t, cusolverDnFunction_t, cusolverAlgMode_t) \
  F(cusolverDnXpotrf_bufferSize, cusolverDnHandle_t, cusolverDnParams_t, cublasFillMode_t, int64_t, \
    cudaDataType, const void*, int64_t, cudaDataType, size_t*, size_t*) \
  F(cusolverDnXpotrf, cusolverDnHandle_t, cusolverDnParams_t, cublasFillMode_t, int64_t, cudaDataType, \
    void*, int64_t, cudaDataType, void*, size_t, void*, size_t, int*) \
  F(cusolverDnXpotrs, cusolverDnHandle_t, cusolverDnParams_t, cublasFillMode_t, int64_t, int64_t, \
    cudaDataType, const void*, int64_t, cudaDataType, void*, int64_t, int*) \
  F(cusolverDnXgeqrf_bufferSize, cusolverDnHandle_t, cusolverDnParams_t, int64_t, int64_t, cudaDataType, \
    const void*, int64_t, cudaDataType, const void*, cudaDataType, size_t*, size_t*) \
  F(cusolverDnXgeqrf, cusolverDnHandle_t, cusolverDnParams_t, int64_t, int64_t, cudaDataType, void*, \
    int64_t, cudaDataType, void*, cudaDataType, void*, size_t, void*, size_t, int*) \
  F(cusolverDnXgetrf_bufferSize, cusolverDnHandle_t, cusolverDnParams_t, int64_t, int64_t, cudaDataType, \
    const void*, int64_t, cudaDataType, size_t*, size_t*) \
  F(cusolverDnXgetrf, cusolverDnHandle_t, cusolverDnParams_t, int64_t, int64_t, cudaDataType, void*, \
    int64_t, int64_t*, cudaDataType, void*, size_t, void*, size_t, int*) \
  F(cusolverDnXgetrs, cusolverDnHandle_t, cusolverDnParams_t, cublasOperation_t, int64_t, int64_t, \
    cudaDataType, const void*, int64_t, const int64_t*, cudaDataType, void*, int64_t, int*) \
  F(cusolverDnXsyevd_bufferSize, cusolverDnHandle_t, cusolverDnParams_t, cusolverEigMode_t, \
    cublasFillMode_t, int64_t, cudaDataType, const void*, int64_t, cudaDataType, const void*, \
    cudaDataType, size_t*, size_t*) \
  F(cusolverDnXsyevd, cusolverDnHandle_t, cusolverDnParams_t, cusolverEigMode_t, cublasFillMode_t, \
    int64_t, cudaDataType, void*, int64_t, cudaDataType, void*, cudaDataType, void*, size_t, void*, \
    size_t, int*) \
  F(cusolverDnXsyevBatched_bufferSize, cusolverDnHandle_t, cusolverDnParams_t, cusolverEigMode_t, \
    cublasFillMode_t, int64_t, cudaDataType, const void*, int64_t, cudaDataType, const void*, \
    cudaDataType, size_t*, size_t*, int64_t) \
  F(cusolverDnXsyevBatched, cusolverDnHandle_t, cusolverDnParams_t, cusolverEigMode_t, cublasFillMode_t, \
    int64_t, cudaDataType, void*, int64_t, cudaDataType, void*, cudaDataType, void*, size_t, void*, \
    size_t, int*, int64_t) \
  F(cusolverDnXsyevdx_bufferSize, cusolverDnHandle_t, cusolverDnParams_t, cusolverEigMode_t, \
    cusolverEigRange_t, cublasFillMode_t, int64_t, cudaDataType, const void*, int64_t, void*, void*, \
    int64_t, int64_t, int64_t*, cudaDataType, const void*, cudaDataType, size_t*, size_t*) \
  F(cusolverDnXsyevdx, cusolverDnHandle_t, cusolverDnParams_t, cusolverEigMode_t, cusolverEigRange_t, \
    cublasFillMode_t, int64_t, cudaDataType, void*, int64_t, void*, void*, int64_t, int64_t, int64_t*, \
    cudaDataType, void*, cudaDataType, void*, size_t, void*, size_t, int*) \
  F(cusolverDnXgeev_bufferSize, cusolverDnHandle_t, cusolverDnParams_t, cusolverEigMode_t, \
    cusolverEigMode_t, int64_t, cudaDataType, const void*, int64_t, cudaDataType, const void*, \
    cudaDataType, const void*, int64_t, cudaDataType, const void*, int64_t, cudaDataType, size_t*, \
    size_t*) \
  F(cusolverDnXgeev, cusolverDnHandle_t, cusolverDnParams_t, cusolverEigMode_t, cusolverEigMode_t, \
    int64_t, cudaDataType, void*, int64_t, cudaDataType, void*, cudaDataType, void*, int64_t, \
    cudaDataType, void*, int64_t, cudaDataType, void*, size_t, void*, size_t, int*) \
  F(cusolverDnXgesvd_bufferSize, cusolverDnHandle_t, cusolverDnParams_t, signed char, signed char, \
    int64_t, int64_t, cudaDataType, const void*, int64_t, cudaDataType, const void*, cudaDataType, \
    const void*, int64_t, cudaDataType, const void*, int64_t, cudaDataType, size_t*, size_t*) \
  F(cusolverDnXgesvd, cusolverDnHandle_t, cusolverDnParams_t, signed char, signed char, int64_t, int64_t, \
    cudaDataType, void*, int64_t, cudaDataType, void*, cudaDataType, void*, int64_t, cudaDataType, void*, \
    int64_t, cudaDataType, void*, size_t, void*, size_t, int*) \
  F(cusolverDnXgesvdp_bufferSize, cusolverDnHandle_t, cusolverDnParams_t, cusolverEigMode_t, int, int64_t, \
    int64_t, cudaDataType, const void*, int64_t, cudaDataType, const void*, cudaDataType, const void*, \
    int64_t, cudaDataType, const void*, int64_t, cudaDataType, size_t*, size_t*) \
  F(cusolverDnXgesvdp, cusolverDnHandle_t, cusolverDnParams_t, cusolverEigMode_t, int, int64_t, int64_t, \
    cudaDataType, void*, int64_t, cudaDataType, void*, cudaDataType, void*, int64_t, cudaDataType, void*, \
    int64_t, cudaDataType, void*, size_t, void*, size_t, int*, double*) \
  F(cusolverDnXgesvdr_bufferSize, cusolverDnHandle_t, cusolverDnParams_t, signed char, signed char, \
    int64_t, int64_t, int64_t, int64_t, int64_t, cudaDataType, const void*, int64_t, cudaDataType, \
    const void*, cudaDataType, const void*, int64_t, cudaDataType, const void*, int64_t, cudaDataType, \
    size_t*, size_t*) \
  F(cusolverDnXgesvdr, cusolverDnHandle_t, cusolverDnParams_t, signed char, signed char, int64_t, int64_t, \
    int64_t, int64_t, int64_t, cudaDataType, void*, int64_t, cudaDataType, void*, cudaDataType, void*, \
    int64_t, cudaDataType, void*, int64_t, cudaDataType, void*, size_t, void*, size_t, int*) \
  F(cusolverDnXlarft_bufferSize, cusolverDnHandle_t, cusolverDnParams_t, cusolverDirectMode_t, \
    cusolverStorevMode_t, int64_t, int64_t, cudaDataType, const void*, int64_t, cudaDataType, const void*, \
    cudaDataType, void*, int64_t, cudaDataType, size_t*, size_t*) \
  F(cusolverDnXlarft, cusolverDnHandle_t, cusolverDnParams_t, cusolverDirectMode_t, cusolverStorevMode_t, \
    int64_t, int64_t, cudaDataType, const void*, int64_t, cudaDataType, const void*, cudaDataType, void*, \
    int64_t, cudaDataType, void*, size_t, void*, size_t) \
  F(cusolverDnLoggerSetCallback, cusolverDnLoggerCallback_t) \
  F(cusolverDnLoggerSetFile, FILE*) \
  F(cusolverDnLoggerOpenFile, const char*) \
  F(cusolverDnLoggerSetLevel, int) \
  F(cusolverDnLoggerSetMask, int) \
  F(cusolverDnLoggerForceDisable, void)

#define WARPSAN_SOLVER_DN(F) \
  WARPSAN_SOLVER_DN_ANY(F, S, float, float) \
  WARPSAN_SOLVER_DN_ANY(F, D, double, double) \
  WARPSAN_SOLVER_DN_ANY(F, C, cuComplex, float) \
  WARPSAN_SOLVER_DN_ANY(F, Z, cuDoubleComplex, double) \
  WARPSAN_SOLVER_DN_REAL(F, S, float, float) \
  WARPSAN_SOLVER_DN_REAL(F, D, double, double) \
  WARPSAN_SOLVER_DN_COMPLEX(F, C, cuComplex, float) \
  WARPSAN_SOLVER_DN_COMPLEX(F, Z, cuDoubleComplex, double) \
  WARPSAN_SOLVER_DN_OTHER(F)

// Iterative refinement. P names the main precision and the lowest one.
#define WARPSAN_SOLVER_REFINED_IN(F, P, T) \
  F(cusolverDn##P##gesv, cusolverDnHandle_t, cusolver_int_t, cusolver_int_t, T*, cusolver_int_t, \
    cusolver_int_t*, T*, cusolver_int_t, T*, cusolver_int_t, void*, size_t, cusolver_int_t*, \
    cusolver_int_t*) \
  F(cusolverDn##P##gesv_bufferSize, cusolverDnHandle_t, cusolver_int_t, cusolver_int_t, T*, \
    cusolver_int_t, cusolver_int_t*, T*, cusolver_int_t, T*, cusolver_int_t, void*, size_t*) \
  F(cusolverDn##P##gels, cusolverDnHandle_t, cusolver_int_t, cusolver_int_t, cusolver_int_t, T*, \
    cusolver_int_t, T*, cusolver_int_t, T*, cusolver_int_t, void*, size_t, cusolver_int_t*, \
    cusolver_int_t*) \
  F(cusolverDn##P##gels_bufferSize, cusolverDnHandle_t, cusolver_int_t, cusolver_int_t, cusolver_int_t, \
    T*, cusolver_int_t, T*, cusolver_int_t, T*, cusolver_int_t, void*, size_t*)

#define WARPSAN_SOLVER_REFINED(F) \
  WARPSAN_SOLVER_REFINED_IN(F, ZZ, cuDoubleComplex) \
  WARPSAN_SOLVER_REFINED_IN(F, ZC, cuDoubleComplex) \
  WARPSAN_SOLVER_REFINED_IN(F, ZK, cuDoubleComplex) \
  WARPSAN_SOLVER_REFINED_IN(F, ZE, cuDoubleComplex) \
  WARPSAN_SOLVER_REFINED_IN(F, ZY, cuDoubleComplex) \
  WARPSAN_SOLVER_REFINED_IN(F, CC, cuComplex) \
  WARPSAN_SOLVER_REFINED_IN(F, CE, cuComplex) \
  WARPSAN_SOLVER_REFINED_IN(F, CK, cuComplex) \
  WARPSAN_SOLVER_REFINED_IN(F, CY, cuComplex) \
  WARPSAN_SOLVER_REFINED_IN(F, DD, double) \
  WARPSAN_SOLVER_REFINED_IN(F, DS, double) \
  WARPSAN_SOLVER_REFINED_IN(F, DH, double) \
  WARPSAN_SOLVER_REFINED_IN(F, DB, double) \
  WARPSAN_SOLVER_REFINED_IN(F, DX, double) \
  WARPSAN_SOLVER_REFINED_IN(F, SS, float) \
  WARPSAN_SOLVER_REFINED_IN(F, SH, float) \
  WARPSAN_SOLVER_REFINED_IN(F, SB, float) \
  WARPSAN_SOLVER_REFINED_IN(F, SX, float)
// clang-format on
