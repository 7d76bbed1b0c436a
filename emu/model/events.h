// What the engine tells the checkers about a running block.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <optional>
#include <type_traits>
#include <vector>

#include "abi/thread.h"

namespace warpsan {

enum class BlockId : std::uint64_t {};   // Linear, within its grid.
enum class ThreadId : std::uint16_t {};  // Linear, within its block.
enum class SiteId : std::uint32_t {};    // Program-wide.

template <class Id>
constexpr auto number(Id id) {
  return static_cast<std::underlying_type_t<Id>>(id);
}

constexpr unsigned warp_of(ThreadId thread) { return number(thread) / abi::warp_size; }
constexpr unsigned lane_of(ThreadId thread) { return number(thread) % abi::warp_size; }
constexpr ThreadId thread_at(unsigned warp, unsigned lane) { return ThreadId(warp * abi::warp_size + lane); }
constexpr ThreadId id_of(const abi::Thread& thread) { return ThreadId(thread.linear); }

using LaneMask = std::uint32_t;
using BlockMask = std::array<LaneMask, abi::max_block_warps>;

constexpr LaneMask lane_bit(ThreadId thread) { return LaneMask{1} << lane_of(thread); }

template <class Visit>
constexpr void for_each_lane(LaneMask lanes, Visit visit) {
  for (; lanes != 0; lanes &= lanes - 1) visit(static_cast<unsigned>(std::countr_zero(lanes)));
}

enum class Activity : std::uint8_t {
  unstarted,
  running,
  spinning,
  at_barrier,
  at_warp_op,
  converging,
  exited,
  failed
};

struct ThreadStatus {
  BlockId block;
  ThreadId thread;
  Activity activity;
  SiteId site;    // Where it waits, spins or returned.
  LaneMask mask;  // That it passed, at a warp operation.
};

// The threads that a launch is waiting for.
struct Standstill {
  std::vector<ThreadStatus>
      threads;  // One for each place where threads of a block wait, in the first blocks.
  std::vector<std::vector<ThreadStatus>> blocks;  // All threads of the blocks that `threads` come from.
  std::uint64_t waiting_blocks = 0;
  std::uint64_t unstarted_blocks = 0;
  std::optional<BlockId> first_unstarted;
};

// A barrier or warp operation that was misused. The engine goes on as a GPU most likely would.
struct Misuse {
  enum class Kind : std::uint8_t {
    divergent_barrier,   // `other` waits at another barrier, or came through other calls.
    barrier_after_exit,  // `other` had returned.
    different_counts,    // `other` gave the barrier another thread count.
    mixed_with_vote,     // Only one of the two uses bar.red.
    invalid_barrier,     // Its number or thread count cannot be.
    caller_not_in_mask,
    divergent_exchange,  // Before sm_70: `other` makes the same kind of call, but in another branch.
    lane_never_arrives   // `other` is in the mask, but waits elsewhere.
  };
  Kind kind;
  ThreadStatus thread;
  ThreadStatus other;
};

// The events of one block. They come from one worker at a time, while the threads concerned wait.
class BlockObserver {
 public:
  virtual ~BlockObserver() = default;

  // Every thread that has not exited passed a barrier.
  virtual void on_block_barrier(const BlockMask& live, SiteId site) = 0;
  // Lanes announced themselves at a counted barrier, and go on without waiting.
  virtual void on_barrier_arrival(unsigned barrier, unsigned warp, LaneMask lanes) = 0;
  virtual void on_counted_barrier(unsigned barrier, const BlockMask& waiting) = 0;
  virtual void on_warp_barrier(unsigned warp, LaneMask lanes) = 0;
  // Before sm_70: these lanes execute their next instruction together.
  virtual void on_lockstep(unsigned warp, LaneMask lanes) = 0;
  // The engine cannot go on with this launch, which must start over on the thread engine.
  virtual void on_giving_up() {}
  virtual void on_misuse(const Misuse& misuse) = 0;
};

}  // namespace warpsan
