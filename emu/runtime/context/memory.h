// What the runtime knows about an allocation beyond the arena's record, and the checks of pointer arguments.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <set>

#include "memory/allocation.h"
#include "runtime/context/call.h"
#include "runtime/context/pools.h"
#include "streams/work.h"

namespace warpsan::runtime {

// The memory of a graph's allocation node. It keeps its address from one launch to the next, so a free only
// marks it as freed, and it goes back to the arena when no graph can allocate it again.
class GraphMemory;

struct AllocationNotes {
  enum class Origin : std::uint8_t { ordinary, stream_ordered, graph, internal, virtual_memory, framework };

  Origin origin = Origin::ordinary;
  unsigned host_flags = 0;
  bool free_is_queued = false;
  std::shared_ptr<Pool> pool{};
  std::weak_ptr<GraphMemory> graph_memory{};
  const void* context = nullptr;  // See created_context().
  std::set<int> accessors{};      // Of virtual memory: the devices that may address it.
};

AllocationNotes& notes_on(const Allocation& allocation);

// On the current device. Fails if there is no room.
Allocation& allocate(std::size_t size, MemoryKind kind, AllocationNotes notes = {});
void release(Allocation& allocation, const abi::SourceLocation* where);
// Waits for all work first, as cudaFree does.
void synchronize_and_release(Allocation& allocation);

// The live allocation that holds all of these bytes, or null for pageable host memory. `role` names the
// argument: "the source".
Allocation* locate(const void* pointer, std::size_t size, const char* role);
// The one that starts at `pointer`, for a call that frees it.
Allocation& locate_to_free(const void* pointer);
Allocation& locate_symbol(const void* symbol);

// An allocation, held by queued work. By the time that the work runs it may be freed, or its slot reused.
class Held {
 public:
  Held() = default;
  explicit Held(Allocation* allocation)
      : allocation_(allocation), serial_(allocation ? allocation->serial : 0) {}

  [[nodiscard]] Allocation* get() const { return allocation_; }
  [[nodiscard]] bool is_freed() const {
    return allocation_ && (allocation_->freed || allocation_->serial != serial_);
  }
  // If it is freed, reports that `user` touches it, and fails the step.
  bool check_live(const Actor& user, Step& step) const;

 private:
  Allocation* allocation_ = nullptr;
  std::uint64_t serial_ = 0;
};

// Whether kernels on this device may address it.
bool is_accessible(const Allocation& allocation, int device);

// Of what a reset of one device frees, which leaves out memory from pools; or of all.
void report_leaks(std::optional<int> device);
void release_all(int device);
// Frees what was allocated in a context of the driver API, which is null for the primary one. No work may be
// queued.
void release_owned(int device, const void* context);

// The allocation that holds this byte and is not freed, or null.
Allocation* find_usable(const void* pointer);

// The calls that allocate and free for the program. No bytes give a null pointer.
void allocate_into(void** pointer, std::size_t size, MemoryKind kind, unsigned host_flags = 0);
// Returns the pitch.
std::size_t allocate_pitched(void** pointer, const cudaExtent& extent);
void free_device_memory(void* pointer);
void free_pinned_memory(void* pointer);
void register_host_memory(void* pointer, std::size_t size, unsigned flags);
void unregister_host_memory(void* pointer);

void require_managed(const void* pointer, std::size_t size);

// Moving managed memory changes nothing here, but the call still takes its place in the stream.
void enqueue_hint(cudaStream_t handle);

}  // namespace warpsan::runtime
