/* The runtime as kernels call it: dynamic parallelism.
 *
 * Each function is one with the host's, and has a body only while the device's side is compiled. Overloads
 * would make `&cudaFree` ambiguous. A result goes through a local variable, so that its store is checked.
 */
#ifndef __CUDA_DEVICE_RUNTIME_API_H__
#define __CUDA_DEVICE_RUNTIME_API_H__

#include "cuda_runtime_api.h"

#define cudaStreamTailLaunch ((cudaStream_t)3)
#define cudaStreamFireAndForget ((cudaStream_t)4)

#if defined(__CUDA__)

#include "device_functions.h"
#include "warpsan/primitives.h"

template <warpsan::RuntimeCall which, class... Arguments>
WARPSAN_DEVICE cudaError_t __warpsan_tell(void* result, Arguments... arguments) {
  const unsigned long long words[] = {(unsigned long long)arguments..., 0};
  return (cudaError_t)__warpsan_runtime(which, words, result);
}

template <warpsan::RuntimeCall which, class Result, class... Arguments>
WARPSAN_DEVICE cudaError_t __warpsan_ask(Result* result, Arguments... arguments) {
  Result answer;
  const cudaError_t error = __warpsan_tell<which>(&answer, arguments...);
  if (error == cudaSuccess) *result = answer;
  return error;
}

#define WARPSAN_TELL(which, ...) __warpsan_tell<warpsan::RuntimeCall::which>(0, ##__VA_ARGS__)
#define WARPSAN_ASK(which, ...) __warpsan_ask<warpsan::RuntimeCall::which>(__VA_ARGS__)

/* Clang turns <<<...>>> into these two. The compiler makes the buffer a local variable of the caller. */
extern "C" __device__ void* cudaGetParameterBuffer(size_t alignment, size_t size);
static WARPSAN_DEVICE cudaError_t cudaLaunchDevice(void* kernel, void* parameters, dim3 grid, dim3 block,
                                                   unsigned shared_bytes, cudaStream_t stream) {
  return WARPSAN_TELL(launch, stream, kernel, parameters, &grid, &block, shared_bytes);
}

static WARPSAN_DEVICE void cudaGraphSetConditional(cudaGraphConditionalHandle handle, unsigned value) {
  __warpsan_atomic((unsigned*)handle, value, 0, warpsan::AtomicOp::store, warpsan::AtomicType::u32,
                   warpsan::Order::relaxed, warpsan::Scope::device);
}

/* Older CUB calls this. */
static WARPSAN_DEVICE cudaError_t __cudaDeviceSynchronizeDeprecationAvoidance() {
  return WARPSAN_TELL(synchronize);
}

#if defined(__CUDA_ARCH__)

#define WARPSAN_CALL WARPSAN_HOST_DEVICE cudaError_t

WARPSAN_CALL cudaGetLastError(void) { return WARPSAN_TELL(get_last_error); }
WARPSAN_CALL cudaPeekAtLastError(void) { return WARPSAN_TELL(peek_at_last_error); }
WARPSAN_HOST_DEVICE const char* cudaGetErrorName(cudaError_t error) {
  const char* text = 0;
  WARPSAN_ASK(error_name, &text, error);
  return text;
}
WARPSAN_HOST_DEVICE const char* cudaGetErrorString(cudaError_t error) {
  const char* text = 0;
  WARPSAN_ASK(error_string, &text, error);
  return text;
}
WARPSAN_CALL cudaRuntimeGetVersion(int* version) {
  *version = CUDART_VERSION;
  return cudaSuccess;
}

