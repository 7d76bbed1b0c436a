// Starting, switching and ending the threads of a block, and telling when they only wait.
#include "exec/block.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "model/options.h"

namespace warpsan::exec {
namespace {

// Passes of loops that poll, after which the thread and then the whole block give up their turn.
constexpr unsigned passes_per_thread_turn = 128;
constexpr unsigned passes_per_block_turn = 64 * passes_per_thread_turn;
// One pass may have begun before the last change, and one more may be needed to hear of it through a barrier.
constexpr unsigned passes_that_prove_idleness = 3;

// CPU frames are larger than a GPU's, so recursion gets far more than cudaLimitStackSize grants.
constexpr std::size_t stack_limit_factor = 16;
constexpr std::size_t least_recursion_bytes = std::size_t{256} << 10;
constexpr std::size_t spill_bytes = std::size_t{16} << 10;

}  // namespace

abi::Thread* Block::current_thread() { return running; }

void Block::start(const LaunchConfig& launch, BlockId id, std::uint64_t seed, Preemption preemption,
                  bool by_warps, BlockObserver& observer) {
  by_warps_ = by_warps;
  launch_ = &launch;
  observer_ = &observer;
  id_ = id;
  preemption_ = preemption;
  random_ = Random(mix(seed) + launch.serial, number(id));
  waits_for_spinners_ = lockstep_ = launch.kernel->module->arch < 70;
  failed_ = false;
  clock_ = 0;

  frame_bytes_ = launch.kernel->local_bytes + spill_bytes;
  stack_bytes_ = 2 * frame_bytes_;
  if ((launch.kernel->traits & abi::trait::deep_stack) != 0)
    stack_bytes_ += std::max(least_recursion_bytes, stack_limit_factor * launch.stack_limit);

  const Dim3 index = launch.grid.at(number(id));
  std::ranges::copy(std::array{index.x, index.y, index.z}, state_.index);
  std::ranges::copy(std::array{launch.grid.x, launch.grid.y, launch.grid.z}, state_.grid_dim);
  state_.engine = this;
  shape_threads(launch);

  live_warps_ = warp_count_;
  live_.fill(0);
  for (unsigned warp = 0; warp < warp_count_; ++warp) live_[warp] = whole_warp(warp);
  order_threads(seed);
  if (by_warps)
    start_warps();
  else
    start_fibers();
}

void Block::start_fibers() {
  live_at_last_barrier_ = live_;
  std::fill_n(warps_.begin(), warp_count_, Warp{});
  for_each_lane(std::exchange(barriers_in_use_, 0), [&](unsigned number) { barriers_[number] = {}; });
  std::fill_n(lanes_.begin(), thread_count_, Lane{});
  ready_.clear();
  for (const unsigned warp : std::span(warp_order_.data(), warp_count_))
    for (unsigned turn = 0; turn < abi::warp_size; ++turn)
      if (const ThreadId thread = thread_at(warp, turn ^ lane_order_); number(thread) < thread_count_)
        ready_.push_back(thread);
}

void Block::shape_threads(const LaunchConfig& launch) {
  const std::array dim{launch.block.x, launch.block.y, launch.block.z};
  if (std::ranges::equal(dim, state_.dim)) return;
  std::ranges::copy(dim, state_.dim);
  thread_count_ = static_cast<unsigned>(launch.block.volume());
  warp_count_ = (thread_count_ + abi::warp_size - 1) / abi::warp_size;
  threads_.resize(thread_count_);
  lanes_.resize(thread_count_);
  fibers_.resize(thread_count_);
  calls_.resize(warp_count_);
  indices_.resize(3 * std::size_t{abi::max_block_threads});
  for (std::uint32_t linear = 0; linear < thread_count_; ++linear) {
    const Dim3 index = launch.block.at(linear);
    threads_[linear] = {&state_, {index.x, index.y, index.z}, linear, 0, 0, 0, 0, nullptr};
    for (unsigned axis = 0; axis < 3; ++axis)
      indices_[axis * abi::max_block_threads + linear] = threads_[linear].index[axis];
  }
}

void Block::order_threads(std::uint64_t seed) {
  const std::span order(warp_order_.data(), warp_count_);
  std::iota(order.begin(), order.end(), 0);
  lane_order_ = 0;
  if (seed == reverse_order_seed) {
    std::ranges::reverse(order);
    lane_order_ = abi::warp_size - 1;
  } else if (seed != 0) {
    random_.shuffle(order);
    lane_order_ = random_.below(abi::warp_size);
  }
}

Block::Outcome Block::run() {
  if (by_warps_) return run_warps();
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
    if (live_warps_ == 0) return Outcome::finished;
  } while (release_incomplete_warp_op() || release_divergent_barriers());
  return Outcome::stalled;
}

void Block::abandon() {
  const auto discard = [](auto&& owners) {
    for (auto& owner : owners)
      if (Fiber* fiber = std::exchange(owner.fiber, nullptr)) fiber->discard();
  };
  if (by_warps_) return discard(std::span(whole_warps_.data(), warp_count_));
  discard(lanes_);
}

