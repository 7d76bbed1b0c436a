#include "runtime/context/devices.h"

#include <algorithm>
#include <utility>

#include "runtime/context/context.h"
#include "runtime/context/graphs/capture.h"
#include "runtime/session/session.h"

namespace warpsan::runtime {

Gpu gpu() {
  Gpu card = gpu_for(modules().compiled_arch());
  if (options().multiprocessors != 0) card.multiprocessors = static_cast<int>(options().multiprocessors);
  return card;
}

int& current_device() {
  thread_local int ordinal = 0;
  return ordinal;
}

const void*& created_context() {
  thread_local const void* handle = nullptr;
  return handle;
}

Device& device_at(int ordinal) {
  const std::size_t count = context().devices.size();
  require(ordinal >= 0 && std::cmp_less(ordinal, count), cudaErrorInvalidDevice,
          "there is no device {}; this run has {}, and --devices sets how many", ordinal, count);
  return context().devices[ordinal];
}

std::size_t device_memory_bytes() {
  return std::min(arena().total_bytes(), static_cast<std::size_t>(gpu().memory_gib) << 30);
}

bool are_peers(int device, int peer) { return &device_at(device) != &device_at(peer); }

void enable_peer_access(int peer, unsigned flags) {
  require_flags(flags, 0);
  require(are_peers(current_device(), peer), cudaErrorInvalidDevice, "a device is not its own peer");
  require(device().settings.peers.insert(peer).second, cudaErrorPeerAccessAlreadyEnabled,
          "device {} has access to device {} already", current_device(), peer);
}

void disable_peer_access(int peer) {
  device_at(peer);
  require(device().settings.peers.erase(peer) == 1, cudaErrorPeerAccessNotEnabled,
          "device {} has no access to device {}", current_device(), peer);
}

void synchronize_device() {
  require_no_capture_on_device();
  context().scheduler.wait(device().queues.all);
}

void reset_device() {
  const int ordinal = current_device();
  context().scheduler.wait(context().scheduler.all_submitted());
  report_leaks(ordinal);
  release_all(ordinal);
  context().streams.remove_if(
      [&](const StreamState& stream) { return stream.queue.name().device == ordinal; });
  context().events.remove_if([&](const Event& event) { return event.device == ordinal; });
  for (Device& other : context().devices) other.settings.peers.erase(ordinal);
  device().settings = {};
  modules().reset_variables();
  context().scheduler.clear_sticky_error();
}

}  // namespace warpsan::runtime
