// What cublas.h, cublas_v2.h and cublasLt.h share.
#ifndef CUBLAS_API_H_
#define CUBLAS_API_H_

#ifndef CUBLASAPI
#define CUBLASAPI
#endif
#ifndef CUBLASWINAPI
#define CUBLASWINAPI
#endif

#include "cublas_functions.h"
#include "cuda_runtime_api.h"

#ifdef __cplusplus
#include "cuda_bf16.h"
#include "cuda_fp16.h"

// Inlined, so that a finding names the caller's line.
#define WARPSAN_OVERLOAD static inline __attribute__((always_inline)) cublasStatus_t

// Older programs name the precision of the computation by an element type.
WARPSAN_OVERLOAD cublasMigrateComputeType(cublasHandle_t handle, cudaDataType type,
                                          cublasComputeType_t* compute) {
  cublasMath_t mode = CUBLAS_DEFAULT_MATH;
  const cublasStatus_t status = cublasGetMathMode(handle, &mode);
  if (status != CUBLAS_STATUS_SUCCESS) return status;
  const int plain = type == CUDA_R_16F                         ? CUBLAS_COMPUTE_16F
                    : type == CUDA_R_32I                       ? CUBLAS_COMPUTE_32I
                    : type == CUDA_R_32F || type == CUDA_C_32F ? CUBLAS_COMPUTE_32F
                    : type == CUDA_R_64F || type == CUDA_C_64F ? CUBLAS_COMPUTE_64F
                                                               : 0;
  if (plain == 0) return CUBLAS_STATUS_NOT_SUPPORTED;
  // Each pedantic type follows its plain one.
  *compute = static_cast<cublasComputeType_t>(plain + (mode % 16 == CUBLAS_PEDANTIC_MATH));
  return status;
}

WARPSAN_OVERLOAD cublasGemmEx(cublasHandle_t handle, cublasOperation_t op_a, cublasOperation_t op_b, int m,
                              int n, int k, const void* alpha, const void* a, cudaDataType a_type, int lda,
                              const void* b, cudaDataType b_type, int ldb, const void* beta, void* c,
                              cudaDataType c_type, int ldc, cudaDataType type, cublasGemmAlgo_t algorithm) {
  cublasComputeType_t compute;
  const cublasStatus_t status = cublasMigrateComputeType(handle, type, &compute);
  if (status != CUBLAS_STATUS_SUCCESS) return status;
  return cublasGemmEx(handle, op_a, op_b, m, n, k, alpha, a, a_type, lda, b, b_type, ldb, beta, c, c_type,
                      ldc, compute, algorithm);
}

WARPSAN_OVERLOAD cublasGemmBatchedEx(cublasHandle_t handle, cublasOperation_t op_a, cublasOperation_t op_b,
                                     int m, int n, int k, const void* alpha, const void* const a[],
                                     cudaDataType a_type, int lda, const void* const b[], cudaDataType b_type,
                                     int ldb, const void* beta, void* const c[], cudaDataType c_type, int ldc,
                                     int count, cudaDataType type, cublasGemmAlgo_t algorithm) {
  cublasComputeType_t compute;
  const cublasStatus_t status = cublasMigrateComputeType(handle, type, &compute);
  if (status != CUBLAS_STATUS_SUCCESS) return status;
  return cublasGemmBatchedEx(handle, op_a, op_b, m, n, k, alpha, a, a_type, lda, b, b_type, ldb, beta, c,
                             c_type, ldc, count, compute, algorithm);
}

WARPSAN_OVERLOAD cublasGemmStridedBatchedEx(cublasHandle_t handle, cublasOperation_t op_a,
                                            cublasOperation_t op_b, int m, int n, int k, const void* alpha,
                                            const void* a, cudaDataType a_type, int lda, long long stride_a,
                                            const void* b, cudaDataType b_type, int ldb, long long stride_b,
                                            const void* beta, void* c, cudaDataType c_type, int ldc,
                                            long long stride_c, int count, cudaDataType type,
                                            cublasGemmAlgo_t algorithm) {
  cublasComputeType_t compute;
  const cublasStatus_t status = cublasMigrateComputeType(handle, type, &compute);
  if (status != CUBLAS_STATUS_SUCCESS) return status;
  return cublasGemmStridedBatchedEx(handle, op_a, op_b, m, n, k, alpha, a, a_type, lda, stride_a, b, b_type,
                                    ldb, stride_b, beta, c, c_type, ldc, stride_c, count, compute, algorithm);
}

WARPSAN_OVERLOAD cublasSetEmulationStrategy(cublasHandle_t handle, cudaEmulationStrategy strategy) {
  return cublasSetEmulationStrategy(handle, static_cast<cublasEmulationStrategy_t>(strategy));
}

WARPSAN_OVERLOAD cublasGetEmulationStrategy(cublasHandle_t handle, cudaEmulationStrategy* strategy) {
  return cublasGetEmulationStrategy(handle, reinterpret_cast<cublasEmulationStrategy_t*>(strategy));
}

#undef WARPSAN_OVERLOAD
#endif

#endif
