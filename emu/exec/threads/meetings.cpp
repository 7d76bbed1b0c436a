// Where threads wait for each other: at barriers, at warp operations, and at convergence points.
#include <algorithm>
#include <tuple>

#include "exec/sync/masks.h"
#include "exec/threads/thread_engine.h"

namespace warpsan::exec {

std::uint32_t ThreadEngine::wait_at_barrier(std::uint32_t barrier, std::uint32_t threads, bool predicate,
                                            BarrierOp op, Alignment alignment) {
  const Arrival arrival{current_, lane_bit(current_), 1,       predicate ? 1U : 0U,
                        op,       alignment,          barrier, threads};
  if (!Barriers::is_valid(arrival)) {
    report(Misuse::Kind::invalid_barrier, current_, current_);
    fail_thread(current_);
  }
  while (lockstep_ && barriers_.defer_to_next_round(arrival)) park(Activity::at_barrier);
  barriers_.arrive(arrival);
  park(Activity::at_barrier);
  return barriers_.result(warp_of(current_), op);
}

// The last warp operation that each lane of one warp has called, as sync/masks.h sees it.
struct ThreadEngine::Calls {
  Calls(ThreadEngine& engine, unsigned warp) : engine(engine), warp(warp), calls(engine.calls_[warp]) {}

  [[nodiscard]] WarpOp op(unsigned lane) const { return calls[lane].op; }
  [[nodiscard]] LaneMask mask(unsigned lane) const { return calls[lane].mask; }
  void synchronize(LaneMask lanes) const { engine.observer().on_warp_barrier(warp, lanes); }
  void exchange(LaneMask lanes) const { exec::exchange(calls, lanes); }
  void clear_taint(unsigned lane) const { calls[lane].result.taint = 0; }
  void report(Misuse::Kind kind, unsigned lane, unsigned other) const {
    engine.report(kind, thread_at(warp, lane), thread_at(warp, other));
  }

