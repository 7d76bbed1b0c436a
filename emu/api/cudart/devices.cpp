// Choosing, configuring and resetting devices, and peer access.
#include "runtime/context/context.h"

using namespace warpsan;
using namespace warpsan::runtime;

namespace {

constexpr std::size_t largest_stack = 512 << 10;

std::size_t& limit_of(cudaLimit limit) {
  auto& limits = device().settings.limits;
  require(static_cast<std::size_t>(limit) < limits.size(), cudaErrorUnsupportedLimit, "{} is not a cudaLimit",
          static_cast<int>(limit));
  return limits[limit];
}

void set_flags(Device& device, unsigned flags) {
  require_flags(flags, cudaDeviceMask);
  device.settings.flags = flags;
}

}  // namespace

cudaError_t cudaGetDeviceCount(int* count) {
  return call([&] { deref(count) = static_cast<int>(context().devices.size()); });
}

cudaError_t cudaGetDevice(int* device) {
  return call([&] { deref(device) = current_device(); });
}

cudaError_t cudaSetDevice(int device) {
  return call([&] {
    device_at(device);
    current_device() = device;
    created_context() = nullptr;
  });
}

cudaError_t cudaInitDevice(int ordinal, unsigned device_flags, unsigned flags) {
  return call([&] {
    require_flags(flags, cudaInitDeviceFlagsAreValid);
    Device& device = device_at(ordinal);
    if (flags != 0) set_flags(device, device_flags);
  });
}

cudaError_t cudaChooseDevice(int* device, const cudaDeviceProp* wanted) {
  return call([&] {
    deref(wanted, "the pointer to the properties");
    deref(device) = 0;
  });
}

cudaError_t cudaSetValidDevices(int* list, int count) {
  return call([&] {
    require(count == 0 || (count > 0 && list), "the list is null, or its length is negative");
    for (int i = 0; i < count; ++i) device_at(list[i]);
    if (count > 0) current_device() = list[0];
  });
}

cudaError_t cudaSetDeviceFlags(unsigned flags) {
  return call([&] { set_flags(device(), flags); });
}

cudaError_t cudaGetDeviceFlags(unsigned* flags) {
  return call([&] { deref(flags) = device().settings.flags | cudaDeviceMapHost; });
}

cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value) {
  return call([&] {
    require(limit != cudaLimitStackSize || value <= largest_stack,
            "a thread's stack can have at most {} bytes", largest_stack);
    const std::uint64_t launched = device().settings.launched_traits;
    require(limit != cudaLimitMallocHeapSize || (launched & abi::trait::uses_heap) == 0,
            "the heap's size is fixed once a kernel with malloc or free has been launched");
    require(limit != cudaLimitPrintfFifoSize || (launched & abi::trait::prints) == 0,
            "the buffer's size is fixed once a kernel with printf has been launched");
    limit_of(limit) = value;
  });
}

cudaError_t cudaDeviceGetLimit(size_t* value, cudaLimit limit) {
  return call([&] { deref(value) = limit_of(limit); });
}

cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache preference) {
  return call([&] {
    require_enumerator(preference, cudaFuncCachePreferEqual, "cudaFuncCache");
    device().settings.cache = preference;
  });
}

cudaError_t cudaDeviceGetCacheConfig(cudaFuncCache* preference) {
  return call([&] { deref(preference) = device().settings.cache; });
}

cudaError_t cudaDeviceSetSharedMemConfig(cudaSharedMemConfig banks) {
  return call([&] {
    require_enumerator(banks, cudaSharedMemBankSizeEightByte, "cudaSharedMemConfig");
    device().settings.banks = banks;
  });
}

cudaError_t cudaDeviceGetSharedMemConfig(cudaSharedMemConfig* banks) {
  return call([&] { deref(banks) = device().settings.banks; });
}

// No cache is modelled, so no line persists.
cudaError_t cudaCtxResetPersistingL2Cache() {
  return device_call([] {});
}

cudaError_t cudaDeviceSynchronize() {
  return device_call([] { synchronize_device(); });
}

cudaError_t cudaDeviceReset() {
  const cudaError_t error = call([] { reset_device(); });
  cudaGetLastError();
  return error;
}

cudaError_t cudaDeviceCanAccessPeer(int* can, int device, int peer) {
  return call([&] { deref(can) = are_peers(device, peer); });
}

cudaError_t cudaDeviceGetP2PAttribute(int* value, cudaDeviceP2PAttr attribute, int device, int peer) {
  return call([&] {
    require(are_peers(device, peer), cudaErrorInvalidDevice, "a device is not its own peer");
    require_enumerator(attribute, cudaDevP2PAttrOnlyPartialNativeAtomicSupported, "cudaDeviceP2PAttr");
    deref(value) =
        attribute >= cudaDevP2PAttrAccessSupported && attribute <= cudaDevP2PAttrCudaArrayAccessSupported;
  });
}

cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned flags) {
  return device_call([&] { enable_peer_access(peer, flags); });
}

cudaError_t cudaDeviceDisablePeerAccess(int peer) {
  return device_call([&] { disable_peer_access(peer); });
}

cudaError_t cudaThreadSynchronize() { return cudaDeviceSynchronize(); }
cudaError_t cudaThreadExit() { return cudaDeviceReset(); }
cudaError_t cudaThreadSetLimit(cudaLimit limit, size_t value) { return cudaDeviceSetLimit(limit, value); }
cudaError_t cudaThreadGetLimit(size_t* value, cudaLimit limit) { return cudaDeviceGetLimit(value, limit); }
cudaError_t cudaThreadSetCacheConfig(cudaFuncCache preference) {
  return cudaDeviceSetCacheConfig(preference);
}
