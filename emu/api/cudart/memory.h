// What the runtime knows about an allocation beyond the arena's record, and the checks of pointer arguments.
#pragma once

#include <memory>
#include <optional>
#include <set>

#include "api/cudart/state.h"

namespace warpsan::api {

struct Pool {
  int device = 0;
  std::size_t largest_size = 0;  // 0: no limit.
  std::set<int> accessors{};     // Other devices that may address its memory.
  // By cudaMemPoolAttr.
  std::array<std::uint64_t, 9> attributes{0, 1, 1, 1};

  void add_used(std::size_t bytes);
  void subtract_used(std::size_t bytes);
};

// The memory of a graph's allocation node. It keeps its address from one launch to the next, so a free only
// marks it as freed, and it goes back to the arena when no graph can allocate it again.
class GraphMemory;

struct AllocationNotes {
  enum class Origin : std::uint8_t { ordinary, stream_ordered, graph, internal };

  Origin origin = Origin::ordinary;
  unsigned host_flags = 0;
  bool free_is_queued = false;
  std::shared_ptr<Pool> pool{};
  std::weak_ptr<GraphMemory> graph_memory{};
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

// Frees memory from cudaMallocAsync or from a graph, for cudaFree, which does not wait for other work then.
void free_unordered(Allocation& allocation);

// Of one device, or of all.
void report_leaks(std::optional<int> device);
void release_all(int device);

// Lets instrumented host code see accesses to these bytes.
void watch_registered(const Allocation& allocation);

}  // namespace warpsan::api
