/* The runtime calls that exist only on the device. Thrust and CUB name them even where nothing calls them. */
#ifndef __CUDA_DEVICE_RUNTIME_API_H__
#define __CUDA_DEVICE_RUNTIME_API_H__

#include "driver_types.h"

#if defined(__CUDA__)

#include "warpsan/primitives.h"

static WARPSAN_DEVICE void* cudaGetParameterBuffer(size_t, size_t) {
  __warpsan_unsupported("a launch from device code");
}
static WARPSAN_DEVICE cudaError_t cudaLaunchDevice(void*, void*, dim3, dim3, unsigned, cudaStream_t) {
  __warpsan_unsupported("a launch from device code");
}
static WARPSAN_DEVICE cudaError_t __cudaDeviceSynchronizeDeprecationAvoidance() {
  __warpsan_unsupported("cudaDeviceSynchronize in device code");
}

#endif

#endif
