// cuBLAS, where `cublasSgemm` and the like are other names for the symbols that end in `_v2`.
#ifndef CUBLAS_V2_H_
#define CUBLAS_V2_H_

#ifdef CUBLAS_H_
#error "cublas_v2.h and cublas.h give different functions the same names; include only one"
#endif

#include "cublas_api.h"

#ifdef __cplusplus
extern "C" {
#endif

// clang-format off
#define WARPSAN_SKIP(...)
#define WARPSAN_RENAME(name, W, ...) cublasStatus_t name##W(__VA_ARGS__) __asm__(#name "_v2" #W);
WARPSAN_BLAS(WARPSAN_SKIP, WARPSAN_RENAME)
#undef WARPSAN_SKIP
#undef WARPSAN_RENAME
// clang-format on

#ifdef __cplusplus
}
#endif

#endif
