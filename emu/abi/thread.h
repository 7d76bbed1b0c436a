// The state of a running GPU thread and its block, as far as compiled code reads it.
//
// Invariant: a Thread keeps its address from its first instruction to its last, so compiled code holds the
// pointer in a register and never needs thread-local storage.
#pragma once

#include <cstddef>
#include <cstdint>

#include "abi/module.h"

namespace warpsan::abi {

inline constexpr unsigned warp_size = 32;
inline constexpr unsigned max_block_threads = 1024;
inline constexpr unsigned max_block_warps = max_block_threads / warp_size;

// Unused bytes around each shared variable, which catch overruns through pointers of unknown origin.
inline constexpr std::uint64_t shared_gap = 128;

// The bytes of global memory that can share one cell.
inline constexpr unsigned line_size = 64;

// The bytes of global memory that are saved at a time. See runtime/launch/checkpoint.h.
inline constexpr std::uint64_t saved_part_size = 4096;

// The object that a pointer was derived from. A pointer of unknown origin has a region of size 0.
struct Region {
  std::uintptr_t begin;
  std::uint64_t size;
  std::uint64_t* cells;  // Null if accesses need no race check, as when the launch cannot write here.
  std::uint64_t* second_cells;
  void* allocation;  // A warpsan::Allocation; null for a shared variable.
  bool may_be_uninitialized;
  bool read_only;         // Kernels may not write here, or this one was compiled as not doing so.
  bool may_race = false;  // If not, it has cells only to bring its accesses to the launch's footprint.
  bool has_quick_checks = false;   // It is global memory, and the launch keeps no footprint.
  std::uint64_t* lines = nullptr;  // See check/shadow/lines.h. Null unless the launch runs a warp at a time.
  std::uint64_t plain_bytes = 0;   // So many from `begin` can be read without any check.
  bool holds_undefined = false;    // Bytes without the poison value may be undefined. See abi/values.h.
  std::uint8_t* saved_parts = nullptr;  // If not null, a part may be written only once its entry is `saved`.

  static constexpr std::uint8_t saved = 2;

  // For bytes that lie in the region.
  [[nodiscard, gnu::always_inline]] bool needs_saving(std::uintptr_t address, std::uint64_t bytes) const {
    const auto is_saved = [&](std::uintptr_t byte) {
      return __atomic_load_n(saved_parts + (byte - begin) / saved_part_size, __ATOMIC_ACQUIRE) == saved;
    };
    return saved_parts != nullptr &&
           (bytes > saved_part_size || !is_saved(address) || !is_saved(address + bytes - 1));
  }
};

// The runtime's exec::Block derives from this.
struct Block {
  std::uint32_t index[3];
  std::uint32_t dim[3];
  std::uint32_t grid_dim[3];

  // The block's logical time, which starts at 1 and rises at each barrier. Accesses made in the
  // `settled_ticks` ticks from `settled_from` are ordered before everything that is still to come.
  std::uint32_t tick;
  std::uint32_t settled_from;
  std::uint32_t settled_ticks;
  // Whether two readers, or two like atomics, of one barrier interval can stand for all others.
  bool two_reads_suffice;
  bool two_atomics_suffice;
  // Whether two readers in one warp and tick stand for the others, and whether nothing but barriers of whole
  // warps moves a thread's tick ahead.
  bool two_lanes_suffice;
  bool ticks_order_warps;
  std::uint32_t most_ticks_ahead;  // Of any of its threads.

  // In global memory, tick t has the epoch `epoch_base + t`, up to `last_quick_tick`. The launch's epochs are
  // the `launch_epochs` from `first_launch_epoch`.
  std::uint32_t epoch_base;
  std::uint32_t last_quick_tick;
  std::uint32_t first_launch_epoch;
  std::uint32_t launch_epochs;
  std::uint64_t expanded_line;
  bool global_atomics_are_quick;
  bool concurrent;              // Other workers run this launch too.
  bool has_peers;               // In a cluster.
  bool screens;                 // See abi/screening.h.
  bool shares_memory;           // With other workers or the host, so atomics must be the processor's own.
  std::uint32_t turns_to_skip;  // So many atomics may go ahead without asking the schedule.

  // See abi/values.h.
  bool shared_holds_undefined;
  std::uint32_t undefined_loads;   // Rises with each load of undefined bytes.
  std::uint32_t undefined_locals;  // Not 0 while the runtime knows of undefined bytes on a stack.

  std::byte* shared;
  std::byte* shared_window;  // Where the shared space starts: at `shared` of the first block of its cluster.
  std::byte* dynamic_shared;
  std::byte* common_shared;
  std::uint64_t dynamic_shared_bytes;
  std::uint64_t* shared_cells;
  std::uint64_t* second_shared_cells;
  std::uint8_t* shared_marks;  // A bit for each byte that is known to be written.
  // For each `shared_gap` bytes of the window: if a variable starts there, it is written at least so far.
  std::uint64_t* written_shared_bytes;
  const Region* const* parameter_regions;  // In the order of Kernel::pointers.
};

// What one thread remembers of a loop that may be waiting for another thread.
struct LoopWatch {
  std::uint64_t state;  // A hash of all that steered the previous iteration.
  std::uint64_t passes;
};

struct Thread {
  Block* block;
  std::uint32_t index[3];
  std::uint32_t linear;
  std::uint32_t ticks_ahead;  // Its fences and warp barriers since the block's last barrier.
  std::uint32_t site;         // Where it waits, or where it returned.
  std::uint64_t call_path;    // A hash of the calls in progress that were not inlined.
  std::uintptr_t stack_limit;
  const LoopWatch* stuck_in;  // The loop that it repeats without change, if any.
};

}  // namespace warpsan::abi
