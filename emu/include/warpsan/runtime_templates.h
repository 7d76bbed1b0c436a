// The C++ overloads of the runtime API: typed pointers, kernels and symbols, and older signatures.
//
// Invariant: each is inlined into its caller and only forwards to cuda_runtime_api.h, so that a finding names
// the user's line.
#pragma once

#include <utility>  // Programs count on it: the header that nvcc includes has it.

#include "../channel_descriptor.h"
#include "../cuda_runtime_api.h"

#ifdef __cplusplus

#define WARPSAN_FORWARD static inline __attribute__((always_inline)) cudaError_t

// Typed pointers.

template <class T>
__host__ __device__ WARPSAN_FORWARD cudaMalloc(T** pointer, size_t size) {
  return ::cudaMalloc((void**)pointer, size);
}

template <class T>
WARPSAN_FORWARD cudaMallocManaged(T** pointer, size_t size, unsigned flags = cudaMemAttachGlobal) {
  return ::cudaMallocManaged((void**)pointer, size, flags);
}

template <class T>
WARPSAN_FORWARD cudaMallocPitch(T** pointer, size_t* pitch, size_t width, size_t height) {
  return ::cudaMallocPitch((void**)pointer, pitch, width, height);
}

template <class T>
WARPSAN_FORWARD cudaHostAlloc(T** pointer, size_t size, unsigned flags) {
  return ::cudaHostAlloc((void**)pointer, size, flags);
}

template <class T>
WARPSAN_FORWARD cudaMallocHost(T** pointer, size_t size, unsigned flags = 0) {
  return flags == 0 ? ::cudaMallocHost((void**)pointer, size) : ::cudaHostAlloc((void**)pointer, size, flags);
}

template <class T>
WARPSAN_FORWARD cudaHostGetDevicePointer(T** device_pointer, void* host_pointer, unsigned flags) {
  return ::cudaHostGetDevicePointer((void**)device_pointer, host_pointer, flags);
}

template <class T>
WARPSAN_FORWARD cudaMallocAsync(T** pointer, size_t size, cudaStream_t stream) {
  return ::cudaMallocAsync((void**)pointer, size, stream);
}

template <class T>
WARPSAN_FORWARD cudaMallocAsync(T** pointer, size_t size, cudaMemPool_t pool, cudaStream_t stream) {
  return ::cudaMallocFromPoolAsync((void**)pointer, size, pool, stream);
}

template <class T>
WARPSAN_FORWARD cudaMallocFromPoolAsync(T** pointer, size_t size, cudaMemPool_t pool, cudaStream_t stream) {
  return ::cudaMallocFromPoolAsync((void**)pointer, size, pool, stream);
}

template <class T>
WARPSAN_FORWARD cudaStreamAttachMemAsync(cudaStream_t stream, T* pointer, size_t size = 0,
                                         unsigned flags = cudaMemAttachSingle) {
  return ::cudaStreamAttachMemAsync(stream, (void*)pointer, size, flags);
}

template <class T>
WARPSAN_FORWARD cudaLibraryGetGlobal(T** pointer, size_t* size, cudaLibrary_t library, const char* name) {
  return ::cudaLibraryGetGlobal((void**)pointer, size, library, name);
}

template <class T>
WARPSAN_FORWARD cudaLibraryGetManaged(T** pointer, size_t* size, cudaLibrary_t library, const char* name) {
  return ::cudaLibraryGetManaged((void**)pointer, size, library, name);
}

template <class T>
WARPSAN_FORWARD cudaLibraryGetUnifiedFunction(T** function, cudaLibrary_t library, const char* name) {
  return ::cudaLibraryGetUnifiedFunction((void**)function, library, name);
}

template <class T>
WARPSAN_FORWARD cudaUserObjectCreate(cudaUserObject_t* object, T* owned, unsigned references,
                                     unsigned flags) {
  return ::cudaUserObjectCreate(
      object, owned, [](void* erased) { delete static_cast<T*>(erased); }, references, flags);
}

// Batches. The shorter forms have one setting for all entries.

template <class T, class U>
WARPSAN_FORWARD cudaMemcpyBatchAsync(T* const* to, U* const* from, const size_t* sizes, size_t count,
                                     cudaMemcpyAttributes* settings, size_t* starts, size_t setting_count,
                                     cudaStream_t stream) {
  return ::cudaMemcpyBatchAsync((void* const*)to, (const void* const*)from, sizes, count, settings, starts,
                                setting_count, stream);
}

