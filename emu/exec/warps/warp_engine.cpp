// Runs a block whose kernel has code for whole warps: a fiber for each warp, which waits only at barriers.
#include <algorithm>
#include <cstring>
#include <utility>

#include "exec/block.h"
#include "exec/warps/warp_vectors.h"

namespace warpsan::exec {
namespace {

// Bit n of the result is bit n ^ order of `lanes`.
LaneMask in_turns(LaneMask lanes, unsigned order) {
  constexpr std::array<LaneMask, 5> lower{0x55555555, 0x33333333, 0x0f0f0f0f, 0x00ff00ff, 0x0000ffff};
  for (unsigned bit = 0; bit < lower.size() && lanes != ~LaneMask{0}; ++bit)
    if ((order >> bit & 1) != 0)
      lanes = (lanes & lower[bit]) << (1U << bit) | (lanes >> (1U << bit) & lower[bit]);
  return lanes;
}

}  // namespace

void Block::start_warps() {
  live_at_last_barrier_ = live_;
  arrivals_ = {};
  absences_.clear();
  ready_.clear();
  for (const unsigned warp : std::span(warp_order_.data(), warp_count_)) {
    whole_warps_[warp] = {.alive = live_[warp]};
    ready_.push_back(thread_at(warp, 0));
  }
  warp_.block = &state_;
  warp_.lane_order = lane_order_;
  warp_.site_base = static_cast<std::uint32_t>(launch_->kernel->module->site_base);
  stack_bytes_ += launch_->kernel->warp_stack_bytes;
}

Block::Outcome Block::run_warps() {
  worker_.adopt_caller();
  interruption_ = Outcome::finished;
  worker_.switch_to(next_warp());
  return failed_ ? Outcome::failed : interruption_;
}

void Block::warp_entry(boost::context::detail::transfer_t from) {
  Fiber::entered(from);
  Block& block = of(*running);
  Fiber& fiber = *block.current_warp().fiber;
  const auto entry = block.launch_->kernel->warp_entry;
  const std::byte* parameters = block.launch_->parameters.data();
  for (;;) {
    entry(&block.warp_, parameters);
    block.live_[warp_of(block.current_)] = 0;
    block.current_warp().fiber = nullptr;
    if (block.ready_.empty() || block.whole_warps_[warp_of(block.ready_[0])].activity != Activity::unstarted)
      break;
    block.enter_next_warp().fiber = &fiber;
  }
  fiber.leave_for(block.next_warp());
}

Block::WholeWarp& Block::enter_next_warp() {
  current_ = ready_.pop_front();
  WholeWarp& warp = current_warp();
  warp.activity = Activity::running;
  warp_.first = number(current_);
  warp_.threads = running = &threads_[warp_.first];
  warp_.indices = &indices_[warp_.first];
  warp_.alive = warp.alive;
  return warp;
}

// With no warp left to run, all have ended or wait at the barrier. Nobody passes one that a failed thread
// does not reach.
Fiber& Block::next_warp() {
  if (ready_.empty() && arrivals_.voters > 0 && !failed_) release_warps();
  if (ready_.empty()) return worker_;
  WholeWarp& warp = enter_next_warp();
  if (warp.fiber == nullptr) {
    warp.fiber = &fibers_[warp_of(current_)];
    warp.fiber->create(Stack::take(stack_bytes_), warp_entry);
  }
  return *warp.fiber;
}

void Block::park_warp() {
  Fiber& own = *current_warp().fiber;
  if (Fiber& next = next_warp(); &next != &own) own.switch_to(next);
}

std::uint32_t Block::wait_as_warp(LaneMask lanes, LaneMask votes, BarrierOp op, Alignment alignment,
                                  std::uint32_t site) {
  WholeWarp& warp = current_warp();
  if ((lanes &= warp.alive) == 0) leave_failed_warp();
  live_[warp_of(current_)] = lanes;
  warp.activity = Activity::at_barrier;
  warp.site = site;
  if (!absences_.empty()) report_absences();
  const auto first_lane = [&] {
    return thread_at(warp_of(current_), std::countr_zero(in_turns(lanes, lane_order_)) ^ lane_order_);
  };
  if (arrivals_.voters == 0) {
    arrivals_ = {.first = first_lane(), .site = site, .aligned = alignment == Alignment::aligned};
  } else if (site != arrivals_.site && (arrivals_.aligned || alignment == Alignment::aligned) &&
             !std::exchange(arrivals_.divergent, true)) {
    report(Misuse::Kind::divergent_barrier, arrivals_.first, first_lane());
  }
  arrivals_.voters += op == BarrierOp::sync ? 1 : std::popcount(lanes);
  if (op != BarrierOp::sync) arrivals_.votes += std::popcount(votes);
  park_warp();

  if (op == BarrierOp::all) return last_arrivals_.votes == last_arrivals_.voters ? 1 : 0;
  return op == BarrierOp::any ? std::min(last_arrivals_.votes, 1U) : last_arrivals_.votes;
}

void Block::release_warps() {
  if (live_ != live_at_last_barrier_) report_exits(arrivals_.first);
  observer_->on_block_barrier(live_, SiteId{arrivals_.site});
  last_arrivals_ = std::exchange(arrivals_, {});
  for (const unsigned warp : std::span(warp_order_.data(), warp_count_))
    if (live_[warp] != 0) ready_.push_back(thread_at(warp, 0));
}

void Block::meet_as_warp(LaneMask lanes, WarpOp op, std::uint32_t site, bool others_wait) {
  WholeWarp& warp = current_warp();
  if (warp.alive != whole_warp(warp_of(current_))) leave_failed_warp();
  warp.site = site;
  const LaneMask live = others_wait ? warp.alive : lanes;
  if (live != lanes || !name_each_other(warp_, lanes)) return meet_in_groups(lanes, live, op, site);
  if (op == WarpOp::sync)
    observer_->on_warp_barrier(warp_of(current_), lanes);
  else
    exchange(warp_, lanes, op, site);
}

// The lanes have several masks, or some that are `live` are not here.
void Block::meet_in_groups(LaneMask lanes, LaneMask live, WarpOp op, std::uint32_t site) {
  const unsigned number = warp_of(current_);
  const auto misuse = [&, present = lanes, live](Misuse::Kind kind, unsigned lane, unsigned other) {
    const BadMeeting found{kind, thread_at(number, lane),     thread_at(number, other), site, present,
                           live, std::to_array(warp_.members)};
    if ((present >> other & 1) != 0) return report_meeting(found);
    const auto known = std::ranges::find_if(
        absences_, [&](const BadMeeting& each) { return each.site == site && each.thread == found.thread; });
    if (known != absences_.end())
      ++known->times;
    else
      absences_.push_back(found);
  };
  for_each_lane(lanes, [&](unsigned lane) {
    if ((warp_.members[lane] >> lane & 1) != 0) return;
    misuse(Misuse::Kind::caller_not_in_mask, lane, lane);
    warp_.taint[lane] = 0;
    lanes &= ~(LaneMask{1} << lane);
    live &= ~(LaneMask{1} << lane);
  });

  for (LaneMask left = lanes; left != 0;) {
    const unsigned lane = std::countr_zero(left);
    const LaneMask needed = warp_.members[lane] & live;
    LaneMask group = 0;
    for_each_lane(needed & lanes, [&](unsigned other) {
      group |= LaneMask{(warp_.members[other] & live) == needed} << other;
    });
    if (group != needed) misuse(Misuse::Kind::lane_never_arrives, lane, std::countr_zero(needed & ~group));
    if (op == WarpOp::sync)
      observer_->on_warp_barrier(number, group);
    else
      exchange(warp_, group, op, site);
    // One cause, one finding: what it takes from the absent lanes is not reported again.
    if (group != needed) for_each_lane(group, [&](unsigned each) { warp_.taint[each] = 0; });
    left &= ~group;
  }
}

void Block::report_meeting(const BadMeeting& meeting) {
  reported_ = &meeting;
  for (std::uint64_t n = 0; n < meeting.times; ++n) report(meeting.kind, meeting.thread, meeting.other);
  reported_ = nullptr;
}

// The running warp has come to a barrier, so it is now known where its absent lanes wait.
void Block::report_absences() {
  std::erase_if(absences_, [&](const BadMeeting& meeting) {
    if (warp_of(meeting.thread) != warp_of(current_)) return false;
    if (!failed_) report_meeting(meeting);
    return true;
  });
}

void Block::take_turns(LaneMask lanes, abi::LaneLoop loop, void* frame) {
  const LaneMask turns = in_turns(lanes & warp_.alive, lane_order_);
  std::memcpy(frame, &turns, sizeof turns);
  std::jmp_buf after_failure;
  current_warp().after_failure = &after_failure;
  _setjmp(after_failure);
  loop(&warp_, frame);
}

void Block::fail_lane(ThreadId thread) {
  WholeWarp& warp = current_warp();
  warp_.alive = warp.alive &= ~lane_bit(thread);
  if (warp.alive == 0) leave_failed_warp();
  _longjmp(*warp.after_failure, 1);
}

void Block::leave_failed_warp() {
  current_warp().activity = Activity::failed;
  std::exchange(current_warp().fiber, nullptr)->leave_for(next_warp());
}

void Block::offer_turn_of_warp() {
  if (preemption_.block != 0 && random_.below(preemption_.block) == 0) {
    interruption_ = Outcome::preempted;
    ready_.push_front(current_);
    current_warp().fiber->switch_to(worker_);
  }
  if (preemption_.thread != 0 && random_.below(preemption_.thread) == 0) {
    ready_.push_back(current_);
    park_warp();
  }
}

ThreadStatus Block::status_in_warp(ThreadId thread) const {
  if (reported_ != nullptr && warp_of(thread) == warp_of(reported_->thread)) {
    if ((reported_->present & lane_bit(thread)) != 0)
      return {id_, thread, Activity::at_warp_op, SiteId{reported_->site}, reported_->masks[lane_of(thread)]};
    if ((reported_->live & lane_bit(thread)) == 0) return {id_, thread, Activity::exited, {}, 0};
  }
  const WholeWarp& warp = whole_warps_[warp_of(thread)];
  ThreadStatus status{id_, thread, warp.activity, SiteId{warp.site}, 0};
  if ((warp.alive & lane_bit(thread)) == 0) {
    status.activity = Activity::failed;
  } else if ((live_[warp_of(thread)] & lane_bit(thread)) == 0) {
    status.activity = Activity::exited;
    status.site = SiteId{threads_[number(thread)].site};
  }
  return status;
}

}  // namespace warpsan::exec
