// The functions of cuBLASLt that return a status, in the notation of cublas_table.h.
#pragma once

// clang-format off
#define WARPSAN_BLAS_LT(F) \
  F(cublasLtCreate, cublasLtHandle_t*) \
  F(cublasLtDestroy, cublasLtHandle_t) \
  F(cublasLtGetProperty, libraryPropertyType, int*) \
  F(cublasLtHeuristicsCacheGetCapacity, size_t*) \
  F(cublasLtHeuristicsCacheSetCapacity, size_t) \
  F(cublasLtMatmul, cublasLtHandle_t, cublasLtMatmulDesc_t, const void*, const void*, \
    cublasLtMatrixLayout_t, const void*, cublasLtMatrixLayout_t, const void*, const void*, \
    cublasLtMatrixLayout_t, void*, cublasLtMatrixLayout_t, const cublasLtMatmulAlgo_t*, void*, size_t, \
    cudaStream_t) \
  F(cublasLtMatrixTransform, cublasLtHandle_t, cublasLtMatrixTransformDesc_t, const void*, const void*, \
    cublasLtMatrixLayout_t, const void*, const void*, cublasLtMatrixLayout_t, void*, \
    cublasLtMatrixLayout_t, cudaStream_t) \
  F(cublasLtMatrixLayoutInit_internal, cublasLtMatrixLayout_t, size_t, cudaDataType, uint64_t, uint64_t, \
    int64_t) \
  F(cublasLtMatrixLayoutCreate, cublasLtMatrixLayout_t*, cudaDataType, uint64_t, uint64_t, int64_t) \
  F(cublasLtMatrixLayoutDestroy, cublasLtMatrixLayout_t) \
  F(cublasLtMatrixLayoutSetAttribute, cublasLtMatrixLayout_t, cublasLtMatrixLayoutAttribute_t, \
    const void*, size_t) \
  F(cublasLtMatrixLayoutGetAttribute, cublasLtMatrixLayout_t, cublasLtMatrixLayoutAttribute_t, void*, \
    size_t, size_t*) \
  F(cublasLtMatmulDescInit_internal, cublasLtMatmulDesc_t, size_t, cublasComputeType_t, cudaDataType) \
  F(cublasLtMatmulDescCreate, cublasLtMatmulDesc_t*, cublasComputeType_t, cudaDataType) \
  F(cublasLtMatmulDescDestroy, cublasLtMatmulDesc_t) \
  F(cublasLtMatmulDescSetAttribute, cublasLtMatmulDesc_t, cublasLtMatmulDescAttributes_t, const void*, \
    size_t) \
  F(cublasLtMatmulDescGetAttribute, cublasLtMatmulDesc_t, cublasLtMatmulDescAttributes_t, void*, size_t, \
    size_t*) \
  F(cublasLtMatrixTransformDescInit_internal, cublasLtMatrixTransformDesc_t, size_t, cudaDataType) \
  F(cublasLtMatrixTransformDescCreate, cublasLtMatrixTransformDesc_t*, cudaDataType) \
  F(cublasLtMatrixTransformDescDestroy, cublasLtMatrixTransformDesc_t) \
  F(cublasLtMatrixTransformDescSetAttribute, cublasLtMatrixTransformDesc_t, \
    cublasLtMatrixTransformDescAttributes_t, const void*, size_t) \
  F(cublasLtMatrixTransformDescGetAttribute, cublasLtMatrixTransformDesc_t, \
    cublasLtMatrixTransformDescAttributes_t, void*, size_t, size_t*) \
  F(cublasLtEmulationDescInit_internal, cublasLtEmulationDesc_t, size_t) \
  F(cublasLtEmulationDescCreate, cublasLtEmulationDesc_t*) \
  F(cublasLtEmulationDescDestroy, cublasLtEmulationDesc_t) \
  F(cublasLtEmulationDescSetAttribute, cublasLtEmulationDesc_t, cublasLtEmulationDescAttributes_t, \
    const void*, size_t) \
  F(cublasLtEmulationDescGetAttribute, cublasLtEmulationDesc_t, cublasLtEmulationDescAttributes_t, void*, \
    size_t, size_t*) \
  F(cublasLtMatmulPreferenceInit_internal, cublasLtMatmulPreference_t, size_t) \
  F(cublasLtMatmulPreferenceCreate, cublasLtMatmulPreference_t*) \
  F(cublasLtMatmulPreferenceDestroy, cublasLtMatmulPreference_t) \
  F(cublasLtMatmulPreferenceSetAttribute, cublasLtMatmulPreference_t, \
    cublasLtMatmulPreferenceAttributes_t, const void*, size_t) \
  F(cublasLtMatmulPreferenceGetAttribute, cublasLtMatmulPreference_t, \
    cublasLtMatmulPreferenceAttributes_t, void*, size_t, size_t*) \
  F(cublasLtMatmulAlgoGetHeuristic, cublasLtHandle_t, cublasLtMatmulDesc_t, cublasLtMatrixLayout_t, \
    cublasLtMatrixLayout_t, cublasLtMatrixLayout_t, cublasLtMatrixLayout_t, cublasLtMatmulPreference_t, \
    int, cublasLtMatmulHeuristicResult_t*, int*) \
  F(cublasLtMatmulAlgoGetIds, cublasLtHandle_t, cublasComputeType_t, cudaDataType, cudaDataType, \
    cudaDataType, cudaDataType, cudaDataType, int, int*, int*) \
  F(cublasLtMatmulAlgoInit, cublasLtHandle_t, cublasComputeType_t, cudaDataType, cudaDataType, \
    cudaDataType, cudaDataType, cudaDataType, int, cublasLtMatmulAlgo_t*) \
  F(cublasLtMatmulAlgoCheck, cublasLtHandle_t, cublasLtMatmulDesc_t, cublasLtMatrixLayout_t, \
    cublasLtMatrixLayout_t, cublasLtMatrixLayout_t, cublasLtMatrixLayout_t, const cublasLtMatmulAlgo_t*, \
    cublasLtMatmulHeuristicResult_t*) \
  F(cublasLtMatmulAlgoCapGetAttribute, const cublasLtMatmulAlgo_t*, cublasLtMatmulAlgoCapAttributes_t, \
    void*, size_t, size_t*) \
  F(cublasLtMatmulAlgoConfigSetAttribute, cublasLtMatmulAlgo_t*, cublasLtMatmulAlgoConfigAttributes_t, \
    const void*, size_t) \
  F(cublasLtMatmulAlgoConfigGetAttribute, const cublasLtMatmulAlgo_t*, \
    cublasLtMatmulAlgoConfigAttributes_t, void*, size_t, size_t*) \
  F(cublasLtLoggerSetCallback, cublasLtLoggerCallback_t) \
  F(cublasLtLoggerSetFile, FILE*) \
  F(cublasLtLoggerOpenFile, const char*) \
  F(cublasLtLoggerSetLevel, int) \
  F(cublasLtLoggerSetMask, int) \
  F(cublasLtLoggerForceDisable, void)
// clang-format on
