// cuSOLVER's routines for sparse matrices. They compile and link, and are `unsupported` when called.
#ifndef CUSOLVERSP_H_
#define CUSOLVERSP_H_

#include "cublas_v2.h"
#include "cusolver_common.h"
#include "cusparse.h"
#include "warpsan/cusolverSp_table.h"

typedef struct cusolverSpContext* cusolverSpHandle_t;
typedef struct csrqrInfo* csrqrInfo_t;

#ifdef __cplusplus
extern "C" {
#endif

// clang-format off
#define WARPSAN_DECLARE(name, ...) cusolverStatus_t name(__VA_ARGS__);
WARPSAN_SOLVER_SP(WARPSAN_DECLARE)
#undef WARPSAN_DECLARE
// clang-format on

#ifdef __cplusplus
}
#endif

#endif