  ThreadEngine& engine;
  unsigned warp;
  WarpCalls& calls;
};

abi::WarpResult ThreadEngine::meet_warp(const WarpCall& call) {
  const unsigned warp = warp_of(current_);
  const unsigned lane = lane_of(current_);
  const Calls calls(*this, warp);
  WarpCall& mine = calls.calls[lane] = call;
  if (!check_own_mask(calls, lane)) return {call.value, 0};
  warps_[warp].at_warp_op |= lane_bit(current_);
  check_warp_op(warp, lane);
  park(Activity::at_warp_op);
  return mine.result;
}

// Completes the operation that this lane waits at, if its whole group is there.
[[gnu::always_inline]] inline void ThreadEngine::check_warp_op(unsigned warp, unsigned lane) {
  const Calls calls(*this, warp);
  const LaneMask arrived = warps_[warp].at_warp_op;
  if ((calls.mask(lane) & live()[warp] & ~arrived) != 0) return;
  const LaneGroup group = group_of(calls, lane, arrived, live()[warp]);
  if (group.absent != 0) return;
  if (lockstep_ && calls.op(lane) != WarpOp::sync) [[unlikely]]
    for_each_lane(group.present, [&](unsigned other) {
      if (calls.calls[other].site != calls.calls[lane].site)
        calls.report(Misuse::Kind::divergent_exchange, lane, other);
    });
  complete_group(calls, lane, group);
  wake_from_warp_op(warp, group.present);
}

// A mask may name lanes that return instead of arriving.
void ThreadEngine::recheck_warp_ops(unsigned warp) {
  for_each_lane(warps_[warp].at_warp_op, [&](unsigned lane) { check_warp_op(warp, lane); });
}

// With nothing left to run: completes one operation without the lanes that it waits for in vain.
bool ThreadEngine::release_incomplete_warp_op() {
  for (unsigned warp = 0; warp < warp_count_; ++warp) {
    const LaneMask arrived = warps_[warp].at_warp_op;
    if (arrived == 0) continue;
    const Calls calls(*this, warp);
    const unsigned lane = std::countr_zero(arrived);
    const LaneGroup group = group_of(calls, lane, arrived, live()[warp]);
    complete_group(calls, lane, group);
    wake_from_warp_op(warp, group.present);
    return true;
  }
  return false;
}

// They go to the front: a warp that runs on as far as it can keeps few stacks in use and in the cache.
void ThreadEngine::wake_from_warp_op(unsigned warp, LaneMask lanes) {
  warps_[warp].at_warp_op &= ~lanes;
  ready_.push_front(warp, lanes);
}

bool ThreadEngine::meet_warpgroup() {
  constexpr unsigned warps = 4;
  const unsigned first = warp_of(current_) / warps * warps;
  warps_[warp_of(current_)].at_warpgroup |= lane_bit(current_);
  const std::span group(&warps_[first], warps);
  if (!std::ranges::all_of(group, [](const Warp& warp) { return warp.at_warpgroup == ~LaneMask{0}; })) {
    park(Activity::at_barrier);
    return false;
  }
  warps_[warp_of(current_)].at_warpgroup &= ~lane_bit(current_);
  for (unsigned warp = first + warps; warp-- > first;)
    ready_.push_front(warp, std::exchange(warps_[warp].at_warpgroup, 0));
  return true;
}

LaneMask ThreadEngine::converge(std::uint32_t position, bool after_spin) {
  Lane& lane = lanes_[number(current_)];
  lane.position = position;
  lane.after_spin = after_spin;
  warps_[warp_of(current_)].converging |= lane_bit(current_);
  park(Activity::converging);
  return lane.converged_with;
}

// Once no lane of the warp can run, those furthest behind go on together, as a GPU would let them catch up.
void ThreadEngine::check_convergence(unsigned number) {
  Warp& warp = warps_[number];
  // Independent lanes do not wait for one that spins: it may be waiting for them.
  const LaneMask excused = waits_for_spinners_ ? 0 : warp.spinning;
  if ((live()[number] &
       ~(barriers_.parked(number) | warp.at_warp_op | warp.at_warpgroup | warp.converging | excused)) != 0)
    return;

  const auto place = [&](unsigned lane) {
    const unsigned thread = number * abi::warp_size + lane;
    // Lanes inside a call are behind those that have returned from it.
    return std::tuple(threads_[thread].call_path == 0, threads_[thread].call_path, lanes_[thread].position);
  };
  auto earliest = place(std::countr_zero(warp.converging));
  for_each_lane(warp.converging, [&](unsigned lane) { earliest = std::min(earliest, place(lane)); });
  LaneMask group = 0;
  for_each_lane(warp.converging, [&](unsigned lane) { group |= LaneMask{place(lane) == earliest} << lane; });

  // In lockstep, a lane that has left a spin loop cannot go on before the others leave it too.
  if (warp.spinning != 0 && lanes_[number * abi::warp_size + std::countr_zero(group)].after_spin) return;

  for_each_lane(group, [&](unsigned lane) { lanes_[number * abi::warp_size + lane].converged_with = group; });
  if (lockstep_) observer().on_lockstep(number, group);
  warp.converging &= ~group;
  if (warp.converging == 0) warp.turns_held_back = 0;
  ready_.push_front(number, group);
}

// In lockstep, lanes that have left a loop wait for those that still spin in it. If that lasts, the spinners
// are taken to wait for them in turn. Whether a GPU hangs then depends on how its compiler lays out the
// branches, so the block goes on without that wait. Returns whether any lane was held back in this turn.
bool ThreadEngine::hold_back_for_another_turn() {
  constexpr unsigned patience = 256;
  if (!waits_for_spinners_) return false;
  bool any = false;
  for (Warp& warp : std::span(warps_.data(), warp_count_)) {
    if (warp.converging == 0) continue;
    any = true;
    if (++warp.turns_held_back == patience) waits_for_spinners_ = false;
  }
  if (any) ++activity_;  // Those lanes can still run, so this is no deadlock.
  return any;
}

}  // namespace warpsan::exec
