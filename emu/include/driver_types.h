// The types and constants of the CUDA runtime API, for C and C++.
//
// Invariant: every value, size and offset is that of CUDA 13. What CUDA 13 removed is kept in places that it
// leaves reserved.
#ifndef __DRIVER_TYPES_H__
#define __DRIVER_TYPES_H__

#include <limits.h>
#include <stddef.h>

#include "host_defines.h"
#include "vector_types.h"

#ifndef CUDART_CB
#define CUDART_CB
#endif

enum cudaError {
#define WARPSAN_ERROR(name, value) name = value,
#include "warpsan/error_codes.inc"
#undef WARPSAN_ERROR
};
typedef enum cudaError cudaError_t;

typedef struct CUstream_st* cudaStream_t;
typedef struct CUevent_st* cudaEvent_t;
typedef struct CUfunc_st* cudaFunction_t;
typedef struct CUkern_st* cudaKernel_t;

#define cudaStreamLegacy ((cudaStream_t)1)
#define cudaStreamPerThread ((cudaStream_t)2)

#define cudaStreamDefault 0
#define cudaStreamNonBlocking 1

#define cudaEventDefault 0
#define cudaEventBlockingSync 1
#define cudaEventDisableTiming 2
#define cudaEventInterprocess 4
#define cudaEventRecordDefault 0
#define cudaEventRecordExternal 1
#define cudaEventWaitDefault 0
#define cudaEventWaitExternal 1

typedef void (*cudaHostFn_t)(void* user_data);
typedef void (*cudaStreamCallback_t)(cudaStream_t stream, cudaError_t status, void* user_data);

#include "warpsan/types_device.h"
#include "warpsan/types_graph.h"
#include "warpsan/types_launch.h"
#include "warpsan/types_memory.h"
#include "warpsan/types_modules.h"

#endif
