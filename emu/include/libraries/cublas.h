// cuBLAS's first interface, which has no handles.
#ifndef CUBLAS_H_
#define CUBLAS_H_

#ifdef CUBLAS_V2_H_
#error "cublas_v2.h and cublas.h give different functions the same names; include only one"
#endif

#include "cublas_api.h"
#include "cuda_runtime.h"
#include "warpsan/cublas_legacy_table.h"

typedef cublasStatus_t cublasStatus;

#ifdef __cplusplus
extern "C" {
#endif

// clang-format off
#define WARPSAN_DECLARE(name, Result, ...) Result name(__VA_ARGS__);
WARPSAN_LEGACY_HELPERS(WARPSAN_DECLARE)
WARPSAN_LEGACY_BLAS(WARPSAN_DECLARE)
#undef WARPSAN_DECLARE
// clang-format on

#ifdef __cplusplus
}
#endif

#endif
