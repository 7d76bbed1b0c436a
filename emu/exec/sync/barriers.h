// The sixteen barriers of a block, for both engines. __syncthreads() is barrier 0 with no thread count.
//
// As on a GPU, a barrier counts warps. Lanes gather until all live lanes of their warp are there; then the
// warp has arrived. The barrier completes when as many warps have arrived as its count asks for, or all live
// warps. In a block of 64 threads:
//
//   lanes 0..30 of warp 0 come     they gather
//   lane 31 returns                warp 0 has arrived
//   warp 1 comes                   complete: the observer hears of it, and of the return
//
// Invariant: between calls, no barrier has enough warps to complete. The arrival or return that completes one
// puts all who wait at it in the block's ready queue. Suspending and resuming them is the engine's job.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include <bit>
#include <utility>
#include "abi/primitives.h"
#include "exec/block.h"

namespace warpsan::exec {

// One fiber comes to a barrier, with one lane or several of one warp.
struct Arrival {
  ThreadId thread;  // One of the lanes. Its abi::Thread says where they are, and it is the one to be queued.
  LaneMask lanes;
  unsigned voters;  // If the barrier is also a vote: how many lanes those are,
  unsigned votes;   // and for how many the predicate holds.
  BarrierOp op;
  Alignment alignment;
  std::uint32_t barrier = 0;
  std::uint32_t thread_count = 0;  // That the barrier waits for, or 0 for the whole block.
};

class Barriers {
 public:
  explicit Barriers(Block& block) : block_(block) {}

  // Call when the block starts.
  void start();

  static bool is_valid(const Arrival& arrival) {
    return arrival.barrier < count && arrival.thread_count % abi::warp_size == 0 &&
           (arrival.op != BarrierOp::arrive || arrival.thread_count != 0);
  }
  // The fiber must then wait for its turn in the ready queue, which it may have been put in already.
  void arrive(const Arrival& arrival);
  // Before sm_70 a warp runs one side of a branch at a time, and each side's arrival counts for the whole
  // warp. If lanes from another side have gathered already, this one belongs to the barrier's next round.
  // Then this returns true, and the fiber must wait as after `arrive`, and ask again.
  bool defer_to_next_round(const Arrival& arrival);
  // Call when lanes of the warp have returned: the others may have been waiting only for them.
  void note_return(unsigned warp) {
    if (in_use_ != 0) recheck(warp);
  }
  // Call when nothing can run. If threads that should be at one barrier wait at barriers of different
  // numbers, reports that, lets the first barrier go and returns true.
  bool release_divergent();

  // The threads that wait. A fiber with several lanes is there only as its Arrival::thread.
  [[nodiscard]] LaneMask parked(unsigned warp) const { return warps_[warp].parked; }
  // What __syncthreads_and, _or or _count returns to a warp that has just been let go.
  [[nodiscard]] std::uint32_t result(unsigned warp, BarrierOp op) const {
    const Tally& tally = warps_[warp].tally;
    if (op == BarrierOp::all) return tally.votes == tally.voters ? 1 : 0;
    return op == BarrierOp::any ? std::min(tally.votes, 1U) : tally.votes;
  }

 private:
  static constexpr unsigned count = 16;

  struct Tally {
    unsigned voters = 0;
    unsigned votes = 0;
  };

  struct Barrier {
    BlockMask gathering{};  // Lanes whose warp has not arrived yet.
    BlockMask waiting{};
    std::uint32_t not_waiting = 0;  // A bit for each warp that gathers for bar.arrive, and will then go on.
    std::uint32_t expected = 0;     // Threads, or 0 for the whole block.
    unsigned arrived_warps = 0;
    Tally tally;
    bool votes = false;      // Of the last arrival.
    bool divergent = false;  // That has been reported in this round.
    ThreadId first{};
  };

  struct Warp {
    LaneMask parked = 0;
    LaneMask deferred = 0;
    Tally tally;  // Of the last barrier that it waited at.
  };

  // The last arrival of a thread.
  struct Waiter {
    std::uint8_t barrier;
    bool aligned;
  };

