#include "check/shadow/history.h"

#include <algorithm>
#include <tuple>
#include <utility>

namespace warpsan::check {
namespace {

// A thread that reads a strong write is ordered after it, but not after other threads' strong writes. So
// where strong writes can be read, none of them can stand for another.
bool can_be_followed(const Record& record, Orderings orderings) {
  return orderings.observation && record.strong() && record.writes();
}

// Whether everything that conflicts with `earlier` also conflicts with `later`.
bool dominates(const Record& later, const Record& earlier, Orderings orderings) {
  if (!later.strong() && !later.has(abi::access::is_async)) return later.writes() || !earlier.writes();
  return later.same_class(earlier) && (later.block == earlier.block || !orderings.block_scopes);
}

// Whether two of the `kept` accesses make `access` redundant.
bool has_two_peers(const std::vector<Record>& kept, const Record& access, const HappensBefore& order,
                   Orderings orderings) {
  for (auto a = kept.begin(); a != kept.end(); ++a) {
    if (!a->same_class(access)) continue;
    for (auto b = a + 1; b != kept.end(); ++b) {
      if (!b->same_class(access)) continue;
      if (stand_for_grid(*a, *b, orderings)) return true;
      if (order.in_current_interval(*a) && order.in_current_interval(*b) &&
          stand_for_block(*a, *b, orderings))
        return true;
      const auto beside = [&](const Record& other) {
        return other.block == access.block && warp_of(other.thread) == warp_of(access.thread) &&
               other.tick == access.tick;
      };
      if (!orderings.threads && !can_be_followed(access, orderings) && beside(*a) && beside(*b) &&
          a->thread != b->thread)
        return true;
    }
  }
  return false;
}

}  // namespace

bool stand_for_block(const Record& a, const Record& b, Orderings orderings) {
  if (orderings.threads || can_be_followed(a, orderings) || a.block != b.block) return false;
  return orderings.warps ? warp_of(a.thread) != warp_of(b.thread) : a.thread != b.thread;
}

bool stand_for_grid(const Record& a, const Record& b, Orderings orderings) {
  return !orderings.blocks && !can_be_followed(a, orderings) && a.block != b.block;
}

bool RecordList::may_conflict(const Record& access) const {
  return std::ranges::any_of(is_short() ? records_ : classes_,
                             [&](const Record& record) { return conflict(record, access).has_value(); });
}

std::size_t RecordList::known_to_precede(const Record& access) const {
  return checked_.block == access.block && checked_.thread.value_or(access.thread) == access.thread
             ? checked_.count
             : 0;
}

void RecordList::remember_preceding(const Record& access, bool whole_block) {
  const bool builds_on_one_thread = checked_.thread && known_to_precede(access) > 0;
  checked_ = {access.block, std::nullopt, static_cast<std::uint32_t>(records_.size())};
  if (!whole_block || builds_on_one_thread) checked_.thread = access.thread;
}

void RecordList::add(const Record& record) {
  records_.push_back(record);
  if (is_short()) return;
  if (classes_.empty()) {
    for (const Record& each : records_) note_class(each);
    tidy_at_ = 2 * records_.size();
  }
  note_class(record);
  if (records_.size() >= tidy_at_) keep_latest_of_each_thread();
}

// Scope makes the block matter, so a class needs members from two blocks if it has them.
void RecordList::note_class(const Record& record) {
  int members = 0;
  for (const Record& known : classes_)
    if (known.same_class(record) && (known.block == record.block || ++members == 2)) return;
  classes_.push_back(record);
}

void RecordList::keep_latest_of_each_thread() {
  const auto owner = [](const Record& record) {
    return std::tuple(record.block, record.thread, record.flags, record.size);
  };
  std::ranges::sort(records_, {}, [&](const Record& record) {
    return std::tuple(owner(record), ~record.tick, record.site);
  });
  records_.erase(std::ranges::unique(records_, {}, owner).begin(), records_.end());
  checked_.count = 0;
  tidy_at_ = 2 * records_.size();
  if (is_short()) classes_.clear();
}

void RecordList::clear() {
  records_.clear();
  classes_.clear();
  checked_.count = 0;
}

Released Sequence::released_to(const Record& read) const {
  const auto block = blocks.find(read.block);
  const auto cluster = clusters.find(read.cluster);
  return {block != blocks.end() ? block->second : Clock(), device,
          cluster != clusters.end() ? cluster->second : Clock()};
}

std::size_t History::size() const {
  std::size_t total = 0;
  for (const RecordList& list : lists_) total += list.records().size();
  return total;
}

void History::add(const Record& access, const HappensBefore& order, Orderings orderings,
                  std::uint64_t followed, bool raced) {
  const bool plain_write = access.writes() && !access.strong();
  for (RecordList& list : lists_) {
    if (list.records().empty() || !(list.is_short() || plain_write)) continue;
    // A plain write conflicts with every record of a long list. Those that happen before it are redundant. If
    // any does not, a race on this word has just been found. So all can go, and the word is not missed.
    if (!list.is_short()) list.clear();
    list.erase_if([&](const Record& earlier) {
      return dominates(access, earlier, orderings) &&
             ((followed != 0 && earlier.sequence == followed) || order.precedes(earlier, access.thread));
    });
  }

  RecordList& own = list_for(access);
  if (raced && !can_be_followed(access, orderings)) orderings = {};
  if (own.is_short() && !access.has(abi::access::is_async)) {
    if (has_two_peers(own.records(), access, order, orderings)) return;
    // This access and one from another block stand for the whole grid, so further ones from other blocks go.
    bool one_kept = false;
    own.erase_if([&](const Record& earlier) {
      return earlier.same_class(access) && stand_for_grid(earlier, access, orderings) &&
             std::exchange(one_kept, true);
    });
  }
  own.add(access);
}

void History::forget_settled(const HappensBefore& order) {
  // A list grows only within one barrier interval, unless threads have exited; so its last record decides.
  for (RecordList& list : lists_)
    if (!list.records().empty() && (list.is_short() || order.settled(list.records().back())))
      list.erase_if([&](const Record& record) { return order.settled(record); });
  if (sequence && order.settled(sequence->latest) && size() == 0) sequence.reset();
}

void History::clear() {
  for (RecordList& list : lists_) list.clear();
  sequence.reset();
}

}  // namespace warpsan::check
