// cuBLASLt: matrix products with epilogues, set up through descriptors.
#pragma once

#include "cublas_api.h"
#include "warpsan/cublasLt_functions.h"

static inline cublasStatus_t cublasLtMatrixLayoutInit(cublasLtMatrixLayout_t memory, cudaDataType type,
                                                      uint64_t rows, uint64_t columns, int64_t ld) {
  return cublasLtMatrixLayoutInit_internal(memory, sizeof *memory, type, rows, columns, ld);
}

static inline cublasStatus_t cublasLtMatmulDescInit(cublasLtMatmulDesc_t memory, cublasComputeType_t compute,
                                                    cudaDataType scale_type) {
  return cublasLtMatmulDescInit_internal(memory, sizeof *memory, compute, scale_type);
}

static inline cublasStatus_t cublasLtMatrixTransformDescInit(cublasLtMatrixTransformDesc_t memory,
                                                             cudaDataType scale_type) {
  return cublasLtMatrixTransformDescInit_internal(memory, sizeof *memory, scale_type);
}

static inline cublasStatus_t cublasLtMatmulPreferenceInit(cublasLtMatmulPreference_t memory) {
  return cublasLtMatmulPreferenceInit_internal(memory, sizeof *memory);
}

static inline cublasStatus_t cublasLtEmulationDescInit(cublasLtEmulationDesc_t memory) {
  return cublasLtEmulationDescInit_internal(memory, sizeof *memory);
}
