#include "check/order/happens_before.h"

#include <algorithm>
#include <utility>

namespace warpsan::check {
namespace {

constexpr std::uint32_t tick_limit = 1U << 31;

// Clock keys: a warp of a block, with a tick for each lane; a whole block; or a sequence, whose top bit is
// set.
std::uint64_t warp_key(BlockId block, unsigned warp) { return number(block) << 6 | warp; }
std::uint64_t block_key(BlockId block) { return warp_key(block, abi::max_block_warps); }

bool acquires(Order order) { return order != Order::relaxed && order != Order::release; }
bool releases(Order order) { return order != Order::relaxed && order != Order::acquire; }

void acquire(Clock& ordered, const Released& released, Scope scope) {
  ordered.join(released.block);
  if (scope >= Scope::cluster) ordered.join(released.cluster);
  if (scope >= Scope::device) ordered.join(released.device);
}

}  // namespace

Clock Completion::clock() const {
  Clock known;
  known.add_to(Part::completions, {key, {count}});
  return known;
}

bool covers(const Clock& clock, const Record& record) {
  if (clock.empty() || record.has(abi::access::is_async)) return false;
  return record.tick <= clock.at(warp_key(record.block, warp_of(record.thread)), lane_of(record.thread)) ||
         record.tick <= clock.at(block_key(record.block), 0) ||
         (record.sequence != 0 && record.position <= clock.at(record.sequence, 0));
}

void HappensBefore::Knowledge::join(const Knowledge& other) {
  ordered.join(other.ordered);
  lenient.join(other.lenient);
  seen.join(other.seen);
  fenced.join(other.fenced);
}

void HappensBefore::start(BlockId id, abi::Block& block, std::span<abi::Thread> threads) {
  id_ = id;
  block_ = &block;
  threads_ = threads;
  block.tick = 1;
  block.settled_from = 0;
  block.settled_ticks = 1;
  out_of_ticks_ = any_exited_ = false;
  last_barrier_ = last_counter_ = {};
  last_copy_wait_ = {};
  live_.fill(0);
  std::fill_n(live_.begin(), threads.size() / abi::warp_size, ~LaneMask{0});
  if (const std::size_t rest = threads.size() % abi::warp_size; rest != 0)
    live_[threads.size() / abi::warp_size] = (LaneMask{1} << rest) - 1;
}

void HappensBefore::forget_ticks_ahead() {
  if (std::exchange(block_->most_ticks_ahead, 0) == 0) return;
  for (abi::Thread& thread : threads_) thread.ticks_ahead = 0;
}

void HappensBefore::finish() {
  forget_ticks_ahead();
  if (!std::exchange(any_state_, false)) return;
  for (unsigned warp = 0; warp < abi::max_block_warps; ++warp)
    for_each_lane(std::exchange(with_state_[warp], 0),
                  [&](unsigned lane) { states_[number(thread_at(warp, lane))] = {}; });
  common_ = {};
  barrier_past_ = {};
  arrivals_.clear();
  recent_joins_ = {};
}

const HappensBefore::ThreadState* HappensBefore::find_state(ThreadId thread) const {
  return (with_state_[warp_of(thread)] & lane_bit(thread)) != 0 ? &states_[number(thread)] : nullptr;
}

HappensBefore::ThreadState& HappensBefore::state_of(ThreadId thread) {
  if (!std::exchange(any_state_, true) && states_.size() < threads_.size()) states_.resize(threads_.size());
  with_state_[warp_of(thread)] |= lane_bit(thread);
  return states_[number(thread)];
}

bool HappensBefore::precedes_block(const Record& record) const {
  return settled(record) || covers(common_.ordered, record);
}

bool HappensBefore::precedes(const Record& record, ThreadId thread) const {
  if (record.block == id_ && record.thread == thread) return !record.has(abi::access::is_async);
  if (precedes_block(record)) return true;
  if (ticks_order_warps())
    return in_current_interval(record) && warp_of(record.thread) == warp_of(thread) &&
           !record.has(abi::access::is_async) &&
           record.tick < std::min(tick_of(record.thread), tick_of(thread));
  const ThreadState* state = find_state(thread);
  return state != nullptr && covers(state->knowledge.ordered, record);
}

bool HappensBefore::precedes_strong_access(const Record& record, ThreadId thread) const {
  const ThreadState* state = find_state(thread);
  return covers(common_.lenient, record) || (state != nullptr && covers(state->knowledge.lenient, record));
}

void HappensBefore::set_ticks_ahead(ThreadId thread, std::uint32_t ticks) {
  threads_[number(thread)].ticks_ahead = ticks;
  block_->most_ticks_ahead = std::max(block_->most_ticks_ahead, ticks);
  out_of_ticks_ |= block_->tick + ticks >= tick_limit;
}

void HappensBefore::advance(ThreadId thread) {
  set_ticks_ahead(thread, threads_[number(thread)].ticks_ahead + 1);
}

void HappensBefore::on_block_barrier(const BlockMask& live, SiteId site) {
  last_barrier_ = site;
  const std::uint32_t tick = block_->tick + block_->most_ticks_ahead + 1;
  out_of_ticks_ |= tick >= tick_limit;
  if (live != live_) {
    // An exit orders nothing: what those threads did since their last barrier stays unordered for good.
    if (!std::exchange(any_exited_, true)) exit_ticks_.assign(threads_.size(), UINT32_MAX);
    for (unsigned warp = 0; warp < abi::max_block_warps; ++warp)
      for_each_lane(live_[warp] & ~live[warp], [&](unsigned lane) {
        const ThreadId gone = thread_at(warp, lane);
        exit_ticks_[number(gone)] = ticks_order_warps() && live[warp] != 0 ? tick_of(gone) : block_->tick;
      });
    live_ = live;
    block_->settled_from = tick;
  }
  block_->tick = tick;
  block_->settled_ticks = tick - block_->settled_from;

  forget_ticks_ahead();
  if (!any_state_) return;
  barrier_past_ = {};
  for (unsigned warp = 0; warp < abi::max_block_warps; ++warp)
    for_each_lane(with_state_[warp] & live[warp], [&](unsigned lane) {
      common_.join(std::exchange(states_[number(thread_at(warp, lane))].knowledge, {}));
    });
}

// Moves the lanes to a common new tick, and returns a clock of all that they did before.
Clock HappensBefore::end_ticks(unsigned warp, LaneMask lanes) {
  Clock::Ticks ticks{};
  for_each_lane(lanes, [&](unsigned lane) { ticks[lane] = tick_of(thread_at(warp, lane)); });
  const std::uint32_t ahead = std::ranges::max(ticks) + 1 - block_->tick;
  for_each_lane(lanes, [&](unsigned lane) { set_ticks_ahead(thread_at(warp, lane), ahead); });
  return {warp_key(id_, warp), ticks};
}

void HappensBefore::gather(unsigned warp, LaneMask lanes, Knowledge& into) {
  if (lanes == 0) return;
  for_each_lane(lanes, [&](unsigned lane) { into.join(state_of(thread_at(warp, lane)).knowledge); });
  into.ordered.join(end_ticks(warp, lanes));
}

void HappensBefore::spread(unsigned warp, LaneMask lanes, const Knowledge& knowledge) {
  for_each_lane(lanes, [&](unsigned lane) { states_[number(thread_at(warp, lane))].knowledge = knowledge; });
}

void HappensBefore::on_barrier_arrival(unsigned barrier, unsigned warp, LaneMask lanes) {
  gather(warp, lanes, arrivals_[barrier]);
}

void HappensBefore::on_counted_barrier(unsigned barrier, const BlockMask& waiting) {
  Knowledge knowledge = std::exchange(arrivals_[barrier], {});
  for (unsigned warp = 0; warp < abi::max_block_warps; ++warp) gather(warp, waiting[warp], knowledge);
  for (unsigned warp = 0; warp < abi::max_block_warps; ++warp) spread(warp, waiting[warp], knowledge);
}

void HappensBefore::on_warp_barrier(unsigned warp, LaneMask lanes) {
  if (ticks_order_warps()) {
    abi::Thread* first = &threads_[number(thread_at(warp, 0))];
    const ThreadId any = thread_at(warp, std::countr_zero(lanes));
    advance(any);
    const std::uint32_t ahead = threads_[number(any)].ticks_ahead;
    const auto catch_up = [&](unsigned lane) {
      first[lane].ticks_ahead = std::max(ahead, first[lane].ticks_ahead);
    };
    if (lanes != ~LaneMask{0}) return for_each_lane(lanes, catch_up);
    for (unsigned lane = 0; lane < abi::warp_size; ++lane) catch_up(lane);
    return;
  }
  Knowledge knowledge;
  gather(warp, lanes, knowledge);
  spread(warp, lanes, knowledge);
}

void HappensBefore::on_lockstep(unsigned warp, LaneMask lanes) {
  Clock lenient = end_ticks(warp, lanes);
  for_each_lane(lanes, [&](unsigned lane) {
    const Knowledge& knowledge = state_of(thread_at(warp, lane)).knowledge;
    lenient.join(knowledge.ordered);
    lenient.join(knowledge.lenient);
  });
  for_each_lane(lanes, [&](unsigned lane) { state_of(thread_at(warp, lane)).knowledge.lenient = lenient; });
}

const Clock& HappensBefore::barrier_past() {
  if (!barrier_past_.empty() || block_->tick == 1) return barrier_past_;
  if (!any_exited_) return barrier_past_ = Clock(block_key(id_), {block_->tick - 1});
  for (std::size_t first = 0; first < threads_.size(); first += abi::warp_size) {
    Clock::Ticks ticks{};
    for (std::size_t thread = first; thread < std::min(threads_.size(), first + abi::warp_size); ++thread)
      ticks[thread - first] = std::min(block_->tick, exit_ticks_[thread]) - 1;
    barrier_past_.join({warp_key(id_, first / abi::warp_size), ticks});
  }
  return barrier_past_;
}

Released HappensBefore::past_of(ThreadId thread, Scope scope) {
  Clock::Ticks ticks{};
  ticks[lane_of(thread)] = tick_of(thread);
  Clock past(warp_key(id_, warp_of(thread)), ticks);
  past.join(state_of(thread).knowledge.ordered);
  past.join(barrier_past());
  past.join(common_.ordered);
  return {past, scope >= Scope::device ? past : Clock(),
          scope >= Scope::cluster && block_->has_peers ? past : Clock()};
}

void HappensBefore::on_fence(ThreadId thread, Order order, Scope scope, SiteId site) {
  if (ticks_order_warps()) return;  // Then no strong read can see it.
  ThreadState& state = state_of(thread);
  const bool block_scope = scope < Scope::device;
  if (acquires(order)) acquire(state.knowledge.ordered, state.seen, scope);
  if (order == Order::seq_cst) {
    acquire(state.knowledge.ordered, state.knowledge.seen, scope);
    acquire(state.knowledge.ordered, common_.seen, scope);
  }
  state.last_fence = {site, tick_of(thread), block_scope};
  if (!releases(order)) return;

  // A thread's past only grows, so the new one replaces the old.
  const Released past = past_of(thread, scope);
  state.fenced.block = past.block;
  if (scope >= Scope::cluster) state.fenced.cluster = past.cluster;
  if (!block_scope) state.fenced.device = past.device;
  if (order == Order::seq_cst) state.knowledge.fenced.join(past);
  advance(thread);
}

Clock HappensBefore::on_launch(ThreadId thread, SiteId site) {
  on_fence(thread, Order::seq_cst, Scope::device, site);
  return state_of(thread).fenced.device;
}

void HappensBefore::observe(const Handover& handover, std::uintptr_t address, const Released& released) {
  const Record& read = handover.read;
  ThreadState& state = state_of(read.thread);
  if (!handover.write.same_thread(read)) state.handovers[handover.write.block == id_ ? 0 : 1] = handover;
  if (!released.empty()) {
    state.seen.join(released);
    state.knowledge.seen.join(released);
    state.seen_at[address].join(released);
    if (!read.has(abi::access::compares)) acquire(state.knowledge.lenient, released, Scope::device);
  }
  if (!read.has(abi::access::acquires)) return;
  if (const auto seen = state.seen_at.find(address); seen != state.seen_at.end())
    acquire(state.knowledge.ordered, seen->second, read.scope());
}

void HappensBefore::follow(ThreadId thread, const Record& write) {
  state_of(thread).knowledge.ordered.join({write.sequence, {write.position}});
}

Released HappensBefore::publish(const Record& write, std::uintptr_t address) {
  Released released = common_.fenced;
  if (write.has(abi::access::releases)) {
    const Released past = past_of(write.thread, write.scope());
    state_of(write.thread).released_at[address].join(past);
  }
  if (const ThreadState* state = find_state(write.thread)) {
    released.join(state->knowledge.fenced);
    released.join(state->fenced);
    if (const auto own = state->released_at.find(address); own != state->released_at.end())
      released.join(own->second);
  }
  return released;
}

bool HappensBefore::knows(Part part, const Record& record, ThreadId thread) const {
  const ThreadState* state = find_state(thread);
  return covers(common_.ordered.part(part), record) ||
         (state != nullptr && covers(state->knowledge.ordered.part(part), record));
}

bool HappensBefore::knows(const Completion& completion, ThreadId thread) const {
  const ThreadState* state = find_state(thread);
  return completion.is_in(common_.ordered) ||
         (state != nullptr && completion.is_in(state->knowledge.ordered));
}

void HappensBefore::add_past_to(Part part, ThreadId thread, std::optional<Part> source) {
  const Clock past = past_of(thread, Scope::block).block;
  state_of(thread).knowledge.ordered.add_to(part, source ? past.part(*source) : past);
  advance(thread);
}

Released HappensBefore::arrive(ThreadId thread, Order order, Scope scope, bool at_mbarrier) {
  const Released past = past_of(thread, scope);
  Clock parts = past.block.only_parts();
  parts.add_to(Part::executed, past.block);
  if (at_mbarrier) parts.add_to(Part::arrived, past.block);
  Released released = releases(order) ? past : state_of(thread).fenced;
  released.block.join(parts);
  advance(thread);
  return released;
}

void HappensBefore::learn(ThreadId thread, const Clock& clock) {
  Clock& own = state_of(thread).knowledge.ordered;
  for (const Join& join : recent_joins_)
    if (join.own.is_same(own) && join.learnt.is_same(clock)) return void(own = join.result);
  Join& join = recent_joins_[joins_++ % recent_joins_.size()] = {own, clock, own};
  join.result.join(clock);
  own = join.result;
}

void HappensBefore::learn_in_all_threads(const Clock& clock) {
  state_of(ThreadId{});
  common_.ordered.join(clock);
}

Clock HappensBefore::knowledge() const {
  Clock all = common_.ordered;
  for (const abi::Thread& thread : threads_)
    if (const ThreadState* state = find_state(id_of(thread))) all.join(state->knowledge.ordered);
  return all;
}

Clock HappensBefore::knowledge_of(ThreadId thread) const {
  Clock known = common_.ordered;
  if (const ThreadState* state = find_state(thread)) known.join(state->knowledge.ordered);
  return known;
}

FenceNote HappensBefore::last_fence(ThreadId thread) const {
  const ThreadState* state = find_state(thread);
  return state != nullptr ? state->last_fence : FenceNote{};
}

bool HappensBefore::seen_but_not_acquired(const Record& record, ThreadId thread) const {
  const auto holds = [&](const Released& seen) {
    return covers(seen.block, record) || covers(seen.device, record) || covers(seen.cluster, record);
  };
  const ThreadState* state = find_state(thread);
  return holds(common_.seen) || (state != nullptr && (holds(state->seen) || holds(state->knowledge.seen)));
}

std::optional<Handover> HappensBefore::handover_from(const Record& writer, ThreadId thread) const {
  std::optional<Handover> best;
  int best_score = -1;
  for (const abi::Thread& each : threads_) {
    const ThreadState* state = find_state(id_of(each));
    if (state == nullptr) continue;
    for (const std::optional<Handover>& handover : state->handovers) {
      if (!handover || !precedes(handover->read, thread)) continue;
      const bool comes_as_far = (handover->write.block == id_) == (writer.block == id_);
      const int score = (handover->write.same_thread(writer) ? 8 : 0) +
                        (handover->write.block == writer.block ? 4 : 0) + (comes_as_far ? 2 : 0) +
                        (id_of(each) == thread ? 1 : 0);
      if (score > best_score) best = handover;
      best_score = std::max(best_score, score);
    }
  }
  return best;
}

}  // namespace warpsan::check
