#include "check/describe/journal.h"

#include <algorithm>

namespace warpsan::check {
namespace {

// A list that is full is taken to have lost what came before.
constexpr std::size_t events_per_list = 16;
constexpr std::size_t most_closed_bytes = std::size_t{64} << 20;

template <class T>
void push_latest(std::vector<T>& list, const T& item) {
  if (list.size() == events_per_list) list.erase(list.begin());
  list.push_back(item);
}

}  // namespace

void BlockJournal::note(ThreadId thread, const SyncEvent& event) {
  const std::scoped_lock lock(mutex_);
  if (threads_.size() <= number(thread)) threads_.resize(number(thread) + 1);
  std::vector<SyncEvent>& events = threads_[number(thread)];
  if (events.empty() || events.back().site != event.site || events.back().lanes != event.lanes ||
      (!barriers_.empty() && events.back().tick <= barriers_.back().event.tick))
    return push_latest(events, event);
  events.back().tick = event.tick;
  ++events.back().repeats;
}

void BlockJournal::note_block_barrier(const BlockMask& live, SiteId site, std::uint32_t tick) {
  const std::scoped_lock lock(mutex_);
  push_latest(barriers_, {{SyncEvent::Kind::block_barrier, site, tick}, live});
}

ThreadPast BlockJournal::past_of(ThreadId thread) const {
  const std::scoped_lock lock(mutex_);
  std::vector<SyncEvent> events;
  if (number(thread) < threads_.size()) events = threads_[number(thread)];
  // Before the oldest event of a full list, the other list alone would give a wrong picture.
  std::uint32_t known_from = events.size() == events_per_list ? events.front().first_tick : 0;
  if (barriers_.size() == events_per_list) known_from = std::max(known_from, barriers_.front().event.tick);

  for (const auto& [event, live] : barriers_) {
    const bool passed = (live[warp_of(thread)] & lane_bit(thread)) != 0;
    events.insert(std::ranges::upper_bound(events, event.tick, {}, &SyncEvent::tick),
                  passed ? event : SyncEvent{SyncEvent::Kind::exit, {}, event.tick});
    if (!passed) break;
  }
  std::erase_if(events, [&](const SyncEvent& event) { return event.tick < known_from; });
  return {events, known_from == 0};
}

std::size_t BlockJournal::bytes() const {
  const std::scoped_lock lock(mutex_);
  std::size_t bytes = sizeof *this + barriers_.capacity() * sizeof(Barrier);
  for (const auto& events : threads_)
    bytes += sizeof(std::vector<SyncEvent>) + events.capacity() * sizeof(SyncEvent);
  return bytes;
}

BlockJournal& Journal::open(BlockId block) {
  const std::scoped_lock lock(mutex_);
  return blocks_[block];
}

void Journal::close(BlockId block) {
  const std::scoped_lock lock(mutex_);
  closed_.push_back(block);
  closed_bytes_ += blocks_.at(block).bytes();
  for (; closed_bytes_ > most_closed_bytes; closed_.pop_front())
    closed_bytes_ -= blocks_.extract(closed_.front()).mapped().bytes();
}

ThreadPast Journal::past_of(BlockId block, ThreadId thread) const {
  const std::scoped_lock lock(mutex_);
  const auto found = blocks_.find(block);
  return found != blocks_.end() ? found->second.past_of(thread) : ThreadPast{};
}

}  // namespace warpsan::check