template <class T, class U>
WARPSAN_FORWARD cudaMemcpyBatchAsync(T* const* to, U* const* from, const size_t* sizes, size_t count,
                                     cudaMemcpyAttributes setting, cudaStream_t stream) {
  size_t start = 0;
  return cudaMemcpyBatchAsync(to, from, sizes, count, &setting, &start, 1, stream);
}

template <class T>
WARPSAN_FORWARD cudaMemPrefetchBatchAsync(T** pointers, size_t* sizes, size_t count, cudaMemLocation* places,
                                          size_t* starts, size_t place_count, unsigned long long flags,
                                          cudaStream_t stream) {
  return ::cudaMemPrefetchBatchAsync((void**)pointers, sizes, count, places, starts, place_count, flags,
                                     stream);
}

template <class T>
WARPSAN_FORWARD cudaMemPrefetchBatchAsync(T** pointers, size_t* sizes, size_t count, cudaMemLocation place,
                                          unsigned long long flags, cudaStream_t stream) {
  size_t start = 0;
  return cudaMemPrefetchBatchAsync(pointers, sizes, count, &place, &start, 1, flags, stream);
}

template <class T>
WARPSAN_FORWARD cudaMemDiscardAndPrefetchBatchAsync(T** pointers, size_t* sizes, size_t count,
                                                    cudaMemLocation* places, size_t* starts,
                                                    size_t place_count, unsigned long long flags,
                                                    cudaStream_t stream) {
  return ::cudaMemDiscardAndPrefetchBatchAsync((void**)pointers, sizes, count, places, starts, place_count,
                                               flags, stream);
}

template <class T>
WARPSAN_FORWARD cudaMemDiscardAndPrefetchBatchAsync(T** pointers, size_t* sizes, size_t count,
                                                    cudaMemLocation place, unsigned long long flags,
                                                    cudaStream_t stream) {
  size_t start = 0;
  return cudaMemDiscardAndPrefetchBatchAsync(pointers, sizes, count, &place, &start, 1, flags, stream);
}

// Symbols.

template <class T>
WARPSAN_FORWARD cudaMemcpyToSymbol(const T& symbol, const void* from, size_t size, size_t offset = 0,
                                   cudaMemcpyKind kind = cudaMemcpyHostToDevice) {
  return ::cudaMemcpyToSymbol((const void*)&symbol, from, size, offset, kind);
}

template <class T>
WARPSAN_FORWARD cudaMemcpyToSymbolAsync(const T& symbol, const void* from, size_t size, size_t offset = 0,
                                        cudaMemcpyKind kind = cudaMemcpyHostToDevice,
                                        cudaStream_t stream = 0) {
  return ::cudaMemcpyToSymbolAsync((const void*)&symbol, from, size, offset, kind, stream);
}

template <class T>
WARPSAN_FORWARD cudaMemcpyFromSymbol(void* to, const T& symbol, size_t size, size_t offset = 0,
                                     cudaMemcpyKind kind = cudaMemcpyDeviceToHost) {
  return ::cudaMemcpyFromSymbol(to, (const void*)&symbol, size, offset, kind);
}

template <class T>
WARPSAN_FORWARD cudaMemcpyFromSymbolAsync(void* to, const T& symbol, size_t size, size_t offset = 0,
                                          cudaMemcpyKind kind = cudaMemcpyDeviceToHost,
                                          cudaStream_t stream = 0) {
  return ::cudaMemcpyFromSymbolAsync(to, (const void*)&symbol, size, offset, kind, stream);
}

template <class T>
WARPSAN_FORWARD cudaGetSymbolAddress(void** pointer, const T& symbol) {
  return ::cudaGetSymbolAddress(pointer, (const void*)&symbol);
}

template <class T>
WARPSAN_FORWARD cudaGetSymbolSize(size_t* size, const T& symbol) {
  return ::cudaGetSymbolSize(size, (const void*)&symbol);
}

template <class T>
WARPSAN_FORWARD cudaGraphAddMemcpyNodeToSymbol(cudaGraphNode_t* node, cudaGraph_t graph,
                                               const cudaGraphNode_t* after, size_t count, const T& symbol,
                                               const void* from, size_t size, size_t offset,
                                               cudaMemcpyKind kind) {
  return ::cudaGraphAddMemcpyNodeToSymbol(node, graph, after, count, (const void*)&symbol, from, size, offset,
                                          kind);
}

