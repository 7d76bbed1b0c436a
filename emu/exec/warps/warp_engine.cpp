#include "exec/warps/warp_engine.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "exec/sync/masks.h"
#include "exec/warps/warp_vectors.h"

namespace warpsan::exec {
namespace {

// Passes of loops that may be waiting, after which the warp and then the whole block give up their turn.
constexpr unsigned passes_per_warp_turn = 64;
constexpr unsigned passes_per_block_turn = 32 * passes_per_warp_turn;
constexpr unsigned cost_of_repeating = 8;

}  // namespace

void WarpEngine::fit_to_threads() {
  fibers_.resize(warp_count_);
  indices_.resize(3 * std::size_t{abi::max_block_threads});
  for (const abi::Thread& thread : threads())
    for (unsigned axis = 0; axis < 3; ++axis)
      indices_[axis * abi::max_block_threads + thread.linear] = thread.index[axis];
}

void WarpEngine::prepare() {
  barriers_.start();
  postponed_.clear();
  for (const unsigned warp : warp_order()) {
    warps_[warp] = {};
    ready_.push_back(thread_at(warp, 0));
  }
  running_warp_.block = &state();
  running_warp_.lane_order = ready_.lane_order();
  running_warp_.site_base = static_cast<std::uint32_t>(launch_->kernel->module->site_base);
  stack_bytes_ += launch_->kernel->warp_stack_bytes;
}

Block::Outcome WarpEngine::run() {
  activity_at_resume_ = ++activity_;
  changed_memory_ = false;
  if (interruption_ != Outcome::preempted) passes_ = 0;
  worker_.adopt_caller();
  interruption_ = Outcome::finished;
  worker_.switch_to(next_fiber());
  return failed_ ? Outcome::failed : interruption_;
}

void WarpEngine::abandon() {
  for (const unsigned warp : warp_order())
    if (Fiber* fiber = std::exchange(warps_[warp].fiber, nullptr)) fiber->discard();
}

// A warp that ends hands its stack straight to the next, if that has not started yet.
void WarpEngine::fiber_entry(boost::context::detail::transfer_t from) {
  Fiber::entered(from);
  auto& engine = static_cast<WarpEngine&>(Block::of(*running));
  Fiber& fiber = *engine.current_warp().fiber;
  const auto entry = engine.launch_->kernel->warp_entry;
  const std::byte* parameters = engine.launch_->parameters.data();
  for (;;) {
    entry(&engine.running_warp_, parameters);
    engine.retire_current();
    if (engine.ready_.empty() || engine.warps_[warp_of(engine.ready_[0])].activity != Activity::unstarted)
      break;
    engine.enter_next_warp().fiber = &fiber;
  }
  fiber.leave_for(engine.next_fiber());
}

WarpEngine::Warp& WarpEngine::enter_next_warp() {
  current_ = ready_.pop_front();
  Warp& warp = current_warp();
  warp.activity = Activity::running;
  const unsigned first = number(thread_at(warp_of(current_), 0));
  running_warp_.first = first;
  running_warp_.threads = running = &threads_[first];
  running_warp_.indices = &indices_[first];
  running_warp_.alive = whole_warp(warp_of(current_)) & ~warp.failed;
  return warp;
}

void WarpEngine::retire_current() {
  current_warp().fiber = nullptr;
  ++activity_;
  keep_live(warp_of(current_), current_warp().failed);
  barriers_.note_return(warp_of(current_));
}

// Makes the first ready warp current. With none, the worker gets its turn back.
Fiber& WarpEngine::next_fiber() {
  if (ready_.empty()) return worker_;
  Warp& warp = enter_next_warp();
  if (warp.fiber == nullptr) {
    warp.fiber = &fibers_[warp_of(current_)];
    warp.fiber->create(Stack::take(stack_bytes_), fiber_entry);
  }
  return *warp.fiber;
}

// Suspends the running warp until it is first in the ready queue.
[[gnu::always_inline]] inline void WarpEngine::park() {
  Fiber& own = *current_warp().fiber;
  if (Fiber& next = next_fiber(); &next != &own) own.switch_to(next);
}

void WarpEngine::preempt_block() {
  ++activity_;
  yield_block(Outcome::preempted);
}

void WarpEngine::yield_block(Outcome outcome) {
  interruption_ = outcome;
  ready_.push_front(current_);
  current_warp().fiber->switch_to(worker_);
}

void WarpEngine::preempt_fiber() {
  ready_.push_back(current_);
  park();
}

void WarpEngine::give_up() {
  observer().on_giving_up();
  failed_ = true;
  leave_failed_warp();
}

LaneMask WarpEngine::converge(LaneMask lanes) {
  lanes &= running_warp_.alive;
  if (lanes != 0 && launch_->kernel->module->arch < 70) observer().on_lockstep(warp_of(current_), lanes);
  return lanes;
}

void WarpEngine::pass_loop(LaneMask lanes, LaneMask repeating, LaneMask late, std::uint32_t site) {
  if (failed_) leave_failed_warp();
  const bool repeats = (lanes & ~repeating) == 0;
  if ((lanes & late) != 0 && (repeats || lanes != live()[warp_of(current_)])) give_up();
  if (!repeats) ++activity_;
  if (std::exchange(idle_since_, activity_) != activity_) idle_passes_ = 0;
  passes_ += repeats ? cost_of_repeating : 1;
  if (!repeats && passes_ % passes_per_warp_turn != 0 && passes_ < passes_per_block_turn) return;

  current_warp().site = site;
  current_warp().activity = Activity::spinning;
  if (repeats && ++idle_passes_ > 2 * (ready_.size() + 1))
    yield_block(Outcome::stalled);
  else if (passes_ >= passes_per_block_turn)
    yield_block(Outcome::polling);
  preempt_fiber();
}

std::uint32_t WarpEngine::wait_at_barrier(LaneMask lanes, LaneMask votes, BarrierOp op, Alignment alignment,
                                          std::uint32_t site) {
  const unsigned warp_number = warp_of(current_);
  Warp& warp = current_warp();
  if ((lanes &= running_warp_.alive) == 0) leave_failed_warp();
  keep_live(warp_number, lanes | warp.failed);
  ++activity_;
  warp.activity = Activity::at_barrier;
  warp.site = site;
  if (!postponed_.empty()) report_postponed();

  // The lane that would arrive first on the other engine speaks for the warp, so both name the same thread.
  const ThreadId first = ready_.first_of(warp_number, lanes);
  threads_[number(first)].site = site;
  if (op == BarrierOp::sync) {
    // With a constant for `op`, the common case is much shorter.
    barriers_.arrive({first, lanes, 1, 0, BarrierOp::sync, alignment});
    park();
    return 0;
  }
  const auto count = [](LaneMask mask) { return static_cast<unsigned>(std::popcount(mask)); };
  barriers_.arrive({first, lanes, count(lanes), count(votes), op, alignment});
  park();
  return barriers_.result(warp_number, op);
}

// One warp operation of the running warp, as sync/masks.h sees it.
struct WarpEngine::Calls {
  [[nodiscard]] WarpOp op(unsigned /*lane*/) const { return operation; }
  [[nodiscard]] LaneMask mask(unsigned lane) const { return engine.running_warp_.members[lane]; }
  void synchronize(LaneMask lanes) const {
    engine.observer().on_warp_barrier(warp_of(engine.current_), lanes);
  }
  void exchange(LaneMask lanes) const { exec::exchange(engine.running_warp_, lanes, operation, site); }
  void clear_taint(unsigned lane) const { engine.running_warp_.taint[lane] = 0; }

