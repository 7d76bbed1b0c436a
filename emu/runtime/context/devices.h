// The modelled devices. All are alike, and all are peers.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <set>

#include "model/gpu.h"
#include "runtime/context/pools.h"
#include "runtime/context/streams.h"

namespace warpsan::runtime {

// What cudaDeviceReset puts back.
struct DeviceSettings {
  unsigned flags = 0;
  // By cudaLimit.
  std::array<std::size_t, 7> limits{1024, 1 << 20, 8 << 20, 2, 2048, 64, 0};
  std::uint64_t launched_traits = 0;  // Of all kernels so far.
  cudaFuncCache cache = cudaFuncCachePreferNone;
  cudaSharedMemConfig banks = cudaSharedMemBankSizeFourByte;
  std::set<int> peers{};  // Whose memory its kernels may address.
  std::map<const abi::Kernel*, std::map<cudaFuncAttribute, int>> kernel_attributes{};
};

struct Device {
  DeviceQueues queues;
  std::shared_ptr<StreamState> legacy_stream;
  std::map<std::uint64_t, std::shared_ptr<StreamState>> thread_streams;
  DeviceSettings settings;
  DevicePools pools;  // Made by pools_of().
};

Gpu gpu();
// The card's, or less if this machine cannot back that much.
std::size_t device_memory_bytes();

// The calling thread's device.
int& current_device();
// The context from cuCtxCreate that is current in the calling thread, or null for its device's primary
// context.
const void*& created_context();
Device& device_at(int ordinal);
inline Device& device() { return device_at(current_device()); }

bool are_peers(int device, int peer);
// From the current device to `peer`.
void enable_peer_access(int peer, unsigned flags);
void disable_peer_access(int peer);

// These act on the current device.
void synchronize_device();
void reset_device();

}  // namespace warpsan::runtime
