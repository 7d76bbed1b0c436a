// The functions of cuSOLVER's sparse headers, in the notation of cublas_table.h.
#pragma once

// clang-format off
#define WARPSAN_SOLVER_SP_ANY(F, P, T, R) \
  F(cusolverSp##P##csrlsvluHost, cusolverSpHandle_t, int, int, cusparseMatDescr_t, const T*, const int*, \
    const int*, const T*, R, int, T*, int*) \
  F(cusolverSp##P##csrlsvqr, cusolverSpHandle_t, int, int, cusparseMatDescr_t, const T*, const int*, \
    const int*, const T*, R, int, T*, int*) \
  F(cusolverSp##P##csrlsvqrHost, cusolverSpHandle_t, int, int, cusparseMatDescr_t, const T*, const int*, \
    const int*, const T*, R, int, T*, int*) \
  F(cusolverSp##P##csrlsvcholHost, cusolverSpHandle_t, int, int, cusparseMatDescr_t, const T*, const int*, \
    const int*, const T*, R, int, T*, int*) \
  F(cusolverSp##P##csrlsvchol, cusolverSpHandle_t, int, int, cusparseMatDescr_t, const T*, const int*, \
    const int*, const T*, R, int, T*, int*) \
  F(cusolverSp##P##csrlsqvqrHost, cusolverSpHandle_t, int, int, int, cusparseMatDescr_t, const T*, \
    const int*, const int*, const T*, R, int*, T*, int*, R*) \
  F(cusolverSp##P##csreigvsiHost, cusolverSpHandle_t, int, int, cusparseMatDescr_t, const T*, const int*, \
    const int*, T, const T*, int, R, T*, T*) \
  F(cusolverSp##P##csreigvsi, cusolverSpHandle_t, int, int, cusparseMatDescr_t, const T*, const int*, \
    const int*, T, const T*, int, R, T*, T*) \
  F(cusolverSp##P##csrzfdHost, cusolverSpHandle_t, int, int, cusparseMatDescr_t, const T*, const int*, \
    const int*, int*, int*) \
  F(cusolverSp##P##csrqrBufferInfoBatched, cusolverSpHandle_t, int, int, int, cusparseMatDescr_t, \
    const T*, const int*, const int*, int, csrqrInfo_t, size_t*, size_t*) \
  F(cusolverSp##P##csrqrsvBatched, cusolverSpHandle_t, int, int, int, cusparseMatDescr_t, const T*, \
    const int*, const int*, const T*, T*, int, csrqrInfo_t, void*)

#define WARPSAN_SOLVER_SP_COMPLEX(F, P, T, R) \
  F(cusolverSp##P##csreigsHost, cusolverSpHandle_t, int, int, cusparseMatDescr_t, const T*, const int*, \
    const int*, T, T, int*)