  void report(Misuse::Kind kind, unsigned lane, unsigned other) const {
    if (others == abi::Others::unknown) engine.give_up();
    const unsigned warp = warp_of(engine.current_);
    const MaskMisuse found{kind,
                           thread_at(warp, lane),
                           thread_at(warp, other),
                           site,
                           present,
                           live,
                           std::to_array(engine.running_warp_.members)};
    if ((present >> other & 1) != 0) return engine.report_now(found);
    const auto known = std::ranges::find_if(engine.postponed_, [&](const MaskMisuse& each) {
      return each.site == site && each.thread == found.thread;
    });
    if (known != engine.postponed_.end())
      ++known->times;
    else
      engine.postponed_.push_back(found);
  }

  WarpEngine& engine;
  WarpOp operation;
  std::uint32_t site;
  LaneMask present;
  LaneMask live;
  abi::Others others;
};

void WarpEngine::meet(LaneMask lanes, WarpOp op, std::uint32_t site, abi::Others others) {
  if (current_warp().failed != 0) leave_failed_warp();
  current_warp().site = site;
  const Calls calls{*this, op, site, lanes, others != abi::Others::exit ? running_warp_.alive : lanes,
                    others};
  LaneMask named = 0;
  if (calls.live != lanes) for_each_lane(lanes, [&](unsigned lane) { named |= running_warp_.members[lane]; });
  if ((named & calls.live & ~lanes) != 0 || !all_in_every_mask(running_warp_, lanes))
    return meet_in_groups(calls);
  complete_group(calls, std::countr_zero(lanes), {.present = lanes, .absent = 0});
}

// The lanes have several masks, or some that are live are not here.
void WarpEngine::meet_in_groups(Calls calls) {
  LaneMask left_out = 0;
  for_each_lane(calls.present, [&](unsigned lane) {
    if (check_own_mask(calls, lane)) return;
    calls.clear_taint(lane);
    left_out |= LaneMask{1} << lane;
  });

  const LaneMask arrived = calls.present & ~left_out;
  for (LaneMask rest = arrived; rest != 0;) {
    const unsigned lane = std::countr_zero(rest);
    const LaneGroup group = group_of(calls, lane, arrived, calls.live & ~left_out);
    complete_group(calls, lane, group);
    rest &= ~group.present;
  }
}

void WarpEngine::report_now(const MaskMisuse& misuse) {
  being_reported_ = &misuse;
  for (std::uint64_t n = 0; n < misuse.times; ++n) report(misuse.kind, misuse.thread, misuse.other);
  being_reported_ = nullptr;
}

// The running warp has come to a barrier, so it is now known where its absent lanes wait.
void WarpEngine::report_postponed() {
  std::erase_if(postponed_, [&](const MaskMisuse& misuse) {
    if (warp_of(misuse.thread) != warp_of(current_)) return false;
    if (!failed_) report_now(misuse);
    return true;
  });
}

// A lane that fails jumps back to here. The frame says whose turns are left, so the loop goes on with those.
void WarpEngine::take_turns(LaneMask lanes, abi::LaneLoop loop, void* frame) {
  const LaneMask turns = ready_.turns_of(lanes & running_warp_.alive);
  std::memcpy(frame, &turns, sizeof turns);
  std::jmp_buf after_failure;
  current_warp().after_failure = &after_failure;
  _setjmp(after_failure);
  loop(&running_warp_, frame);
}

void WarpEngine::drop_failed_thread(ThreadId thread) {
  current_warp().failed |= lane_bit(thread);
  running_warp_.alive &= ~lane_bit(thread);
  if (running_warp_.alive == 0) leave_failed_warp();
  _longjmp(*current_warp().after_failure, 1);
}

void WarpEngine::leave_failed_warp() {
  current_warp().activity = Activity::failed;
  std::exchange(current_warp().fiber, nullptr)->leave_for(next_fiber());
}

ThreadStatus WarpEngine::status(ThreadId thread) const {
  if (const MaskMisuse* then = being_reported_; then != nullptr && warp_of(thread) == warp_of(then->thread)) {
    if ((then->present & lane_bit(thread)) != 0)
      return {id(), thread, Activity::at_warp_op, SiteId{then->site}, then->masks[lane_of(thread)]};
    if ((then->live & lane_bit(thread)) == 0) return {id(), thread, Activity::exited, {}, 0};
  }
  const Warp& warp = warps_[warp_of(thread)];
  ThreadStatus status{id(), thread, warp.activity, SiteId{warp.site}, 0};
  if ((warp.failed & lane_bit(thread)) != 0) {
    status.activity = Activity::failed;
  } else if ((live()[warp_of(thread)] & lane_bit(thread)) == 0) {
    status.activity = Activity::exited;
    status.site = SiteId{threads_[number(thread)].site};
  }
  return status;
}

}  // namespace warpsan::exec
