// The types and symbols of cusolverDn.h, without the headers that cublas_v2.h brings along.
#pragma once

#include <stdio.h>

#include "cublas_functions.h"
#include "cusolver_common.h"
#include "warpsan/cusolverDn_table.h"

typedef struct cusolverDnContext* cusolverDnHandle_t;
typedef struct syevjInfo* syevjInfo_t;
typedef struct gesvdjInfo* gesvdjInfo_t;
typedef struct cusolverDnIRSParams* cusolverDnIRSParams_t;
typedef struct cusolverDnIRSInfos* cusolverDnIRSInfos_t;
typedef struct cusolverDnParams* cusolverDnParams_t;
typedef void (*cusolverDnLoggerCallback_t)(int level, const char* function, const char* message);

typedef enum { CUSOLVERDN_GETRF = 0, CUSOLVERDN_POTRF = 1, CUSOLVERDN_SYEVBATCHED = 2 } cusolverDnFunction_t;

#ifdef __cplusplus
extern "C" {
#endif

// clang-format off
#define WARPSAN_DECLARE(name, ...) cusolverStatus_t name(__VA_ARGS__);
WARPSAN_SOLVER_DN(WARPSAN_DECLARE)
WARPSAN_SOLVER_REFINED(WARPSAN_DECLARE)
#undef WARPSAN_DECLARE
// clang-format on

#ifdef __cplusplus
}
#endif
