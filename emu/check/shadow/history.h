// The accesses to one word or byte that a later access could still race with, for when two cells cannot hold
// them. If the word is a flag, its history also has what the last write to it released.
//
// Accesses of one *class* conflict with the same others (Record::same_class), and two of a class can often
// stand for the rest. Suppose that only __syncthreads() orders the threads of a kernel, and that threads 0, 1
// and 2 read a word. A write before the next barrier comes from at most one of threads 0 and 1, so it races
// with the other. The read of thread 2 need not be kept. If the kernel has __syncwarp(), the two must be in
// different warps. If it has fences and flags, any thread may be ordered after any two, and all are kept.
//
// Invariant: an access is forgotten only if those that are kept race with everything that it would. Adding
// takes constant time on average, however many threads have been here.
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
// the fewer accesses must be remembered. They follow from the kernel's traits.
struct Orderings {
  bool warps = false;         // Barriers of whole warps.
  bool threads = false;       // Anything else within a block.
  bool blocks = false;        // Anything that orders threads of different blocks.
  bool block_scopes = false;  // Some atomics have block scope, so it matters which block made one.
  bool observation = false;   // A strong write may be read by a strong read.
};

// The plain writes, strong writes, plain reads or strong reads of a history.
class RecordList {
 public:
  [[nodiscard]] const std::vector<Record>& records() const { return records_; }
  // Redundant records leave a short list at every access. A long list is only added to, until it has doubled.
  // Then all but each thread's latest record of each kind are dropped.
  [[nodiscard]] bool is_short() const { return records_.size() <= 8; }
  [[nodiscard]] bool may_conflict(const Record& access) const;

  // How many records at the front are already known to happen before this access, and need no second look.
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
  std::vector<Record> classes_;  // Of a long list: samples of each class, for may_conflict().
  std::uint32_t tidy_at_ = 0;
  struct {
    BlockId block{};
    std::optional<ThreadId> thread;
    std::uint32_t count = 0;
  } checked_;
};

// A release sequence: a strong store and the read-modify-writes that follow it. A thread that reads the
// latest of them can acquire what any of them released.
struct Sequence {
  Record latest;
  FenceNote writer_fence;
  Clock device;
  std::map<BlockId, Clock> blocks;
  std::map<std::uint32_t, Clock> clusters;

  [[nodiscard]] bool carries_releases() const { return !blocks.empty(); }
  [[nodiscard]] Released released_to(const Record& read) const;
};

class History {
 public:
  [[nodiscard]] std::array<RecordList, 4>& lists() { return lists_; }
  [[nodiscard]] RecordList& list_for(const Record& record) {
    return lists_[(record.writes() ? 0 : 2) + (record.strong() ? 1 : 0)];
  }
  [[nodiscard]] std::size_t size() const;

  // Adds the access, and forgets what it makes redundant. `followed` is the sequence that it has just read.
  // If it `raced` with its own class, the word is reported already, so two of that class are taken to stand
  // for the rest whatever the orderings. Otherwise a word that all threads race on would need a record for
  // each.
  void add(const Record& access, const HappensBefore& order, Orderings orderings, std::uint64_t followed,
           bool raced);
  // For shared memory, where an access before the last __syncthreads() can race with nothing any more.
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