WARPSAN_CALL cudaGetDevice(int* device) { return WARPSAN_ASK(device, device); }
WARPSAN_CALL cudaGetDeviceCount(int* count) { return WARPSAN_ASK(device_count, count); }
WARPSAN_CALL cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) {
  return WARPSAN_ASK(device_attribute, value, attribute, device);
}
WARPSAN_CALL cudaDeviceGetLimit(size_t* value, cudaLimit limit) {
  return WARPSAN_ASK(device_limit, value, limit);
}
WARPSAN_CALL cudaDeviceGetCacheConfig(cudaFuncCache* preference) {
  return WARPSAN_ASK(cache_config, preference);
}
WARPSAN_CALL cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* function) {
  return WARPSAN_ASK(kernel_attributes, attributes, function);
}
WARPSAN_CALL cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks, const void* function,
                                                                    int block_size, size_t shared_bytes,
                                                                    unsigned flags) {
  return WARPSAN_ASK(occupancy, blocks, function, block_size, shared_bytes, flags);
}
WARPSAN_CALL cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* function, int block_size,
                                                           size_t shared_bytes) {
  return WARPSAN_ASK(occupancy, blocks, function, block_size, shared_bytes, 0);
}

/* CUDA 12 removed it from device code. It waits for what the block has launched. */
WARPSAN_CALL cudaDeviceSynchronize(void) { return WARPSAN_TELL(synchronize); }

WARPSAN_CALL cudaMalloc(void** pointer, size_t size) {
  if (size == 0) return WARPSAN_TELL(set_last_error, cudaErrorInvalidValue);
  void* memory = malloc(size);
  if (memory == 0) return WARPSAN_TELL(set_last_error, cudaErrorMemoryAllocation);
  *pointer = memory;
  return cudaSuccess;
}
WARPSAN_CALL cudaFree(void* pointer) {
  free(pointer);
  return cudaSuccess;
}

WARPSAN_CALL cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
  return WARPSAN_ASK(create_stream, stream, flags);
}
WARPSAN_CALL cudaStreamDestroy(cudaStream_t stream) { return WARPSAN_TELL(destroy_stream, stream); }
WARPSAN_CALL cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned) {
  return WARPSAN_TELL(wait_for_event, stream, event);
}
WARPSAN_CALL cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
  return WARPSAN_ASK(create_event, event, flags);
}
WARPSAN_CALL cudaEventDestroy(cudaEvent_t event) { return WARPSAN_TELL(destroy_event, event); }
WARPSAN_CALL cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  return WARPSAN_TELL(record_event, stream, event);
}
WARPSAN_CALL cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned) {
  return WARPSAN_TELL(record_event, stream, event);
}

WARPSAN_CALL cudaMemcpy3DAsync(const cudaMemcpy3DParms* copy, cudaStream_t stream) {
  cudaMemcpy3DParms own = *copy;
  if (own.kind == cudaMemcpyDefault) own.kind = cudaMemcpyDeviceToDevice;
  return WARPSAN_TELL(copy, stream, &own);
}
WARPSAN_CALL cudaMemcpy2DAsync(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width,
                               size_t height, cudaMemcpyKind kind, cudaStream_t stream) {
  cudaMemcpy3DParms copy = {};
  copy.dstPtr = cudaPitchedPtr{to, to_pitch, width, height};
  copy.srcPtr = cudaPitchedPtr{(void*)from, from_pitch, width, height};
  copy.extent = cudaExtent{width, height, 1};
  copy.kind = kind;
  return cudaMemcpy3DAsync(&copy, stream);
}
WARPSAN_CALL cudaMemcpyAsync(void* to, const void* from, size_t size, cudaMemcpyKind kind,
                             cudaStream_t stream) {
  return cudaMemcpy2DAsync(to, size, from, size, size, 1, kind, stream);
}
WARPSAN_CALL cudaMemset3DAsync(cudaPitchedPtr to, int value, cudaExtent extent, cudaStream_t stream) {
  return WARPSAN_TELL(fill, stream, &to, &extent, value);
}
WARPSAN_CALL cudaMemset2DAsync(void* to, size_t pitch, int value, size_t width, size_t height,
                               cudaStream_t stream) {
  return cudaMemset3DAsync(cudaPitchedPtr{to, pitch, width, height}, value, cudaExtent{width, height, 1},
                           stream);
}
WARPSAN_CALL cudaMemsetAsync(void* to, int value, size_t size, cudaStream_t stream) {
  return cudaMemset2DAsync(to, size, value, size, 1, stream);
}

#undef WARPSAN_CALL

#endif

#undef WARPSAN_ASK
#undef WARPSAN_TELL

#endif

#endif
