// Where the lanes of one warp meet: at *_sync operations by their masks, and at convergence points by
// position.
#include <algorithm>
#include <tuple>

#include "exec/block.h"

namespace warpsan::exec {

abi::WarpResult Block::meet_warp(const WarpCall& call) {
  const unsigned warp = warp_of(current_);
  WarpCall& mine = calls_[warp][lane_of(current_)];
  mine = call;
  if ((call.mask & lane_bit(current_)) == 0) {
    report(Misuse::Kind::caller_not_in_mask, current_, current_);
    return {call.value, 0};
  }
  const LaneMask arrived = warps_[warp].at_warp_op |= lane_bit(current_);
  const LaneMask needed = call.mask & live_[warp];
  if ((needed & ~arrived) == 0 && partners_of(current_) == needed) complete_warp_op(warp, needed);
  park(Activity::at_warp_op);
  return mine.result;
}

// The lanes that wait at the same operation with the same live lanes in their mask.
LaneMask Block::partners_of(ThreadId thread) const {
  const unsigned warp = warp_of(thread);
  const WarpCall& call = calls_[warp][lane_of(thread)];
  LaneMask partners = 0;
  for_each_lane(call.mask & warps_[warp].at_warp_op, [&](unsigned lane) {
    const WarpCall& other = calls_[warp][lane];
    if (other.op == call.op && ((other.mask ^ call.mask) & live_[warp]) == 0) partners |= LaneMask{1} << lane;
  });
  return partners;
}

void Block::complete_warp_op(unsigned warp, LaneMask lanes) {
  if (calls_[warp][std::countr_zero(lanes)].op == WarpOp::sync) observer_->on_warp_barrier(warp, lanes);
  exchange(calls_[warp], lanes);
  warps_[warp].at_warp_op &= ~lanes;
  wake_first(warp, lanes);
}

// A warp runs on as far as it can, which keeps few stacks in use and in the cache.
void Block::wake_first(unsigned warp, LaneMask lanes) {
  for (unsigned turn = abi::warp_size; turn-- > 0;)
    if (const ThreadId thread = thread_at(warp, turn ^ lane_order_); (lanes & lane_bit(thread)) != 0)
      ready_.push_front(thread);
}

// A mask may name lanes that exit instead of arriving.
void Block::recheck_warp_ops(unsigned warp) {
  for_each_lane(warps_[warp].at_warp_op, [&](unsigned lane) {
    const LaneMask needed = calls_[warp][lane].mask & live_[warp];
    if ((needed & ~warps_[warp].at_warp_op) == 0 && partners_of(thread_at(warp, lane)) == needed)
      complete_warp_op(warp, needed);
  });
}

// With nothing left to run: completes one operation without the lanes that it waits for in vain.
bool Block::release_incomplete_warp_op() {
  for (unsigned warp = 0; warp < warp_count_; ++warp) {
    if (warps_[warp].at_warp_op == 0) continue;
    const ThreadId waiter = thread_at(warp, std::countr_zero(warps_[warp].at_warp_op));
    const LaneMask present = partners_of(waiter);
    const LaneMask absent = calls_[warp][lane_of(waiter)].mask & live_[warp] & ~present;
    report(Misuse::Kind::lane_never_arrives, waiter, thread_at(warp, std::countr_zero(absent)));
    complete_warp_op(warp, present);
    // One cause, one finding: what it takes from the absent lanes is not reported again.
    for_each_lane(present, [&](unsigned lane) { calls_[warp][lane].result.taint = 0; });
    return true;
  }
  return false;
}

LaneMask Block::converge(std::uint32_t position, bool after_spin) {
  Lane& lane = lanes_[number(current_)];
  lane.position = position;
  lane.after_spin = after_spin;
  warps_[warp_of(current_)].converging |= lane_bit(current_);
  park(Activity::converging);
  return lane.result;
}

// Once no lane of the warp can run, those furthest behind go on together, as a GPU would let them catch up.
void Block::check_convergence(unsigned number) {
  Warp& warp = warps_[number];
  // Independent lanes do not wait for one that spins: it may be waiting for them.
  const LaneMask excused = waits_for_spinners_ ? 0 : warp.spinning;
  if ((live_[number] & ~(warp.at_barrier | warp.at_warp_op | warp.converging | excused)) != 0) return;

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

  for_each_lane(group, [&](unsigned lane) { lanes_[number * abi::warp_size + lane].result = group; });
  if (lockstep_) observer_->on_lockstep(number, group);
  warp.converging &= ~group;
  if (warp.converging == 0) warp.turns_held_back = 0;
  wake_first(number, group);
}

// In lockstep, lanes that have left a loop wait for those that still spin in it. If that lasts, the spinners
// are taken to wait for them in turn. Whether a GPU hangs then depends on how its compiler lays out the
// branches, so the block goes on without that wait. Returns whether any lane was held back in this turn.
bool Block::hold_back_for_another_turn() {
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
