#include "exec/sync/barriers.h"

#include <utility>

namespace warpsan::exec {

void Barriers::start() {
  live_at_last_barrier_ = block_.live();
  std::fill_n(warps_.begin(), block_.warp_order().size(), Warp{});
  for_each_lane(std::exchange(in_use_, 0), [&](unsigned number) { barriers_[number] = {}; });
}

bool Barriers::defer_to_next_round(const Arrival& arrival) {
  const unsigned warp = warp_of(arrival.thread);
  const LaneMask gathered = barriers_[arrival.barrier].gathering[warp];
  if (gathered == 0) return false;
  const ThreadId earlier = thread_at(warp, std::countr_zero(gathered));
  if (same_place(arrival.thread, earlier)) return false;
  block_.report(Misuse::Kind::divergent_barrier, earlier, arrival.thread);
  park(arrival);
  warps_[warp].deferred |= arrival.lanes;
  check_warp_arrival(arrival.barrier, warp);
  return true;
}

void Barriers::report_divergence(Barrier& barrier, ThreadId earlier, ThreadId thread) {
  if (barrier.divergent || !(waiters_[number(thread)].aligned || waiters_[number(earlier)].aligned)) return;
  barrier.divergent = true;
  block_.report(Misuse::Kind::divergent_barrier, earlier, thread);
}

// `expected` is the count that the earlier arrivals gave.
void Barriers::report_disagreement(Barrier& barrier, std::uint32_t expected, Arrival arrival) {
  const auto threads = [&](std::uint32_t given) {
    return given != 0 ? given : block_.warp_order().size() * abi::warp_size;
  };
  const bool counts_differ = threads(expected) != threads(arrival.thread_count);
  if (barrier.divergent || (!counts_differ && barrier.votes == (arrival.op > BarrierOp::arrive))) return;
  barrier.divergent = true;
  block_.report(counts_differ ? Misuse::Kind::different_counts : Misuse::Kind::mixed_with_vote,
                arrival.thread, barrier.first);
}

// The warp has arrived with bar.arrive, which does not wait.
void Barriers::let_go_on(unsigned number, unsigned warp, LaneMask lanes) {
  barriers_[number].not_waiting &= ~(1U << warp);
  block_.observer().on_barrier_arrival(number, warp, lanes);
  block_.ready().push_front(warp, std::exchange(warps_[warp].parked, 0));
  warps_[warp].deferred = 0;
}

void Barriers::complete(unsigned barrier_number) {
  Barrier& barrier = barriers_[barrier_number];
  if (barrier.expected == 0) {
    if (block_.live() != live_at_last_barrier_) report_returns(barrier.first);
    block_.observer().on_block_barrier(block_.live(), SiteId{block_.threads()[number(barrier.first)].site});
  } else {
    block_.observer().on_counted_barrier(barrier_number, barrier.waiting);
  }

  const Tally tally = std::exchange(barrier.tally, {});
  LaneMask still_gathering = 0;
  for (const unsigned number : block_.warp_order()) {
    still_gathering |= barrier.gathering[number];
    if (barrier.waiting[number] == 0) continue;
    Warp& warp = warps_[number];
    const LaneMask lanes = std::exchange(barrier.waiting[number], 0) | std::exchange(warp.deferred, 0);
    block_.ready().push_back(number, lanes & warp.parked);
    warp.parked &= ~lanes;
    warp.tally = tally;
  }

  barrier.arrived_warps = 0;
  barrier.divergent = false;
  if (still_gathering != 0) return;
  barrier.expected = 0;
  in_use_ &= ~(1U << barrier_number);
}

// Names each return statement that threads took since the last barrier of the whole block.
void Barriers::report_returns(ThreadId waiter) {
  std::uint32_t reported_site = UINT32_MAX;
  for (unsigned warp = 0; warp < block_.warp_order().size(); ++warp)
    for_each_lane(live_at_last_barrier_[warp] & ~block_.live()[warp], [&](unsigned lane) {
      const ThreadId gone = thread_at(warp, lane);
      const std::uint32_t site = block_.threads()[number(gone)].site;
      if (std::exchange(reported_site, site) != site)
        block_.report(Misuse::Kind::barrier_after_exit, waiter, gone);
    });
  live_at_last_barrier_ = block_.live();
}

void Barriers::recheck(unsigned warp) {
  for_each_lane(in_use_, [&](unsigned number) {
    if (block_.live()[warp] != 0)
      check_warp_arrival(number, warp);
    else
      check_completion(number);
  });
}

bool Barriers::release_divergent() {
  const auto threads = static_cast<unsigned>(block_.threads().size());
  const auto waits = [&](unsigned thread) {
    return (parked(warp_of(ThreadId(thread))) & lane_bit(ThreadId(thread))) != 0;
  };
  for (unsigned a = 0; a < threads; ++a) {
    const Waiter waiter = waiters_[a];
    if (!waits(a) || !waiter.aligned) continue;
    Barrier& barrier = barriers_[waiter.barrier];
    // Who should be with `a`: the whole block, or its own warp if the barrier has a count.
    const unsigned first = barrier.expected == 0 ? 0 : a / abi::warp_size * abi::warp_size;
    const unsigned end = barrier.expected == 0 ? threads : std::min(threads, first + abi::warp_size);
    for (unsigned b = first; b < end; ++b) {
      if (!waits(b) || waiters_[b].barrier == waiter.barrier) continue;
      block_.report(Misuse::Kind::divergent_barrier, ThreadId(a), ThreadId(b));
      for (const unsigned warp : block_.warp_order())
        barrier.waiting[warp] |= std::exchange(barrier.gathering[warp], 0);
      barrier.not_waiting = 0;
      barrier.expected = threads;  // The threads that wait elsewhere are not ordered by it.
      complete(waiter.barrier);
      return true;
    }
  }
  return false;
}

}  // namespace warpsan::exec