template <class T>
WARPSAN_FORWARD cudaGraphAddMemcpyNodeFromSymbol(cudaGraphNode_t* node, cudaGraph_t graph,
                                                 const cudaGraphNode_t* after, size_t count, void* to,
                                                 const T& symbol, size_t size, size_t offset,
                                                 cudaMemcpyKind kind) {
  return ::cudaGraphAddMemcpyNodeFromSymbol(node, graph, after, count, to, (const void*)&symbol, size, offset,
                                            kind);
}

template <class T>
WARPSAN_FORWARD cudaGraphMemcpyNodeSetParamsToSymbol(cudaGraphNode_t node, const T& symbol, const void* from,
                                                     size_t size, size_t offset, cudaMemcpyKind kind) {
  return ::cudaGraphMemcpyNodeSetParamsToSymbol(node, (const void*)&symbol, from, size, offset, kind);
}

template <class T>
WARPSAN_FORWARD cudaGraphMemcpyNodeSetParamsFromSymbol(cudaGraphNode_t node, void* to, const T& symbol,
                                                       size_t size, size_t offset, cudaMemcpyKind kind) {
  return ::cudaGraphMemcpyNodeSetParamsFromSymbol(node, to, (const void*)&symbol, size, offset, kind);
}

template <class T>
WARPSAN_FORWARD cudaGraphExecMemcpyNodeSetParamsToSymbol(cudaGraphExec_t executable, cudaGraphNode_t node,
                                                         const T& symbol, const void* from, size_t size,
                                                         size_t offset, cudaMemcpyKind kind) {
  return ::cudaGraphExecMemcpyNodeSetParamsToSymbol(executable, node, (const void*)&symbol, from, size,
                                                    offset, kind);
}

template <class T>
WARPSAN_FORWARD cudaGraphExecMemcpyNodeSetParamsFromSymbol(cudaGraphExec_t executable, cudaGraphNode_t node,
                                                           void* to, const T& symbol, size_t size,
                                                           size_t offset, cudaMemcpyKind kind) {
  return ::cudaGraphExecMemcpyNodeSetParamsFromSymbol(executable, node, to, (const void*)&symbol, size,
                                                      offset, kind);
}

// Kernels.

template <class T>
WARPSAN_FORWARD cudaLaunchKernel(T* function, dim3 grid, dim3 block, void** arguments,
                                 size_t shared_bytes = 0, cudaStream_t stream = 0) {
  return ::cudaLaunchKernel((const void*)function, grid, block, arguments, shared_bytes, stream);
}

template <class T>
WARPSAN_FORWARD cudaLaunchCooperativeKernel(T* function, dim3 grid, dim3 block, void** arguments,
                                            size_t shared_bytes = 0, cudaStream_t stream = 0) {
  return ::cudaLaunchCooperativeKernel((const void*)function, grid, block, arguments, shared_bytes, stream);
}

// Takes the arguments once they are converted to the kernel's parameter types.
template <class... Parameters>
WARPSAN_FORWARD __warpsan_launch_converted(const cudaLaunchConfig_t* config, const void* function,
                                           Parameters... values) {
  void* arguments[] = {(void*)__builtin_addressof(values)..., 0};
  return ::cudaLaunchKernelExC(config, function, arguments);
}

template <class... Parameters, class... Arguments>
WARPSAN_FORWARD cudaLaunchKernelEx(const cudaLaunchConfig_t* config, void (*function)(Parameters...),
                                   Arguments&&... arguments) {
  return __warpsan_launch_converted<Parameters...>(config, (const void*)function,
                                                   static_cast<Arguments&&>(arguments)...);
}

template <class... Arguments>
WARPSAN_FORWARD cudaLaunchKernelEx(const cudaLaunchConfig_t* config, cudaKernel_t kernel,
                                   Arguments&&... values) {
  void* arguments[] = {(void*)__builtin_addressof(values)..., 0};
  return ::cudaLaunchKernelExC(config, (const void*)kernel, arguments);
}

template <class T>
WARPSAN_FORWARD cudaGetKernel(cudaKernel_t* kernel, T* function) {
  return ::cudaGetKernel(kernel, (const void*)function);
}

template <class T>
__host__ __device__ WARPSAN_FORWARD cudaFuncGetAttributes(cudaFuncAttributes* attributes, T* function) {
  return ::cudaFuncGetAttributes(attributes, (const void*)function);
}

template <class T>
WARPSAN_FORWARD cudaFuncGetName(const char** name, T* function) {
  return ::cudaFuncGetName(name, (const void*)function);
}

