// The CUDA driver API, for C and C++.
//
// Invariant: every value, size and offset is that of CUDA 13, and libwarpsan_runtime defines every function.
// Each does its work or gives an `unsupported` finding.
#ifndef __cuda_cuda_h__
#define __cuda_cuda_h__

#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#define CUDA_VERSION 13000
#define CUDAAPI
#define CUDA_CB

// Each of these uses those before it.
// clang-format off
#include "warpsan/driver/handles.h"
#include "warpsan/driver/devices.h"
#include "warpsan/driver/arrays.h"
#include "warpsan/driver/memory.h"
#include "warpsan/driver/streams.h"
#include "warpsan/driver/launch.h"
#include "warpsan/driver/modules.h"
#include "warpsan/driver/interop.h"
#include "warpsan/driver/graphs.h"
#include "warpsan/driver/tensor_maps.h"
// clang-format on

#ifdef __cplusplus
extern "C" {
#endif

#define WARPSAN_CALL(name, suffix, since, parameters) CUresult name##suffix parameters;
#define WARPSAN_OTHER_CALL(name, suffix, since, parameters) CUresult name##suffix parameters;
#include "warpsan/driver/calls.inc"
#include "warpsan/driver/tensor_maps.inc"
#undef WARPSAN_OTHER_CALL
#undef WARPSAN_CALL

#ifdef __cplusplus
}
#endif

#include "warpsan/default_stream.h"

// The library itself defines the older versions too, under the plain names.
#ifndef WARPSAN_DEFINES_DRIVER_API
#include "warpsan/driver/names.h"
#endif

#endif
