// Stream-ordered allocation, and the attributes of pools.
#include "runtime/context/context.h"

using namespace warpsan;
using namespace warpsan::runtime;

namespace {

std::uint64_t& attribute_of(cudaMemPool_t pool, cudaMemPoolAttr attribute, const void* value) {
  require(value != nullptr, "the pointer to the value is null");
  require(attribute >= cudaMemPoolReuseFollowEventDependencies && attribute <= cudaMemPoolAttrUsedMemHigh,
          "{} is not a cudaMemPoolAttr", static_cast<int>(attribute));
  return context().pools[pool]->attributes[attribute];
}

std::uint64_t& graph_counter(int device, cudaGraphMemAttributeType attribute) {
  constexpr std::array counters{cudaMemPoolAttrUsedMemCurrent, cudaMemPoolAttrUsedMemHigh,
                                cudaMemPoolAttrReservedMemCurrent, cudaMemPoolAttrReservedMemHigh};
  require_enumerator(attribute, cudaGraphMemAttrReservedMemHigh, "cudaGraphMemAttributeType");
  return pools_of(device).for_graphs->attributes[counters[attribute]];
}

int device_with_pools(const cudaMemLocation* location, cudaMemAllocationType type) {
  if (type == cudaMemAllocationTypeManaged) unsupported("a pool of managed memory");
  require(type == cudaMemAllocationTypePinned, "the type must be cudaMemAllocationTypePinned");
  return device_of(deref(location, "the location"));
}

void set_current_pool(int device, cudaMemPool_t pool) {
  DevicePools& own = pools_of(device);
  require(context().pools[pool]->device == device, "the pool belongs to another device");
  own.current = pool;
}

bool is_switch(cudaMemPoolAttr attribute) { return attribute < cudaMemPoolAttrReleaseThreshold; }

}  // namespace

cudaError_t cudaMallocAsync(void** pointer, size_t size, cudaStream_t stream) {
  return device_call([&] { allocate_in_stream(pointer, size, std::nullopt, stream); });
}

cudaError_t cudaMallocFromPoolAsync(void** pointer, size_t size, cudaMemPool_t pool, cudaStream_t stream) {
  return device_call([&] { allocate_in_stream(pointer, size, pool, stream); });
}

cudaError_t cudaFreeAsync(void* pointer, cudaStream_t handle) {
  return device_call([&] { free_in_stream(pointer, handle); });
}

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t* pool, int device) {
  return call([&] { deref(pool) = pools_of(device).standard; });
}

cudaError_t cudaDeviceGetMemPool(cudaMemPool_t* pool, int device) {
  return call([&] { deref(pool) = pools_of(device).current; });
}

cudaError_t cudaDeviceSetMemPool(int device, cudaMemPool_t pool) {
  return call([&] { set_current_pool(device, pool); });
}

cudaError_t cudaMemGetDefaultMemPool(cudaMemPool_t* pool, cudaMemLocation* location,
                                     cudaMemAllocationType type) {
  return call([&] { deref(pool) = pools_of(device_with_pools(location, type)).standard; });
}

cudaError_t cudaMemGetMemPool(cudaMemPool_t* pool, cudaMemLocation* location, cudaMemAllocationType type) {
  return call([&] { deref(pool) = pools_of(device_with_pools(location, type)).current; });
}

cudaError_t cudaMemSetMemPool(cudaMemLocation* location, cudaMemAllocationType type, cudaMemPool_t pool) {
  return call([&] { set_current_pool(device_with_pools(location, type), pool); });
}

cudaError_t cudaMemPoolCreate(cudaMemPool_t* pool, const cudaMemPoolProps* properties) {
  return call([&] {
    cudaMemPool_t& result = deref(pool);
    if (deref(properties, "the pointer to the properties").allocType == cudaMemAllocationTypeManaged)
      unsupported("a pool of managed memory");
    require(properties->allocType == cudaMemAllocationTypePinned,
            "allocType must be cudaMemAllocationTypePinned");
    result = context().pools.add(
        std::make_shared<Pool>(Pool{device_of(properties->location), properties->maxSize}));
  });
}

cudaError_t cudaMemPoolDestroy(cudaMemPool_t pool) {
  return call([&] {
    DevicePools& own = pools_of(context().pools[pool]->device);
    require(pool != own.standard, "a device's default pool cannot be destroyed");
    if (pool == own.current) own.current = own.standard;
    context().pools.remove(pool);
  });
}

cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, size_t /*bytes_to_keep*/) {
  return call([&] { context().pools[pool]; });
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void* value) {
  return call([&] {
    std::uint64_t& stored = attribute_of(pool, attribute, value);
    const std::uint64_t given =
        is_switch(attribute) ? *static_cast<int*>(value) != 0 : *static_cast<std::uint64_t*>(value);
    const bool is_high_mark =
        attribute == cudaMemPoolAttrUsedMemHigh || attribute == cudaMemPoolAttrReservedMemHigh;
    require(attribute <= cudaMemPoolAttrReleaseThreshold || (is_high_mark && given == 0),
            "this attribute is counted by the pool; only a high mark can be set, to zero");
    stored = given;
  });
}

cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void* value) {
  return call([&] {
    const std::uint64_t stored = attribute_of(pool, attribute, value);
    if (is_switch(attribute)) {
      *static_cast<int*>(value) = static_cast<int>(stored);
    } else {
      *static_cast<std::uint64_t*>(value) = stored;
    }
  });
}

cudaError_t cudaMemPoolSetAccess(cudaMemPool_t pool, const cudaMemAccessDesc* list, size_t count) {
  return call([&] { set_access(*context().pools[pool], list, count); });
}

cudaError_t cudaMemPoolGetAccess(cudaMemAccessFlags* flags, cudaMemPool_t handle, cudaMemLocation* location) {
  return call([&] {
    const Pool& pool = *context().pools[handle];
    const int device = device_of(deref(location, "the location"));
    deref(flags) = device == pool.device || pool.accessors.contains(device) ? cudaMemAccessFlagsProtReadWrite
                                                                            : cudaMemAccessFlagsProtNone;
  });
}

cudaError_t cudaDeviceGetGraphMemAttribute(int device, cudaGraphMemAttributeType attribute, void* value) {
  return call([&] { deref(static_cast<std::uint64_t*>(value)) = graph_counter(device, attribute); });
}

cudaError_t cudaDeviceSetGraphMemAttribute(int device, cudaGraphMemAttributeType attribute, void* value) {
  return call([&] {
    require((attribute == cudaGraphMemAttrUsedMemHigh || attribute == cudaGraphMemAttrReservedMemHigh) &&
                deref(static_cast<std::uint64_t*>(value), "the value") == 0,
            "only a high mark can be set, to zero");
    graph_counter(device, attribute) = 0;
  });
}

cudaError_t cudaDeviceGraphMemTrim(int device) {
  return call([&] { pools_of(device); });
}