template <class T>
WARPSAN_FORWARD cudaFuncSetAttribute(T* function, cudaFuncAttribute attribute, int value) {
  return ::cudaFuncSetAttribute((const void*)function, attribute, value);
}

template <class T>
WARPSAN_FORWARD cudaFuncSetCacheConfig(T* function, cudaFuncCache preference) {
  return ::cudaFuncSetCacheConfig((const void*)function, preference);
}

template <class T>
WARPSAN_FORWARD cudaFuncSetSharedMemConfig(T* function, cudaSharedMemConfig banks) {
  return ::cudaFuncSetSharedMemConfig((const void*)function, banks);
}

// Occupancy.

template <class T>
__host__ __device__ WARPSAN_FORWARD cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, T function,
                                                                                  int block_size,
                                                                                  size_t shared_bytes) {
  return ::cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, (const void*)function, block_size,
                                                         shared_bytes);
}

template <class T>
__host__ __device__ WARPSAN_FORWARD cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
    int* blocks, T function, int block_size, size_t shared_bytes, unsigned flags) {
  return ::cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, (const void*)function, block_size,
                                                                  shared_bytes, flags);
}

template <class T>
WARPSAN_FORWARD cudaOccupancyAvailableDynamicSMemPerBlock(size_t* shared_bytes, T* function, int blocks,
                                                          int block_size) {
  return ::cudaOccupancyAvailableDynamicSMemPerBlock(shared_bytes, (const void*)function, blocks, block_size);
}

template <class T>
WARPSAN_FORWARD cudaOccupancyMaxActiveClusters(int* result, T* function, const cudaLaunchConfig_t* config) {
  return ::cudaOccupancyMaxActiveClusters(result, (const void*)function, config);
}

template <class T>
WARPSAN_FORWARD cudaOccupancyMaxPotentialClusterSize(int* result, T* function,
                                                     const cudaLaunchConfig_t* config) {
  return ::cudaOccupancyMaxPotentialClusterSize(result, (const void*)function, config);
}

// The largest block that keeps the most threads resident, and a grid that fills the device with it.
template <class SharedBytesOfBlockSize, class T>
WARPSAN_FORWARD cudaOccupancyMaxPotentialBlockSizeVariableSMemWithFlags(int* grid_size, int* block_size,
                                                                        T function,
                                                                        SharedBytesOfBlockSize shared_bytes,
                                                                        int size_limit = 0,
                                                                        unsigned flags = 0) {
  if (!grid_size || !block_size) return cudaErrorInvalidValue;
  cudaFuncAttributes kernel;
  int device = 0, multiprocessors = 0;
  cudaError_t status = ::cudaFuncGetAttributes(&kernel, (const void*)function);
  if (status == cudaSuccess) status = ::cudaGetDevice(&device);
  if (status == cudaSuccess)
    status = ::cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, device);
  if (status != cudaSuccess) return status;

  if (size_limit <= 0 || size_limit > kernel.maxThreadsPerBlock) size_limit = kernel.maxThreadsPerBlock;
  int most_threads = 0;
  *grid_size = *block_size = 0;
  for (int size = size_limit; size > 0; size = (size - 1) / 32 * 32) {
    int blocks = 0;
    status = ::cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(&blocks, (const void*)function, size,
                                                                      shared_bytes(size), flags);
    if (status != cudaSuccess) return status;
    if (blocks * size <= most_threads) continue;
    most_threads = blocks * size;
    *grid_size = blocks * multiprocessors;
    *block_size = size;
  }
  return cudaSuccess;
}

template <class SharedBytesOfBlockSize, class T>
WARPSAN_FORWARD cudaOccupancyMaxPotentialBlockSizeVariableSMem(int* grid_size, int* block_size, T function,
                                                               SharedBytesOfBlockSize shared_bytes,
                                                               int size_limit = 0) {
  return cudaOccupancyMaxPotentialBlockSizeVariableSMemWithFlags(grid_size, block_size, function,
                                                                 shared_bytes, size_limit);
}

template <class T>
WARPSAN_FORWARD cudaOccupancyMaxPotentialBlockSizeWithFlags(int* grid_size, int* block_size, T function,
                                                            size_t shared_bytes = 0, int size_limit = 0,
                                                            unsigned flags = 0) {
  return cudaOccupancyMaxPotentialBlockSizeVariableSMemWithFlags(
      grid_size, block_size, function, [=](int) { return shared_bytes; }, size_limit, flags);
}

