// What a device says about itself.
#include <cstdio>

#include "api/driver/forwarding.h"
#include "runtime/context/context.h"

using namespace warpsan;
using namespace warpsan::driver;
using runtime::deref;
using runtime::require;

namespace {

cudaDeviceProp properties_of(CUdevice device) {
  cudaDeviceProp properties;
  pass_on(cudaGetDeviceProperties(&properties, device));
  return properties;
}

}  // namespace

CUresult cuDeviceGet(CUdevice* device, int ordinal) {
  return driver::call([&] {
    runtime::device_at(ordinal);
    deref(device) = ordinal;
  });
}

CUresult cuDeviceGetName(char* name, int length, CUdevice device) {
  return forward<Needs::init>([&] {
    require(name && length > 0, "there is no room for the result");
    std::snprintf(name, length, "%s", properties_of(device).name);
  });
}

CUresult cuDeviceGetUuid_v2(CUuuid* uuid, CUdevice device) {
  return forward<Needs::init>([&] { deref(uuid) = properties_of(device).uuid; });
}

CUresult cuDeviceGetUuid(CUuuid* uuid, CUdevice device) { return cuDeviceGetUuid_v2(uuid, device); }

CUresult cuDeviceTotalMem_v2(size_t* bytes, CUdevice device) {
  return forward<Needs::init>([&] { deref(bytes) = properties_of(device).totalGlobalMem; });
}

CUresult cuDeviceComputeCapability(int* major, int* minor, CUdevice device) {
  return forward<Needs::init>([&] {
    deref(major) = properties_of(device).major;
    deref(minor) = properties_of(device).minor;
  });
}

// The runtime API has all attributes but these two, under the same numbers.
CUresult cuDeviceGetAttribute(int* value, CUdevice_attribute attribute, CUdevice device) {
  return forward<Needs::init>([&] {
    pass_on(call_twin(cudaDeviceGetAttribute, value, attribute, device));
    if (attribute == CU_DEVICE_ATTRIBUTE_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED) *value = 1;
    if (attribute == CU_DEVICE_ATTRIBUTE_TENSOR_MAP_ACCESS_SUPPORTED)
      *value = properties_of(device).major >= 9;
  });
}

CUresult cuDeviceGetExecAffinitySupport(int* is_supported, CUexecAffinityType /*type*/, CUdevice device) {
  return driver::call([&] {
    runtime::device_at(device);
    deref(is_supported) = 0;
  });
}

// clang-format off
WARPSAN_TWIN(init, 1, cuDeviceGetCount, cudaGetDeviceCount)
WARPSAN_TWIN(init, 3, cuDeviceGetPCIBusId, cudaDeviceGetPCIBusId)
WARPSAN_TWIN(init, 2, cuDeviceGetByPCIBusId, cudaDeviceGetByPCIBusId)
WARPSAN_TWIN(init, 3, cuDeviceCanAccessPeer, cudaDeviceCanAccessPeer)
WARPSAN_TWIN(init, 4, cuDeviceGetP2PAttribute, cudaDeviceGetP2PAttribute)
// clang-format on