#define WARPSAN_SOLVER_SP_OTHER(F) \
  F(cusolverSpCreate, cusolverSpHandle_t*) \
  F(cusolverSpDestroy, cusolverSpHandle_t) \
  F(cusolverSpSetStream, cusolverSpHandle_t, cudaStream_t) \
  F(cusolverSpGetStream, cusolverSpHandle_t, cudaStream_t*) \
  F(cusolverSpXcsrissymHost, cusolverSpHandle_t, int, int, cusparseMatDescr_t, const int*, const int*, \
    const int*, int*) \
  F(cusolverSpScsreigsHost, cusolverSpHandle_t, int, int, cusparseMatDescr_t, const float*, const int*, \
    const int*, cuComplex, cuComplex, int*) \
  F(cusolverSpDcsreigsHost, cusolverSpHandle_t, int, int, cusparseMatDescr_t, const double*, const int*, \
    const int*, cuDoubleComplex, cuDoubleComplex, int*) \
  F(cusolverSpXcsrsymrcmHost, cusolverSpHandle_t, int, int, cusparseMatDescr_t, const int*, const int*, \
    int*) \
  F(cusolverSpXcsrsymmdqHost, cusolverSpHandle_t, int, int, cusparseMatDescr_t, const int*, const int*, \
    int*) \
  F(cusolverSpXcsrsymamdHost, cusolverSpHandle_t, int, int, cusparseMatDescr_t, const int*, const int*, \
    int*) \
  F(cusolverSpXcsrmetisndHost, cusolverSpHandle_t, int, int, cusparseMatDescr_t, const int*, const int*, \
    const int64_t*, int*) \
  F(cusolverSpXcsrperm_bufferSizeHost, cusolverSpHandle_t, int, int, int, cusparseMatDescr_t, const int*, \
    const int*, const int*, const int*, size_t*) \
  F(cusolverSpXcsrpermHost, cusolverSpHandle_t, int, int, int, cusparseMatDescr_t, int*, int*, const int*, \
    const int*, int*, void*) \
  F(cusolverSpCreateCsrqrInfo, csrqrInfo_t*) \
  F(cusolverSpDestroyCsrqrInfo, csrqrInfo_t) \
  F(cusolverSpXcsrqrAnalysisBatched, cusolverSpHandle_t, int, int, int, cusparseMatDescr_t, const int*, \
    const int*, csrqrInfo_t)

#define WARPSAN_SOLVER_SP(F) \
  WARPSAN_SOLVER_SP_ANY(F, S, float, float) \
  WARPSAN_SOLVER_SP_ANY(F, D, double, double) \
  WARPSAN_SOLVER_SP_ANY(F, C, cuComplex, float) \
  WARPSAN_SOLVER_SP_ANY(F, Z, cuDoubleComplex, double) \
  WARPSAN_SOLVER_SP_COMPLEX(F, C, cuComplex, float) \
  WARPSAN_SOLVER_SP_COMPLEX(F, Z, cuDoubleComplex, double) \
  WARPSAN_SOLVER_SP_OTHER(F)