template <class T>
WARPSAN_FORWARD cudaOccupancyMaxPotentialBlockSize(int* grid_size, int* block_size, T function,
                                                   size_t shared_bytes = 0, int size_limit = 0) {
  return cudaOccupancyMaxPotentialBlockSizeWithFlags(grid_size, block_size, function, shared_bytes,
                                                     size_limit);
}

// Other signatures, most of them from before CUDA 13.

WARPSAN_FORWARD cudaEventCreate(cudaEvent_t* event, unsigned flags) {
  return ::cudaEventCreateWithFlags(event, flags);
}

static inline cudaMemLocation __warpsan_location_of(int device) {
  const cudaMemLocation location = {
      device == cudaCpuDeviceId ? cudaMemLocationTypeHost : cudaMemLocationTypeDevice, device};
  return location;
}

WARPSAN_FORWARD cudaMemPrefetchAsync(const void* pointer, size_t size, int device, cudaStream_t stream = 0) {
  return ::cudaMemPrefetchAsync(pointer, size, __warpsan_location_of(device), 0, stream);
}

WARPSAN_FORWARD cudaMemAdvise(const void* pointer, size_t size, cudaMemoryAdvise advice, int device) {
  return ::cudaMemAdvise(pointer, size, advice, __warpsan_location_of(device));
}

WARPSAN_FORWARD cudaGraphInstantiate(cudaGraphExec_t* executable, cudaGraph_t graph,
                                     cudaGraphNode_t* failed_node, char* log, size_t log_size) {
  if (failed_node) *failed_node = 0;
  if (log && log_size > 0) *log = 0;
  return ::cudaGraphInstantiate(executable, graph, 0);
}

WARPSAN_FORWARD cudaGraphExecUpdate(cudaGraphExec_t executable, cudaGraph_t graph,
                                    cudaGraphNode_t* failed_node, cudaGraphExecUpdateResult* result) {
  cudaGraphExecUpdateResultInfo outcome = {cudaGraphExecUpdateError, 0, 0};
  const cudaError_t status = ::cudaGraphExecUpdate(executable, graph, &outcome);
  if (failed_node) *failed_node = outcome.errorNode;
  if (result) *result = outcome.result;
  return status;
}

WARPSAN_FORWARD cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t* from,
                                         const cudaGraphNode_t* to, size_t count) {
  return ::cudaGraphAddDependencies(graph, from, to, 0, count);
}

WARPSAN_FORWARD cudaGraphRemoveDependencies(cudaGraph_t graph, const cudaGraphNode_t* from,
                                            const cudaGraphNode_t* to, size_t count) {
  return ::cudaGraphRemoveDependencies(graph, from, to, 0, count);
}

WARPSAN_FORWARD cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t* from, cudaGraphNode_t* to,
                                  size_t* count) {
  return ::cudaGraphGetEdges(graph, from, to, 0, count);
}

WARPSAN_FORWARD cudaGraphNodeGetDependencies(cudaGraphNode_t node, cudaGraphNode_t* nodes, size_t* count) {
  return ::cudaGraphNodeGetDependencies(node, nodes, 0, count);
}

WARPSAN_FORWARD cudaGraphNodeGetDependentNodes(cudaGraphNode_t node, cudaGraphNode_t* nodes, size_t* count) {
  return ::cudaGraphNodeGetDependentNodes(node, nodes, 0, count);
}

// These two are templates so that CUDA 13's form wins where a null fits both.
template <class = void>
WARPSAN_FORWARD cudaStreamGetCaptureInfo(cudaStream_t stream, cudaStreamCaptureStatus* status,
                                         unsigned long long* id, cudaGraph_t* graph,
                                         const cudaGraphNode_t** after, size_t* count) {
  return ::cudaStreamGetCaptureInfo(stream, status, id, graph, after, 0, count);
}

template <class = void>
WARPSAN_FORWARD cudaStreamUpdateCaptureDependencies(cudaStream_t stream, cudaGraphNode_t* after, size_t count,
                                                    unsigned flags = 0) {
  return ::cudaStreamUpdateCaptureDependencies(stream, after, 0, count, flags);
}

WARPSAN_FORWARD cudaGraphAddNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                                 size_t count, cudaGraphNodeParams* parameters) {
  return ::cudaGraphAddNode(node, graph, after, 0, count, parameters);
}

#undef WARPSAN_FORWARD

#endif