void Block::fiber_entry(boost::context::detail::transfer_t from) {
  Fiber::entered(from);
  Block& block = of(*running);
  Fiber& fiber = *block.lanes_[number(block.current_)].fiber;
  const auto entry = block.launch_->kernel->entry;
  const std::byte* parameters = block.launch_->parameters.data();
  for (;;) {
    entry(&block.threads_[number(block.current_)], parameters);
    block.retire_current();
    if (block.ready_.empty() || block.lanes_[number(block.ready_[0])].activity != Activity::unstarted) break;
    block.begin_thread(block.ready_.pop_front(), fiber);
  }
  fiber.leave_for(block.next_fiber());
}

void Block::begin_thread(ThreadId id, Fiber& fiber) {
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

void Block::retire_current() {
  Lane& lane = lanes_[number(current_)];
  lane.fiber = nullptr;
  lane.activity = Activity::exited;
  ++activity_;
  const unsigned warp = warp_of(current_);
  live_[warp] &= ~lane_bit(current_);
  if (live_[warp] == 0) --live_warps_;
  if (barriers_in_use_ != 0) recheck_barriers(warp);
  if (warps_[warp].at_warp_op != 0) recheck_warp_ops(warp);
  if (warps_[warp].converging != 0) check_convergence(warp);
}

// Makes the first ready thread current. With none, the worker gets its turn back.
Fiber& Block::next_fiber() {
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
void Block::park(Activity activity) {
  Lane& lane = lanes_[number(current_)];
  lane.activity = activity;
  if (running->stuck_in == nullptr) ++activity_;
  if (warps_[warp_of(current_)].converging != 0) check_convergence(warp_of(current_));
  if (Fiber& next = next_fiber(); &next != lane.fiber) lane.fiber->switch_to(next);
}

void Block::yield_thread(Activity activity) {
  Warp& warp = warps_[warp_of(current_)];
  const LaneMask spinner = activity == Activity::spinning ? lane_bit(current_) : 0;
  warp.spinning |= spinner;
  ready_.push_back(current_);
  park(activity);
  warp.spinning &= ~spinner;
}

void Block::yield_block(Outcome outcome) {
  if (outcome != Outcome::preempted && hold_back_for_another_turn()) outcome = Outcome::polling;
  interruption_ = outcome;
  Lane& lane = lanes_[number(current_)];
  if (outcome != Outcome::preempted) lane.activity = Activity::spinning;
  if (running->stuck_in == nullptr) ++activity_;
  ready_.push_front(current_);
  lane.fiber->switch_to(worker_);
}

void Block::exit_thread() {
  Fiber& fiber = *lanes_[number(current_)].fiber;
  retire_current();
  fiber.leave_for(next_fiber());
}

// The thread stays live, so that no barrier lets others past the work that it did not do.
void Block::fail_thread(ThreadId thread) {
  failed_ = true;
  if (by_warps_) fail_lane(thread);
  Lane& lane = lanes_[number(current_)];
  lane.activity = Activity::failed;
  std::exchange(lane.fiber, nullptr)->leave_for(next_fiber());
}

void Block::pass_loop(abi::LoopWatch& watch, std::uint64_t state, std::uint32_t site) {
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

bool Block::all_ready_threads_idle() const {
  for (unsigned position = 0; position < ready_.size(); ++position) {
    const Lane& lane = lanes_[number(ready_[position])];
    if (lane.idle_since != activity_ || lane.idle_passes < passes_that_prove_idleness) return false;
  }
  return true;
}

void Block::offer_turn() {
  if (by_warps_) return offer_turn_of_warp();
  // A thread that only waits gives up its turn in any case.
  if (running->stuck_in != nullptr) return;
  if (preemption_.block != 0 && random_.below(preemption_.block) == 0) yield_block(Outcome::preempted);
  if (preemption_.thread != 0 && !lockstep_ && random_.below(preemption_.thread) == 0)
    yield_thread(Activity::running);
}

void Block::note_change() {
  ++activity_;
  changed_memory_ = true;
}

// Time passes only when a thread looks, and ever faster, so that a wait of milliseconds is short.
std::uint64_t Block::read_clock() { return clock_ += 16 + std::min<std::uint64_t>(clock_ >> 12, 1 << 14); }

void Block::sleep(std::uint32_t nanoseconds) { clock_ += nanoseconds; }

bool Block::on_own_stack(const void* address, std::size_t size) const {
  const auto* frames = static_cast<const std::byte*>(__builtin_frame_address(0));
  const auto* first = static_cast<const std::byte*>(address);
  const std::byte* top =
      (by_warps_ ? whole_warps_[warp_of(current_)].fiber : lanes_[number(current_)].fiber)->stack().top;
  return first >= frames && first <= top && size <= static_cast<std::size_t>(top - first);
}

ThreadStatus Block::status(ThreadId thread) const {
  if (by_warps_) return status_in_warp(thread);
  return {id_, thread, lanes_[number(thread)].activity, SiteId{threads_[number(thread)].site},
          calls_[warp_of(thread)][lane_of(thread)].mask};
}

void Block::report(Misuse::Kind kind, ThreadId thread, ThreadId other) {
  observer_->on_misuse({kind, status(thread), status(other)});
}

}  // namespace warpsan::exec