  void park(const Arrival& arrival);
  [[nodiscard]] bool same_place(ThreadId a, ThreadId b) const;
  void compare_with_earlier_arrivals(Barrier& barrier, ThreadId thread);
  void report_divergence(Barrier& barrier, ThreadId earlier, ThreadId thread);
  void report_disagreement(Barrier& barrier, std::uint32_t expected, Arrival arrival);
  void check_warp_arrival(unsigned number, unsigned warp);
  void let_go_on(unsigned number, unsigned warp, LaneMask lanes);
  void check_completion(unsigned number);
  void complete(unsigned number);
  void report_returns(ThreadId waiter);
  void recheck(unsigned warp);

  Block& block_;
  std::uint32_t in_use_ = 0;  // A bit for each barrier.
  BlockMask live_at_last_barrier_{};
  std::array<Warp, abi::max_block_warps> warps_{};
  std::array<Barrier, count> barriers_{};
  std::array<Waiter, abi::max_block_threads> waiters_{};
};

// The way of an arrival is inline. The warp engine passes constants, and most of it then folds away.
[[gnu::always_inline]] inline void Barriers::arrive(const Arrival& arrival) {
  const unsigned warp = warp_of(arrival.thread);
  Barrier& barrier = barriers_[arrival.barrier];
  if ((in_use_ >> arrival.barrier & 1) == 0) {
    in_use_ |= 1U << arrival.barrier;
    barrier.first = arrival.thread;
  }
  park(arrival);
  const std::uint32_t expected =
      std::exchange(barrier.expected, std::max(barrier.expected, arrival.thread_count));
  compare_with_earlier_arrivals(barrier, arrival.thread);
  const bool votes = arrival.op > BarrierOp::arrive;
  if ((expected != arrival.thread_count || barrier.votes != votes) && barrier.arrived_warps > 0) [[unlikely]]
    report_disagreement(barrier, expected, arrival);
  barrier.votes = votes;
  barrier.tally.voters += arrival.voters;
  barrier.tally.votes += arrival.votes;
  if (arrival.op == BarrierOp::arrive) barrier.not_waiting |= 1U << warp;
  barrier.gathering[warp] |= arrival.lanes;
  check_warp_arrival(arrival.barrier, warp);
}

inline void Barriers::park(const Arrival& arrival) {
  warps_[warp_of(arrival.thread)].parked |= lane_bit(arrival.thread);
  waiters_[number(arrival.thread)] = {static_cast<std::uint8_t>(arrival.barrier),
                                      arrival.alignment == Alignment::aligned};
}

inline bool Barriers::same_place(ThreadId a, ThreadId b) const {
  const abi::Thread& first = block_.threads()[number(a)];
  const abi::Thread& second = block_.threads()[number(b)];
  return first.site == second.site && first.call_path == second.call_path;
}

// An aligned barrier, such as __syncthreads(), must be one and the same instruction for the whole block. With
// a thread count, that holds only within each warp.
[[gnu::always_inline]] inline void Barriers::compare_with_earlier_arrivals(Barrier& barrier,
                                                                           ThreadId thread) {
  const bool whole_block = barrier.expected == 0;
  const LaneMask lanes = barrier.gathering[warp_of(thread)];
  if (!whole_block && lanes == 0) return;
  const ThreadId earlier = whole_block ? barrier.first : thread_at(warp_of(thread), std::countr_zero(lanes));
  if (!same_place(thread, earlier)) [[unlikely]]
    report_divergence(barrier, earlier, thread);
}

[[gnu::always_inline]] inline void Barriers::check_warp_arrival(unsigned number, unsigned warp) {
  Barrier& barrier = barriers_[number];
  const LaneMask lanes = barrier.gathering[warp];
  if (lanes == 0 || (lanes | warps_[warp].deferred) != block_.live()[warp]) return;
  barrier.gathering[warp] = 0;
  ++barrier.arrived_warps;
  if ((barrier.not_waiting >> warp & 1) != 0) [[unlikely]]
    let_go_on(number, warp, lanes);
  else
    barrier.waiting[warp] = lanes;
  check_completion(number);
}

[[gnu::always_inline]] inline void Barriers::check_completion(unsigned number) {
  const Barrier& barrier = barriers_[number];
  const unsigned expected_warps =
      barrier.expected != 0 ? barrier.expected / abi::warp_size : block_.live_warps();
  if (barrier.arrived_warps > 0 && barrier.arrived_warps >= expected_warps) complete(number);
}

}  // namespace warpsan::exec
