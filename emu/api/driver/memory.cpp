// Allocation, pools, and questions about pointers.
#include <cstring>

#include "api/driver/contexts.h"
#include "api/driver/forwarding.h"
#include "api/driver/virtual_memory.h"
#include "runtime/context/context.h"

using namespace warpsan;
using namespace warpsan::driver;
using runtime::deref;
using runtime::require;

namespace {

void require_bytes(std::size_t size) { require(size > 0, "the size is 0"); }

CUmemLocation location_of(CUdevice device) {
  return {device == CU_DEVICE_CPU ? CU_MEM_LOCATION_TYPE_HOST : CU_MEM_LOCATION_TYPE_DEVICE, device};
}

// With no allocation, gives the attribute's null value.
void read_attribute(void* to, CUpointer_attribute attribute, CUdeviceptr address,
                    const Allocation* allocation) {
  require(to != nullptr, "the pointer for the result is null");
  const auto put = [&]<class T>(T value) {
    if (!allocation) value = {};
    std::memcpy(to, static_cast<const void*>(&value), sizeof value);
  };
  static const Allocation none;
  const Allocation& memory = allocation ? *allocation : none;
  const runtime::AllocationNotes& notes = runtime::notes_on(memory);
  const bool is_host = memory.host_visible() && memory.kind != MemoryKind::managed;
  const bool is_virtual = memory.mapping != Mapped::no;
  const Arena::Stretch whole{memory.address(), memory.size};
  switch (attribute) {
    case CU_POINTER_ATTRIBUTE_CONTEXT:
      return put(notes.pool || is_virtual ? nullptr
                 : notes.context          ? notes.context
                                          : primary_context(memory.device));
    case CU_POINTER_ATTRIBUTE_MEMORY_TYPE:
      return put(is_host ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_DEVICE);
    case CU_POINTER_ATTRIBUTE_DEVICE_POINTER:
      return put(address);
    case CU_POINTER_ATTRIBUTE_HOST_POINTER:
      return put(memory.host_visible() ? address : 0);
    case CU_POINTER_ATTRIBUTE_BUFFER_ID:
      return put(memory.serial);
    case CU_POINTER_ATTRIBUTE_IS_MANAGED:
      return put(static_cast<int>(memory.kind == MemoryKind::managed));
    case CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL:
      *static_cast<int*>(to) = allocation ? memory.device : CU_DEVICE_INVALID;
      return;
    case CU_POINTER_ATTRIBUTE_RANGE_START_ADDR:
      return put((is_virtual ? reservation_at(address) : whole).address);
    case CU_POINTER_ATTRIBUTE_RANGE_SIZE:
      return put((is_virtual ? reservation_at(address) : whole).size);
    case CU_POINTER_ATTRIBUTE_MAPPED:
      return put(1);
    case CU_POINTER_ATTRIBUTE_ACCESS_FLAGS:
      return put(!allocation || !runtime::is_accessible(memory, runtime::current_device())
                     ? CU_POINTER_ATTRIBUTE_ACCESS_FLAG_NONE
                 : memory.read_only ? CU_POINTER_ATTRIBUTE_ACCESS_FLAG_READ
                                    : CU_POINTER_ATTRIBUTE_ACCESS_FLAG_READWRITE);
    case CU_POINTER_ATTRIBUTE_SYNC_MEMOPS:
    case CU_POINTER_ATTRIBUTE_IS_LEGACY_CUDA_IPC_CAPABLE:
    case CU_POINTER_ATTRIBUTE_IS_GPU_DIRECT_RDMA_CAPABLE:
      return put(0);
    default:
      runtime::unsupported(fmt::format("pointer attribute {}", static_cast<int>(attribute)));
  }
}

}  // namespace

CUresult cuMemAlloc_v2(CUdeviceptr* address, size_t size) {
  return forward([&] {
    require_bytes(size);
    return call_twin(cudaMalloc, address, size);
  });
}

CUresult cuMemAllocManaged(CUdeviceptr* address, size_t size, unsigned flags) {
  return forward([&] {
    require_bytes(size);
    return call_twin(cudaMallocManaged, address, size, flags);
  });
}

CUresult cuMemAllocPitch_v2(CUdeviceptr* address, size_t* pitch, size_t width, size_t height,
                            unsigned element_size) {
  return forward([&] {
    require_bytes(std::min(width, height));
    require(element_size == 4 || element_size == 8 || element_size == 16,
            "the size of an element is {}, not 4, 8 or 16", element_size);
    return call_twin(cudaMallocPitch, address, pitch, width, height);
  });
}

