// The sixteen barriers of a block. As on a GPU they count warps: a warp arrives once all its live lanes have.
#include <algorithm>
#include <utility>

#include "exec/block.h"

namespace warpsan::exec {

std::uint32_t Block::wait_at_barrier(std::uint32_t barrier_number, std::uint32_t threads, bool predicate,
                                     BarrierOp op, Alignment alignment) {
  if (barrier_number >= barrier_count || threads % abi::warp_size != 0 ||
      (op == BarrierOp::arrive && threads == 0)) {
    report(Misuse::Kind::invalid_barrier, current_, current_);
    fail_thread(current_);
  }
  const unsigned warp = warp_of(current_);
  const LaneMask bit = lane_bit(current_);
  Barrier& barrier = barriers_[barrier_number];
  Lane& lane = lanes_[number(current_)];
  lane.barrier = static_cast<std::uint8_t>(barrier_number);
  lane.aligned = alignment == Alignment::aligned;

  // A warp in lockstep runs one path at a time, and each path's arrival counts for the whole warp.
  while (lockstep_ && barrier.gathering[warp] != 0) {
    const ThreadId earlier = thread_at(warp, std::countr_zero(barrier.gathering[warp]));
    if (same_place(current_, earlier)) break;
    report(Misuse::Kind::divergent_barrier, earlier, current_);
    warps_[warp].deferred |= bit;
    warps_[warp].at_barrier |= bit;
    check_warp_arrival(barrier_number, warp);
    park(Activity::at_barrier);
  }

  if ((barriers_in_use_ >> barrier_number & 1) == 0) {
    barriers_in_use_ |= 1U << barrier_number;
    barrier.first = current_;
  }
  barrier.expected = std::max(barrier.expected, threads);
  compare_with_earlier_arrivals(barrier, barrier.expected == 0);
  ++barrier.voters;
  barrier.votes += predicate ? 1 : 0;
  if (op == BarrierOp::arrive) barrier.not_waiting |= LaneMask{1} << warp;
  barrier.gathering[warp] |= bit;
  warps_[warp].at_barrier |= bit;
  check_warp_arrival(barrier_number, warp);
  park(Activity::at_barrier);

  const std::uint32_t votes = lane.result & 0xffff;
  if (op == BarrierOp::all) return votes == lane.result >> 16 ? 1 : 0;
  return op == BarrierOp::any ? std::min(votes, 1U) : votes;
}

bool Block::same_place(ThreadId a, ThreadId b) const {
  const abi::Thread& first = threads_[number(a)];
  const abi::Thread& second = threads_[number(b)];
  return first.site == second.site && first.call_path == second.call_path;
}

// An aligned barrier is one instruction for the whole block, or for each warp if it has a count.
void Block::compare_with_earlier_arrivals(Barrier& barrier, bool whole_block) {
  const LaneMask lanes = barrier.gathering[warp_of(current_)];
  if (barrier.divergent || (!whole_block && lanes == 0)) return;
  const ThreadId earlier =
      whole_block ? barrier.first : thread_at(warp_of(current_), std::countr_zero(lanes));
  if (same_place(current_, earlier) || !(lanes_[number(current_)].aligned || lanes_[number(earlier)].aligned))
    return;
  barrier.divergent = true;
  report(Misuse::Kind::divergent_barrier, earlier, current_);
}

void Block::check_warp_arrival(unsigned number, unsigned warp) {
  Barrier& barrier = barriers_[number];
  const LaneMask lanes = barrier.gathering[warp];
  if (lanes == 0 || (lanes | warps_[warp].deferred) != live_[warp]) return;
  barrier.gathering[warp] = 0;
  ++barrier.arrived_warps;
  if ((barrier.not_waiting >> warp & 1) != 0) {
    barrier.not_waiting &= ~(LaneMask{1} << warp);
    observer_->on_barrier_arrival(number, warp, lanes);
    wake_first(warp, std::exchange(warps_[warp].at_barrier, 0));
    warps_[warp].deferred = 0;
  } else {
    barrier.waiting[warp] = lanes;
  }
  check_completion(number);
}

void Block::check_completion(unsigned number) {
  const Barrier& barrier = barriers_[number];
  const unsigned expected_warps = barrier.expected != 0 ? barrier.expected / abi::warp_size : live_warps_;
  if (barrier.arrived_warps > 0 && barrier.arrived_warps >= expected_warps) complete_barrier(number);
}

void Block::complete_barrier(unsigned barrier_number) {
  Barrier& barrier = barriers_[barrier_number];
  if (barrier.expected == 0) {
    if (live_ != live_at_last_barrier_) report_exits(barrier.first);
    observer_->on_block_barrier(live_, SiteId{threads_[number(barrier.first)].site});
  } else {
    observer_->on_counted_barrier(barrier_number, barrier.waiting);
  }

  const std::uint32_t result = barrier.voters << 16 | barrier.votes;
  LaneMask still_gathering = 0;
  for (const unsigned warp : std::span(warp_order_.data(), warp_count_)) {
    still_gathering |= barrier.gathering[warp];
    if (barrier.waiting[warp] == 0) continue;
    const LaneMask lanes = std::exchange(barrier.waiting[warp], 0) | std::exchange(warps_[warp].deferred, 0);
    warps_[warp].at_barrier &= ~lanes;
    for (unsigned turn = 0; turn < abi::warp_size; ++turn) {
      const ThreadId thread = thread_at(warp, turn ^ lane_order_);
      if ((lanes & lane_bit(thread)) == 0) continue;
      lanes_[number(thread)].result = result;
      ready_.push_back(thread);
    }
  }

  barrier.arrived_warps = barrier.voters = barrier.votes = 0;
  barrier.divergent = false;
  if (still_gathering != 0) return;
  barrier.expected = 0;
  barriers_in_use_ &= ~(1U << barrier_number);
}

// Names each return that threads took since the last barrier.
void Block::report_exits(ThreadId waiter) {
  std::uint32_t reported_site = UINT32_MAX;
  for (unsigned warp = 0; warp < warp_count_; ++warp)
    for_each_lane(live_at_last_barrier_[warp] & ~live_[warp], [&](unsigned lane) {
      const ThreadId gone = thread_at(warp, lane);
      const std::uint32_t site = threads_[number(gone)].site;
      if (std::exchange(reported_site, site) != site) report(Misuse::Kind::barrier_after_exit, waiter, gone);
    });
  live_at_last_barrier_ = live_;
}

void Block::recheck_barriers(unsigned warp) {
  for_each_lane(barriers_in_use_, [&](unsigned number) {
    if (live_[warp] != 0)
      check_warp_arrival(number, warp);
    else
      check_completion(number);
  });
}

// With nothing left to run: if threads that need the whole block, or lanes of one warp, wait at barriers of
// different numbers, lets the first of these barriers go.
bool Block::release_divergent_barriers() {
  for (unsigned a = 0; a < thread_count_; ++a) {
    const Lane& lane = lanes_[a];
    if (lane.activity != Activity::at_barrier || !lane.aligned) continue;
    Barrier& barrier = barriers_[lane.barrier];
    const unsigned first = barrier.expected == 0 ? 0 : a / abi::warp_size * abi::warp_size;
    const unsigned end =
        barrier.expected == 0 ? thread_count_ : std::min(thread_count_, first + abi::warp_size);
    for (unsigned b = first; b < end; ++b) {
      if (lanes_[b].activity != Activity::at_barrier || lanes_[b].barrier == lane.barrier) continue;
      report(Misuse::Kind::divergent_barrier, ThreadId(a), ThreadId(b));
      for (unsigned warp = 0; warp < warp_count_; ++warp)
        barrier.waiting[warp] |= std::exchange(barrier.gathering[warp], 0);
      barrier.not_waiting = 0;
      barrier.expected = thread_count_;  // The threads that wait elsewhere are not ordered by it.
      complete_barrier(lane.barrier);
      return true;
    }
  }
  return false;
}

}  // namespace warpsan::exec
