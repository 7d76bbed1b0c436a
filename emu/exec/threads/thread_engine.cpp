// Starting, switching and ending the threads of a block, and telling when they only wait.
#include "exec/threads/thread_engine.h"

#include <algorithm>
#include <utility>

namespace warpsan::exec {
namespace {

// Passes of loops that poll, after which the thread and then the whole block give up their turn.
constexpr unsigned passes_per_thread_turn = 128;
constexpr unsigned passes_per_block_turn = 64 * passes_per_thread_turn;
// One pass may have begun before the last change, and one more may be needed to hear of it through a barrier.
constexpr unsigned passes_that_prove_idleness = 3;

}  // namespace

void ThreadEngine::fit_to_threads() {
  lanes_.resize(thread_count_);
  fibers_.resize(thread_count_);
  calls_.resize(warp_count_);
}

void ThreadEngine::prepare() {
  waits_for_spinners_ = lockstep_ = launch_->kernel->module->arch < 70;
  if (lockstep_) preemption_.thread = 0;
  barriers_.start();
  std::fill_n(warps_.begin(), warp_count_, Warp{});
  std::ranges::fill(lanes_, Lane{});
  for (const unsigned warp : warp_order()) ready_.push_back(warp, live()[warp]);
}

Block::Outcome ThreadEngine::run() {
  // Memory may have changed since the last turn, so idleness must be shown anew.
  activity_at_resume_ = ++activity_;
  changed_memory_ = false;
  // A preempted block is soon resumed. If that renewed its turn, the blocks that wait would never get one.
  if (interruption_ != Outcome::preempted) loop_passes_ = 0;
  worker_.adopt_caller();
  do {
    interruption_ = Outcome::finished;
    if (!ready_.empty()) worker_.switch_to(next_fiber());
    // Threads that wait for one that failed show nothing about the program.
    if (failed_) return Outcome::failed;
    if (interruption_ != Outcome::finished) return interruption_;
    if (live_warps() == 0) return Outcome::finished;
  } while (release_incomplete_warp_op() || barriers_.release_divergent());
  return Outcome::stalled;
}

void ThreadEngine::abandon() {
  for (Lane& lane : lanes_)
    if (Fiber* fiber = std::exchange(lane.fiber, nullptr)) fiber->discard();
}

void ThreadEngine::fiber_entry(boost::context::detail::transfer_t from) {
  Fiber::entered(from);
  ThreadEngine& engine = of(*running);
  Fiber& fiber = *engine.lanes_[number(engine.current_)].fiber;
  const auto entry = engine.launch_->kernel->entry;
  const std::byte* parameters = engine.launch_->parameters.data();
  for (;;) {
    entry(&engine.threads_[number(engine.current_)], parameters);
    engine.retire_current();
    if (engine.ready_.empty() || engine.lanes_[number(engine.ready_[0])].activity != Activity::unstarted)
      break;
    engine.begin_thread(engine.ready_.pop_front(), fiber);
  }
  fiber.leave_for(engine.next_fiber());
}

void ThreadEngine::begin_thread(ThreadId id, Fiber& fiber) {
  current_ = id;
  Lane& lane = lanes_[number(id)];
  lane.fiber = &fiber;
  lane.activity = Activity::running;
  abi::Thread& thread = threads_[number(id)];
  thread.call_path = 0;
  thread.stuck_in = nullptr;
  thread.stack_limit = reinterpret_cast<std::uintptr_t>(fiber.stack().bottom) + Stack::reserve + frame_bytes_;
  running = &thread;
}

void ThreadEngine::retire_current() {
  Lane& lane = lanes_[number(current_)];
  lane.fiber = nullptr;
  lane.activity = Activity::exited;
  ++activity_;
  const unsigned warp = warp_of(current_);
  keep_live(warp, live()[warp] & ~lane_bit(current_));
  barriers_.note_return(warp);
  if (warps_[warp].at_warp_op != 0) recheck_warp_ops(warp);
  if (warps_[warp].converging != 0) check_convergence(warp);
}

// Makes the first ready thread current. With none, the worker gets its turn back.
Fiber& ThreadEngine::next_fiber() {
  if (ready_.empty()) return worker_;
  const ThreadId next = ready_.pop_front();
  Lane& lane = lanes_[number(next)];
  if (lane.activity == Activity::unstarted) {
    fibers_[number(next)].create(Stack::take(stack_bytes_), fiber_entry);
    begin_thread(next, fibers_[number(next)]);
  } else {
    current_ = next;
    lane.activity = Activity::running;
    running = &threads_[number(next)];
  }
  return *lane.fiber;
}

// Suspends the running thread until it is first in the ready queue.
void ThreadEngine::park(Activity activity) {
  Lane& lane = lanes_[number(current_)];
  lane.activity = activity;
  if (running->stuck_in == nullptr) ++activity_;
  if (warps_[warp_of(current_)].converging != 0) check_convergence(warp_of(current_));
  if (Fiber& next = next_fiber(); &next != lane.fiber) lane.fiber->switch_to(next);
}

void ThreadEngine::yield_thread(Activity activity) {
  Warp& warp = warps_[warp_of(current_)];
  const LaneMask spinner = activity == Activity::spinning ? lane_bit(current_) : 0;
  warp.spinning |= spinner;
  ready_.push_back(current_);
  park(activity);
  warp.spinning &= ~spinner;
}

void ThreadEngine::yield_block(Outcome outcome) {
  if (outcome != Outcome::preempted && hold_back_for_another_turn()) outcome = Outcome::polling;
  interruption_ = outcome;
  Lane& lane = lanes_[number(current_)];
  if (outcome != Outcome::preempted) lane.activity = Activity::spinning;
  if (running->stuck_in == nullptr) ++activity_;
  ready_.push_front(current_);
  lane.fiber->switch_to(worker_);
}

void ThreadEngine::exit_thread() {
  Fiber& fiber = *lanes_[number(current_)].fiber;
  retire_current();
  fiber.leave_for(next_fiber());
}

void ThreadEngine::drop_failed_thread(ThreadId thread) {
  Lane& lane = lanes_[number(thread)];
  lane.activity = Activity::failed;
  std::exchange(lane.fiber, nullptr)->leave_for(next_fiber());
}

// Ends one pass of a loop that may be waiting, such as `while (*flag == 0) {}`. A pass that repeats the last
// one's `state` did nothing. Once every ready thread repeats itself with no activity in between, the block
// has stalled.
void ThreadEngine::pass_loop(abi::LoopWatch& watch, std::uint64_t state, std::uint32_t site) {
  abi::Thread& thread = *running;
  thread.site = site;
  const bool repeats = watch.passes++ > 0 && watch.state == state;
  watch.state = state;
  if (!repeats) {
    if (thread.stuck_in == &watch) thread.stuck_in = nullptr;
    if (++loop_passes_ % passes_per_thread_turn != 0) return;
    if (loop_passes_ >= passes_per_block_turn) yield_block(Outcome::polling);
    yield_thread(Activity::spinning);
    return;
  }

  if (std::exchange(thread.stuck_in, &watch) != &watch) ++activity_;
  Lane& lane = lanes_[number(current_)];
  if (std::exchange(lane.idle_since, activity_) != activity_) lane.idle_passes = 0;
  if (lane.idle_passes < passes_that_prove_idleness) {
    ++lane.idle_passes;
  } else if (++idle_yields_ > ready_.size()) {
    idle_yields_ = 0;
    if (all_ready_threads_idle()) yield_block(Outcome::stalled);
  }
  if (++loop_passes_ >= passes_per_block_turn + 8 * thread_count_) yield_block(Outcome::polling);
  yield_thread(Activity::spinning);
}

bool ThreadEngine::all_ready_threads_idle() const {
  for (unsigned position = 0; position < ready_.size(); ++position) {
    const Lane& lane = lanes_[number(ready_[position])];
    if (lane.idle_since != activity_ || lane.idle_passes < passes_that_prove_idleness) return false;
  }
  return true;
}

ThreadStatus ThreadEngine::status(ThreadId thread) const {
  return {id(), thread, lanes_[number(thread)].activity, SiteId{threads_[number(thread)].site},
          calls_[warp_of(thread)][lane_of(thread)].mask};
}

}  // namespace warpsan::exec