CUresult cuMemGetAddressRange_v2(CUdeviceptr* first, size_t* size, CUdeviceptr address) {
  return driver::call<Needs::context>([&] {
    const Allocation* allocation = runtime::find_usable(pointer_of(address));
    require(allocation != nullptr, cudaErrorSymbolNotFound, "no allocation holds the address");
    const Arena::Stretch range = allocation->mapping != Mapped::no
                                     ? mapping_at(address)
                                     : Arena::Stretch{allocation->address(), allocation->size};
    if (first) *first = range.address;
    if (size) *size = range.size;
  });
}

// Programs ask this to learn whether memory is the device's, so those two failures are answers and give no
// finding.
CUresult cuPointerGetAttribute(void* value, CUpointer_attribute attribute, CUdeviceptr address) {
  return driver::call([&] {
    const Allocation* allocation = runtime::find_usable(pointer_of(address));
    if (!allocation || (attribute == CU_POINTER_ATTRIBUTE_HOST_POINTER && !allocation->host_visible()))
      throw runtime::ApiError{cudaErrorInvalidValue, {}};
    read_attribute(value, attribute, address, allocation);
  });
}

CUresult cuPointerGetAttributes(unsigned count, CUpointer_attribute* attributes, void** values,
                                CUdeviceptr address) {
  return driver::call([&] {
    require(attributes && values, "a list is null");
    for (unsigned i = 0; i < count; ++i)
      read_attribute(values[i], attributes[i], address, runtime::find_usable(pointer_of(address)));
  });
}

CUresult cuMemAdvise(CUdeviceptr address, size_t size, CUmem_advise advice, CUdevice device) {
  return cuMemAdvise_v2(address, size, advice, location_of(device));
}

CUresult cuMemPrefetchAsync(CUdeviceptr address, size_t size, CUdevice device, CUstream stream) {
  return cuMemPrefetchAsync_v2(address, size, location_of(device), 0, stream);
}

// clang-format off
WARPSAN_TWIN(context, 2, cuMemGetInfo_v2, cudaMemGetInfo)
WARPSAN_TWIN(context, 2, cuMemAllocHost_v2, cudaMallocHost)
WARPSAN_TWIN(context, 3, cuMemHostAlloc, cudaHostAlloc)
WARPSAN_TWIN(context, 3, cuMemHostRegister_v2, cudaHostRegister)
WARPSAN_TWIN(context, 3, cuMemHostGetDevicePointer_v2, cudaHostGetDevicePointer)

WARPSAN_TWIN(init, 1, cuMemFree_v2, cudaFree)
WARPSAN_TWIN(init, 1, cuMemFreeHost, cudaFreeHost)
WARPSAN_TWIN(init, 1, cuMemHostUnregister, cudaHostUnregister)
WARPSAN_TWIN(init, 2, cuMemHostGetFlags, cudaHostGetFlags)
WARPSAN_TWIN(init, 4, cuMemAdvise_v2, cudaMemAdvise)
WARPSAN_TWIN(init, 5, cuMemPrefetchAsync_v2, cudaMemPrefetchAsync)
WARPSAN_TWIN(init, 8, cuMemPrefetchBatchAsync, cudaMemPrefetchBatchAsync)
WARPSAN_TWIN(init, 3, cuMemAllocAsync, cudaMallocAsync)
WARPSAN_TWIN(init, 4, cuMemAllocFromPoolAsync, cudaMallocFromPoolAsync)
WARPSAN_TWIN(init, 2, cuMemFreeAsync, cudaFreeAsync)
WARPSAN_TWIN(init, 2, cuDeviceGetDefaultMemPool, cudaDeviceGetDefaultMemPool)
WARPSAN_TWIN(init, 2, cuDeviceGetMemPool, cudaDeviceGetMemPool)
WARPSAN_TWIN(init, 2, cuDeviceSetMemPool, cudaDeviceSetMemPool)
WARPSAN_TWIN(init, 3, cuMemGetDefaultMemPool, cudaMemGetDefaultMemPool)
WARPSAN_TWIN(init, 3, cuMemGetMemPool, cudaMemGetMemPool)
WARPSAN_TWIN(init, 3, cuMemSetMemPool, cudaMemSetMemPool)
WARPSAN_TWIN(init, 2, cuMemPoolCreate, cudaMemPoolCreate)
WARPSAN_TWIN(init, 1, cuMemPoolDestroy, cudaMemPoolDestroy)
WARPSAN_TWIN(init, 2, cuMemPoolTrimTo, cudaMemPoolTrimTo)
WARPSAN_TWIN(init, 3, cuMemPoolGetAttribute, cudaMemPoolGetAttribute)
WARPSAN_TWIN(init, 3, cuMemPoolSetAttribute, cudaMemPoolSetAttribute)
WARPSAN_TWIN(init, 3, cuMemPoolGetAccess, cudaMemPoolGetAccess)
WARPSAN_TWIN(init, 3, cuMemPoolSetAccess, cudaMemPoolSetAccess)
// clang-format on
