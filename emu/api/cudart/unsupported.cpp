// The functions that cuda_runtime_api.h declares and warpsan does not model.
#include "runtime/context/call.h"

#define WARPSAN_UNSUPPORTED(name, ...)                                      \
  cudaError_t name(__VA_ARGS__) {                                           \
    return warpsan::runtime::call([] { warpsan::runtime::unsupported(); }); \
  }

// clang-format off
WARPSAN_UNSUPPORTED(cudaMemRangeGetAttribute, void*, size_t, cudaMemRangeAttribute, const void*, size_t)
WARPSAN_UNSUPPORTED(cudaIpcGetMemHandle, cudaIpcMemHandle_t*, void*)
WARPSAN_UNSUPPORTED(cudaIpcOpenMemHandle, void**, cudaIpcMemHandle_t, unsigned)
WARPSAN_UNSUPPORTED(cudaIpcCloseMemHandle, void*)
WARPSAN_UNSUPPORTED(cudaIpcGetEventHandle, cudaIpcEventHandle_t*, cudaEvent_t)
WARPSAN_UNSUPPORTED(cudaIpcOpenEventHandle, cudaEvent_t*, cudaIpcEventHandle_t)
WARPSAN_UNSUPPORTED(cudaMallocMipmappedArray, cudaMipmappedArray_t*, const cudaChannelFormatDesc*, cudaExtent,
                    unsigned, unsigned)
WARPSAN_UNSUPPORTED(cudaGetMipmappedArrayLevel, cudaArray_t*, cudaMipmappedArray_const_t, unsigned)
WARPSAN_UNSUPPORTED(cudaFreeMipmappedArray, cudaMipmappedArray_t)
// clang-format on
