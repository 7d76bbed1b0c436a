// All that a process has on its modelled GPUs: devices, memory, modules, streams, graphs and textures.
//
// The other headers of this folder hold the operations on it. An API (the CUDA runtime, cuBLAS) is a thin
// layer that unpacks its arguments and calls those, inside the frame of call.h. Arguments are in the CUDA
// runtime's types, and a failure is an ApiError with its codes.
//
// Invariant: a member is guarded by the scheduler's mutex, unless it is listed as having a lock of its own. A
// wait releases that mutex, so a call that waits holds a shared_ptr to what it uses afterwards.
#pragma once

#include <unistd.h>

#include <atomic>
#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <typeindex>
#include <unordered_map>
#include <vector>

#include <thread>
#include "check/streams/stream_races.h"
#include "runtime/context/arrays.h"
#include "runtime/context/devices.h"
#include "runtime/context/graphs/conditions.h"
#include "runtime/context/graphs/executables.h"
#include "runtime/context/handles.h"
#include "runtime/context/host_access.h"
#include "runtime/context/host_buffers.h"
#include "runtime/context/textures.h"
#include "runtime/launch/launch_resources.h"
#include "runtime/modules/modules.h"

namespace warpsan::runtime {

class Context {
 public:
  // With the devices, the seed and the checks that the run's options ask for.
  Context();

  // Lets all queued work finish, then forgets the module and frees its variables. Takes the lock.
  void unload(abi::Module& tables);
  // Runs what is still queued when the program exits, and reports leaks. Takes the lock.
  void finish();

  // What a library keeps for itself, such as its handles. It is made when it is first asked for.
  template <class State>
  State& state_of() {
    std::shared_ptr<void>& state = library_states_[typeid(State)];
    if (state == nullptr) state = std::make_shared<State>();
    return *static_cast<State*>(state.get());
  }

  // Each of these has a lock of its own.
  Arena arena;
  Modules modules{arena};
  WatchedHostMemory watched_host_memory;
  HostBuffers host_buffers;
  LaunchResources launch_resources{arena};
  // For streams and events that kernels create. It starts far from the host's handles.
  std::atomic<std::uintptr_t> last_grid_handle = std::uintptr_t{0xde} << 48;

  std::unique_ptr<StreamRaceChecker> race_checker;  // Null if that check is off.
  Scheduler scheduler;
  std::deque<Device> devices;
  bool has_been_called = false;
  bool is_initialized = false;  // By cuInit, or by any call of the runtime API.
  bool uses_runtime_api = false;
  std::thread::id last_host_thread;          // That used a device.
  std::uintptr_t last_handle = 0x57a0'0000;  // Clear of null, cudaStreamLegacy and cudaStreamPerThread.

  Handles<cudaStream_t, StreamState> streams{"stream"};
  Handles<cudaEvent_t, Event> events{"event"};
  std::uint64_t stream_count = 0;
  bool default_stream_is_per_thread = false;

  std::unordered_map<const Allocation*, AllocationNotes> allocation_notes;
  Handles<cudaMemPool_t, Pool> pools{"pool", cudaErrorInvalidValue};
  std::shared_ptr<PoolAnnotations> pool_annotations;  // Null if there are none. Launches keep older versions.

  Handles<cudaArray_t, Array> arrays{"array"};
  std::map<cudaTextureObject_t, TextureSource> texture_sources;
  std::map<const void*, TextureBinding> texture_bindings;  // By the address of the reference on the host.

  Handles<cudaGraph_t, GraphState> graphs{"graph", cudaErrorInvalidValue};
  Handles<cudaGraphNode_t, NodeState> graph_nodes{"node", cudaErrorInvalidValue};
  Handles<cudaGraphExec_t, Executable> executables{"executable graph", cudaErrorInvalidValue};
  std::map<cudaGraphConditionalHandle, std::shared_ptr<Condition>>
      unused_conditions;  // No node has them yet.
  std::vector<std::shared_ptr<Capture>> open_captures;
  std::uint64_t graph_launch_count = 0;

 private:
  std::unique_lock<std::mutex> lock_at_exit();

  const pid_t process_ = getpid();
  std::unordered_map<std::type_index, std::shared_ptr<void>> library_states_;
};

// The process's own. It is never destroyed, because static destructors may still call CUDA.
Context& context();

}  // namespace warpsan::runtime
