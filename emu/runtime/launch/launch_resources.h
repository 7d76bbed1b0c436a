// What all the launches of a Context share.
#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <mutex>
#include <optional>

#include "check/describe/undefined_report.h"
#include "check/shadow/epochs.h"
#include "memory/arena.h"
#include "runtime/launch/block_pools.h"
#include "runtime/launch/checkpoint.h"
#include "runtime/launch/kernel_filter.h"
#include "runtime/launch/launch.h"
#include "runtime/launch/launch_trace.h"

namespace warpsan {

// What earlier launches of one kernel have shown. See plan.h.
struct KernelHistory {
  bool has_raced = false;
  bool meets_undefined = false;
  bool needs_exact_check = false;
  bool needs_threads = false;
  bool needs_turns = false;  // Its blocks wait for one another, so --loose-order does not apply.
};

struct LaunchResources {
  explicit LaunchResources(Arena& arena) : epochs([&arena] { arena.clear_cells(); }) {}

  // The launches that exist, for the threads that watch over the run.
  struct InFlight {
    std::mutex mutex;
    std::map<Launch::State*, std::chrono::steady_clock::time_point> started;
  };

  // These need no lock, since only one launch runs at a time.
  check::Epochs epochs;
  std::uint64_t last_id = 0;
  Checkpoint checkpoint;
  std::map<const abi::Kernel*, KernelHistory> histories;
  std::map<const abi::Kernel*, const abi::Kernel*>
      followers;                 // Versions that follow loads; null where there is none.
  std::optional<unsigned> jobs;  // Counted at the first launch: MPI_Init may bind the process to fewer cores.

  InFlight in_flight;
  check::Origins origins;
  BlockPools blocks;
  KernelFilter kernel_filter;
  TraceFile trace;
};

// Those of the current Context.
LaunchResources& launch_resources();

}  // namespace warpsan
