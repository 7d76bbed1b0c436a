// The accesses to one word or byte that a later access could still race with, and what its value carries.
//
// Invariant: an access is forgotten only if another one that is kept races with everything that it would.
// Adding takes constant time on average, however many threads have been here.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "check/order/happens_before.h"
#include "check/order/record.h"

namespace warpsan::check {

// The ways in which a launch can order its threads, beyond barriers of the whole block. The fewer there are,
// the fewer accesses stand for all others.
struct Orderings {
  bool warps = false;    // Barriers of whole warps.
  bool threads = false;  // Anything else within a block.
  bool blocks = false;
  bool block_scopes = false;  // Then it matters to an atomic which block another came from.
  bool observation = false;   // A strong write may be read by a strong read.
};

// Accesses of one strength and direction.
class RecordList {
 public:
  [[nodiscard]] const std::vector<Record>& records() const { return records_; }
  // Short lists are searched at every access. Long ones are only added to, and tidied now and then.
  [[nodiscard]] bool is_short() const { return records_.size() <= 8; }
  [[nodiscard]] bool may_conflict(const Record& access) const;

  // The first so many records are known to precede this thread's accesses.
  [[nodiscard]] std::size_t known_to_precede(const Record& access) const;
  void remember_preceding(const Record& access, bool whole_block);

  void add(const Record& record);
  void clear();

  template <class Test>
  void erase_if(Test test) {
    if (std::erase_if(records_, test) > 0) checked_.count = 0;
    if (is_short()) classes_.clear();
  }

 private:
  void note_class(const Record& record);
  void keep_latest_of_each_thread();

  std::vector<Record> records_;
  std::vector<Record> classes_;  // Of a long list: one or two records that conflict with whatever any does.
  std::uint32_t tidy_at_ = 0;
  struct {
    BlockId block{};
    std::optional<ThreadId> thread;
    std::uint32_t count = 0;
  } checked_;
};

// The latest strong write, and the releases of its sequence.
struct Sequence {
  Record latest;
  FenceNote writer_fence;
  Clock device;
  std::map<BlockId, Clock> blocks;

  [[nodiscard]] bool carries_releases() const { return !blocks.empty(); }
  [[nodiscard]] Released released_to(BlockId block) const;
};

class History {
 public:
  [[nodiscard]] std::array<RecordList, 4>& lists() { return lists_; }
  [[nodiscard]] RecordList& list_for(const Record& record) {
    return lists_[(record.writes() ? 0 : 2) + (record.strong() ? 1 : 0)];
  }
  [[nodiscard]] std::size_t size() const;

  // Adds the access, and forgets what it makes redundant. `followed` is the sequence that it has just read.
  // An access that `raced` with its own kind is kept only if it is a new witness, which bounds the memory.
  void add(const Record& access, const HappensBefore& order, Orderings orderings, std::uint64_t followed,
           bool raced);
  // For shared memory, where nothing that a barrier has settled matters any more.
  void forget_settled(const HappensBefore& order);
  void clear();

  std::optional<Sequence> sequence;

 private:
  std::array<RecordList, 4> lists_;
};

// Whether `a` and `b` race with everything that a third access of their class would, if that is made in their
// block and barrier interval, or anywhere in the grid.
bool stand_for_block(const Record& a, const Record& b, Orderings orderings);
bool stand_for_grid(const Record& a, const Record& b, Orderings orderings);

}  // namespace warpsan::check
