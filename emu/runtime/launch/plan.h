// How a launch is run: with which version of its kernel, on which engine and how many workers, and how it is
// checked.
//
// The fast choices can turn out to be wrong. The launch then starts over (checkpoint.h), and its kernel's
// history keeps later launches from trying again. So each is made only where the launch can be undone.
#pragma once

#include <optional>
#include <vector>

#include "exec/grid/grid.h"
#include "memory/allocation.h"
#include "runtime/launch/launch.h"
#include "runtime/launch/launch_resources.h"

namespace warpsan {

// The allocations that a launch may write.
struct WriteTargets {
  explicit WriteTargets(const LaunchConfig& launch);

  [[nodiscard]] bool include(const Allocation& allocation) const;

  std::vector<const Allocation*> of_parameters;
  bool anywhere = false;
  bool may_be_read = false;  // By the same launch.
};

struct Plan {
  // `may_overlap` says that other work or the host may run meanwhile.
  Plan(const LaunchConfig& launch, const QueuedLaunch& queued, const KernelHistory& history,
       bool may_overlap);

  WriteTargets targets;
  bool checks_races;
  bool follows_values;  // The check for uninitialized-read is on.
  exec::Schedule schedule;
  bool uses_warp_engine;
  bool is_tentative;  // That engine may give up.
  bool screens;       // See abi/screening.h.
  bool can_start_over;
  bool saves_memory;  // For that.
  bool forgets_at_grid_barrier;
};

LaunchConfig with_best_version(LaunchConfig launch, const KernelHistory& history);

const void* pointer_at(const LaunchConfig& launch, const abi::PointerParameter& parameter);
inline bool has(const LaunchConfig& launch, std::uint64_t traits) {
  return (launch.kernel->traits & traits) != 0;
}

}  // namespace warpsan