#define WARPSAN_SOLVER_PREVIEW_ANY(F, P, T, R) \
  F(cusolverSp##P##csrluBufferInfoHost, cusolverSpHandle_t, int, int, cusparseMatDescr_t, const T*, \
    const int*, const int*, csrluInfoHost_t, size_t*, size_t*) \
  F(cusolverSp##P##csrluFactorHost, cusolverSpHandle_t, int, int, cusparseMatDescr_t, const T*, \
    const int*, const int*, csrluInfoHost_t, R, void*) \
  F(cusolverSp##P##csrluZeroPivotHost, cusolverSpHandle_t, csrluInfoHost_t, R, int*) \
  F(cusolverSp##P##csrluSolveHost, cusolverSpHandle_t, int, const T*, T*, csrluInfoHost_t, void*) \
  F(cusolverSp##P##csrluExtractHost, cusolverSpHandle_t, int*, int*, cusparseMatDescr_t, T*, int*, int*, \
    cusparseMatDescr_t, T*, int*, int*, csrluInfoHost_t, void*) \
  F(cusolverSp##P##csrqrBufferInfoHost, cusolverSpHandle_t, int, int, int, cusparseMatDescr_t, const T*, \
    const int*, const int*, csrqrInfoHost_t, size_t*, size_t*) \
  F(cusolverSp##P##csrqrSetupHost, cusolverSpHandle_t, int, int, int, cusparseMatDescr_t, const T*, \
    const int*, const int*, T, csrqrInfoHost_t) \
  F(cusolverSp##P##csrqrFactorHost, cusolverSpHandle_t, int, int, int, T*, T*, csrqrInfoHost_t, void*) \
  F(cusolverSp##P##csrqrZeroPivotHost, cusolverSpHandle_t, csrqrInfoHost_t, R, int*) \
  F(cusolverSp##P##csrqrSolveHost, cusolverSpHandle_t, int, int, T*, T*, csrqrInfoHost_t, void*) \
  F(cusolverSp##P##csrqrBufferInfo, cusolverSpHandle_t, int, int, int, cusparseMatDescr_t, const T*, \
    const int*, const int*, csrqrInfo_t, size_t*, size_t*) \
  F(cusolverSp##P##csrqrSetup, cusolverSpHandle_t, int, int, int, cusparseMatDescr_t, const T*, \
    const int*, const int*, T, csrqrInfo_t) \
  F(cusolverSp##P##csrqrFactor, cusolverSpHandle_t, int, int, int, T*, T*, csrqrInfo_t, void*) \
  F(cusolverSp##P##csrqrZeroPivot, cusolverSpHandle_t, csrqrInfo_t, R, int*) \
  F(cusolverSp##P##csrqrSolve, cusolverSpHandle_t, int, int, T*, T*, csrqrInfo_t, void*) \
  F(cusolverSp##P##csrcholBufferInfoHost, cusolverSpHandle_t, int, int, cusparseMatDescr_t, const T*, \
    const int*, const int*, csrcholInfoHost_t, size_t*, size_t*) \
  F(cusolverSp##P##csrcholFactorHost, cusolverSpHandle_t, int, int, cusparseMatDescr_t, const T*, \
    const int*, const int*, csrcholInfoHost_t, void*) \
  F(cusolverSp##P##csrcholZeroPivotHost, cusolverSpHandle_t, csrcholInfoHost_t, R, int*) \
  F(cusolverSp##P##csrcholSolveHost, cusolverSpHandle_t, int, const T*, T*, csrcholInfoHost_t, void*) \
  F(cusolverSp##P##csrcholBufferInfo, cusolverSpHandle_t, int, int, cusparseMatDescr_t, const T*, \
    const int*, const int*, csrcholInfo_t, size_t*, size_t*) \
  F(cusolverSp##P##csrcholFactor, cusolverSpHandle_t, int, int, cusparseMatDescr_t, const T*, const int*, \
    const int*, csrcholInfo_t, void*) \
  F(cusolverSp##P##csrcholZeroPivot, cusolverSpHandle_t, csrcholInfo_t, R, int*) \
  F(cusolverSp##P##csrcholSolve, cusolverSpHandle_t, int, const T*, T*, csrcholInfo_t, void*) \
  F(cusolverSp##P##csrcholDiag, cusolverSpHandle_t, csrcholInfo_t, R*)

#define WARPSAN_SOLVER_PREVIEW_OTHER(F) \
  F(cusolverSpCreateCsrluInfoHost, csrluInfoHost_t*) \
  F(cusolverSpDestroyCsrluInfoHost, csrluInfoHost_t) \
  F(cusolverSpXcsrluAnalysisHost, cusolverSpHandle_t, int, int, cusparseMatDescr_t, const int*, \
    const int*, csrluInfoHost_t) \
  F(cusolverSpXcsrluNnzHost, cusolverSpHandle_t, int*, int*, csrluInfoHost_t) \
  F(cusolverSpCreateCsrqrInfoHost, csrqrInfoHost_t*) \
  F(cusolverSpDestroyCsrqrInfoHost, csrqrInfoHost_t) \
  F(cusolverSpXcsrqrAnalysisHost, cusolverSpHandle_t, int, int, int, cusparseMatDescr_t, const int*, \
    const int*, csrqrInfoHost_t) \
  F(cusolverSpXcsrqrAnalysis, cusolverSpHandle_t, int, int, int, cusparseMatDescr_t, const int*, \
    const int*, csrqrInfo_t) \
  F(cusolverSpCreateCsrcholInfoHost, csrcholInfoHost_t*) \
  F(cusolverSpDestroyCsrcholInfoHost, csrcholInfoHost_t) \
  F(cusolverSpXcsrcholAnalysisHost, cusolverSpHandle_t, int, int, cusparseMatDescr_t, const int*, \
    const int*, csrcholInfoHost_t) \
  F(cusolverSpCreateCsrcholInfo, csrcholInfo_t*) \
  F(cusolverSpDestroyCsrcholInfo, csrcholInfo_t) \
  F(cusolverSpXcsrcholAnalysis, cusolverSpHandle_t, int, int, cusparseMatDescr_t, const int*, const int*, \
    csrcholInfo_t)

#define WARPSAN_SOLVER_PREVIEW(F) \
  WARPSAN_SOLVER_PREVIEW_ANY(F, S, float, float) \
  WARPSAN_SOLVER_PREVIEW_ANY(F, D, double, double) \
  WARPSAN_SOLVER_PREVIEW_ANY(F, C, cuComplex, float) \
  WARPSAN_SOLVER_PREVIEW_ANY(F, Z, cuDoubleComplex, double) \
  WARPSAN_SOLVER_PREVIEW_OTHER(F)

#define WARPSAN_SOLVER_RF(F) \
  F(cusolverRfCreate, cusolverRfHandle_t*) \
  F(cusolverRfDestroy, cusolverRfHandle_t) \
  F(cusolverRfGetMatrixFormat, cusolverRfHandle_t, cusolverRfMatrixFormat_t*, cusolverRfUnitDiagonal_t*) \
  F(cusolverRfSetMatrixFormat, cusolverRfHandle_t, cusolverRfMatrixFormat_t, cusolverRfUnitDiagonal_t) \
  F(cusolverRfSetNumericProperties, cusolverRfHandle_t, double, double) \
  F(cusolverRfGetNumericProperties, cusolverRfHandle_t, double*, double*) \
  F(cusolverRfGetNumericBoostReport, cusolverRfHandle_t, cusolverRfNumericBoostReport_t*) \
  F(cusolverRfSetAlgs, cusolverRfHandle_t, cusolverRfFactorization_t, cusolverRfTriangularSolve_t) \
  F(cusolverRfGetAlgs, cusolverRfHandle_t, cusolverRfFactorization_t*, cusolverRfTriangularSolve_t*) \
  F(cusolverRfGetResetValuesFastMode, cusolverRfHandle_t, cusolverRfResetValuesFastMode_t*) \
  F(cusolverRfSetResetValuesFastMode, cusolverRfHandle_t, cusolverRfResetValuesFastMode_t) \
  F(cusolverRfSetupHost, int, int, int*, int*, double*, int, int*, int*, double*, int, int*, int*, \
    double*, int*, int*, cusolverRfHandle_t) \
  F(cusolverRfSetupDevice, int, int, int*, int*, double*, int, int*, int*, double*, int, int*, int*, \
    double*, int*, int*, cusolverRfHandle_t) \
  F(cusolverRfResetValues, int, int, int*, int*, double*, int*, int*, cusolverRfHandle_t) \
  F(cusolverRfAnalyze, cusolverRfHandle_t) \
  F(cusolverRfRefactor, cusolverRfHandle_t) \
  F(cusolverRfAccessBundledFactorsDevice, cusolverRfHandle_t, int*, int**, int**, double**) \
  F(cusolverRfExtractBundledFactorsHost, cusolverRfHandle_t, int*, int**, int**, double**) \
  F(cusolverRfExtractSplitFactorsHost, cusolverRfHandle_t, int*, int**, int**, double**, int*, int**, \
    int**, double**) \
  F(cusolverRfSolve, cusolverRfHandle_t, int*, int*, int, double*, int, double*, int) \
  F(cusolverRfBatchSetupHost, int, int, int, int*, int*, double**, int, int*, int*, double*, int, int*, \
    int*, double*, int*, int*, cusolverRfHandle_t) \
  F(cusolverRfBatchResetValues, int, int, int, int*, int*, double**, int*, int*, cusolverRfHandle_t) \
  F(cusolverRfBatchAnalyze, cusolverRfHandle_t) \
  F(cusolverRfBatchRefactor, cusolverRfHandle_t) \
  F(cusolverRfBatchSolve, cusolverRfHandle_t, int*, int*, int, double*, int, double**, int) \
  F(cusolverRfBatchZeroPivot, cusolverRfHandle_t, int*)
// clang-format on
