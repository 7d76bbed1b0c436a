// Allocation, and questions about pointers.
#include <algorithm>

#include "runtime/context/context.h"

using namespace warpsan;
using namespace warpsan::runtime;

namespace {

Allocation& locate_host(const void* pointer) {
  Allocation* allocation = find_usable(pointer);
  require(allocation && allocation->host_visible(), "the pointer is not in pinned or registered memory");
  return *allocation;
}

void require_location(const cudaMemLocation& location) {
  require(location.type >= cudaMemLocationTypeDevice && location.type <= cudaMemLocationTypeHostNumaCurrent,
          "the location has no valid type");
  if (location.type == cudaMemLocationTypeDevice) device_at(location.id);
}

}  // namespace

cudaError_t cudaMalloc(void** pointer, size_t size) {
  return device_call([&] { allocate_into(pointer, size, MemoryKind::device); });
}

cudaError_t cudaMallocManaged(void** pointer, size_t size, unsigned flags) {
  return device_call([&] {
    require(flags == cudaMemAttachGlobal || flags == cudaMemAttachHost,
            "the flags must be cudaMemAttachGlobal or cudaMemAttachHost");
    allocate_into(pointer, size, MemoryKind::managed);
  });
}

cudaError_t cudaMallocPitch(void** pointer, size_t* pitch, size_t width, size_t height) {
  return device_call([&] {
    std::size_t& result = deref(pitch);
    result = allocate_pitched(pointer, {width, height, 1});
  });
}

cudaError_t cudaMalloc3D(cudaPitchedPtr* pointer, cudaExtent extent) {
  return device_call([&] {
    deref(pointer) = {nullptr, 0, extent.width, extent.height};
    pointer->pitch = allocate_pitched(&pointer->ptr, extent);
  });
}

cudaError_t cudaMallocHost(void** pointer, size_t size) {
  return device_call([&] { allocate_into(pointer, size, MemoryKind::pinned); });
}

cudaError_t cudaHostAlloc(void** pointer, size_t size, unsigned flags) {
  return device_call([&] {
    require_flags(flags, cudaHostAllocPortable | cudaHostAllocMapped | cudaHostAllocWriteCombined);
    allocate_into(pointer, size, MemoryKind::pinned, flags);
  });
}

cudaError_t cudaFree(void* pointer) {
  return device_call([&] { free_device_memory(pointer); });
}

cudaError_t cudaFreeHost(void* pointer) {
  return device_call([&] { free_pinned_memory(pointer); });
}

cudaError_t cudaHostRegister(void* pointer, size_t size, unsigned flags) {
  return device_call([&] { register_host_memory(pointer, size, flags); });
}

cudaError_t cudaHostUnregister(void* pointer) {
  return device_call([&] { unregister_host_memory(pointer); });
}

cudaError_t cudaHostGetDevicePointer(void** device_pointer, void* host_pointer, unsigned flags) {
  return call([&] {
    require_flags(flags, 0);
    locate_host(host_pointer);
    deref(device_pointer) = host_pointer;
  });
}

cudaError_t cudaHostGetFlags(unsigned* flags, void* pointer) {
  return call([&] { deref(flags) = notes_on(locate_host(pointer)).host_flags | cudaHostAllocMapped; });
}

cudaError_t cudaMemGetInfo(size_t* free_bytes, size_t* total_bytes) {
  return device_call([&] {
    const std::size_t total = device_memory_bytes();
    const std::size_t used = arena().total_bytes() - arena().free_bytes();
    if (total_bytes) *total_bytes = total;
    if (free_bytes) *free_bytes = total - std::min(total, used);
  });
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* pointer) {
  return call([&] {
    deref(attributes) = {
        cudaMemoryTypeUnregistered, cudaInvalidDeviceId, nullptr, const_cast<void*>(pointer), {}};
    const Allocation* allocation = find_usable(pointer);
    if (!allocation) return;
    attributes->type = allocation->kind == MemoryKind::managed ? cudaMemoryTypeManaged
                       : allocation->host_visible()            ? cudaMemoryTypeHost
                                                               : cudaMemoryTypeDevice;
    attributes->device = allocation->device;
    attributes->devicePointer = attributes->hostPointer;
    if (!allocation->host_visible()) attributes->hostPointer = nullptr;
  });
}

cudaError_t cudaGetSymbolAddress(void** pointer, const void* symbol) {
  return call([&] { deref(pointer) = locate_symbol(symbol).data; });
}

cudaError_t cudaGetSymbolSize(size_t* size, const void* symbol) {
  return call([&] { deref(size) = locate_symbol(symbol).size; });
}

cudaError_t cudaMemPrefetchAsync(const void* pointer, size_t size, cudaMemLocation location, unsigned flags,
                                 cudaStream_t stream) {
  return device_call([&] {
    require_flags(flags, 0);
    require_location(location);
    require_managed(pointer, size);
    enqueue_hint(stream);
  });
}

// Advice only says where pages should live, and all memory lives in one place here.
cudaError_t cudaMemAdvise(const void* pointer, size_t size, cudaMemoryAdvise advice,
                          cudaMemLocation location) {
  return device_call([&] {
    require(advice >= cudaMemAdviseSetReadMostly && advice <= cudaMemAdviseUnsetAccessedBy,
            "{} is not a cudaMemoryAdvise", static_cast<int>(advice));
    if (advice == cudaMemAdviseSetPreferredLocation || advice >= cudaMemAdviseSetAccessedBy)
      require_location(location);
    require_managed(pointer, size);
  });
}

cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, void* pointer, size_t size, unsigned flags) {
  return device_call([&] {
    require(flags == cudaMemAttachGlobal || flags == cudaMemAttachHost || flags == cudaMemAttachSingle,
            "the flags must be one of the cudaMemAttach values");
    require_managed(pointer, size);
    const Allocation* allocation = find_usable(pointer);
    require(allocation && allocation->data == pointer && (size == 0 || size == allocation->size),
            "only a whole allocation can be attached");
    require(flags != cudaMemAttachSingle || stream_of(stream)->queue.name().type != StreamName::Type::legacy,
            "memory cannot be attached to the legacy default stream alone");
    enqueue_hint(stream);
  });
}
