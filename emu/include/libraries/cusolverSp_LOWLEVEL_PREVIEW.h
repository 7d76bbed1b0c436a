// The single steps of cuSOLVER's sparse solvers. They compile and link, and are `unsupported` when called.
#ifndef CUSOLVERSP_LOWLEVEL_PREVIEW_H_
#define CUSOLVERSP_LOWLEVEL_PREVIEW_H_

#include "cusolverSp.h"

typedef struct csrluInfoHost* csrluInfoHost_t;
typedef struct csrqrInfoHost* csrqrInfoHost_t;
typedef struct csrcholInfoHost* csrcholInfoHost_t;
typedef struct csrcholInfo* csrcholInfo_t;

#ifdef __cplusplus
extern "C" {
#endif

// clang-format off
#define WARPSAN_DECLARE(name, ...) cusolverStatus_t name(__VA_ARGS__);
WARPSAN_SOLVER_PREVIEW(WARPSAN_DECLARE)
#undef WARPSAN_DECLARE
// clang-format on

#ifdef __cplusplus
}
#endif

#endif
