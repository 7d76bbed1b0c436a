/* NVTX's names for the runtime's devices, streams and events. */
#pragma once

#include "../driver_types.h"
#include "nvToolsExt.h"

WARPSAN_NVTX_NAME(nvtxNameCudaDevice, int)
WARPSAN_NVTX_NAME(nvtxNameCudaStream, cudaStream_t)
WARPSAN_NVTX_NAME(nvtxNameCudaEvent, cudaEvent_t)

#define nvtxNameCudaDevice nvtxNameCudaDeviceA
#define nvtxNameCudaStream nvtxNameCudaStreamA
#define nvtxNameCudaEvent nvtxNameCudaEventA
