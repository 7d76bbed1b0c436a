// Finds the races of one launch, in shared and global memory. docs/reference/races.md defines a race.
//
// The algorithm. Each thread has a logical time, its *tick*, and order/happens_before.h knows up to which
// tick of each other thread it is ordered. Each word of memory has a *cell* (abi/cell.h) that remembers
// earlier accesses to it. A new access is compared with those. One that conflicts with it and does not happen
// before it is a race. Then the access is added, and those that it makes redundant are dropped.
//
// This follows FastTrack (Flanagan and Freund, PLDI 2009): most words need only the thread and time of their
// last access, and a larger record, here a History, is made only when that is not enough. It departs from
// FastTrack because a GPU has very many threads, and few ways to order them:
//
// - __syncthreads() needs no vector clock. It raises the block's tick, and all earlier ticks are then
//   ordered. Clocks are made only for threads that use fences, flags or smaller barriers.
// - FastTrack remembers a read for each thread. Here two unordered readers stand for all, where the kernel's
//   traits show that nothing can order a write after those two and not after a third (shadow/history.h).
// - The memory model is PTX's. Atomic and volatile accesses, which it calls *strong*, do not race with each
//   other if their sizes and scopes agree, but do with plain ones. So they are remembered like any access.
// - A word that is accessed in parts is *split*, and gets a cell for each byte.
// - The commonest cases never get here: compiled code applies abi/cell_update.h to the cell itself.
// - Most launches are first *screened* (abi/screening.h), and checked exactly only if that leaves a doubt.
//
// An example, in a block whose tick starts at 1:
//
//   if (threadIdx.x == 0) x = 1;   // The cell of x holds: write, thread 0, tick 1.
//   __syncthreads();               // The tick is 2, and tick 1 is ordered before all that follows.
//   int seen = x;                  // Thread 0's read replaces the write, and thread 1's joins it as a pair.
//                                  // The other reads are dropped.
//   if (threadIdx.x == 0) x = 2;   // Thread 1's read has tick 2 as well, so it is not ordered: a race.
//
// Invariant: the cells of a word, with the History that they may point to, hold every access to it that is
// needed to tell whether a later one races. Workers change a cell of global memory only by compare-and-swap,
// or while they have it in the state `locked`.
#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include "abi/cell.h"
#include "abi/screening.h"
#include "check/order/happens_before.h"
#include "check/shadow/epochs.h"
#include "check/shadow/history.h"
#include "check/shadow/history_pool.h"
#include "model/clusters.h"
#include "model/site_table.h"

namespace warpsan::check {

struct Race {
  Kind kind;
  Record earlier;
  Record later;
  std::uintptr_t address;  // The first byte that both touch.
  unsigned size;
  const HappensBefore& order;  // Of the later access's block.
};

class RaceSink {
 public:
  virtual ~RaceSink() = default;
  // Called from any worker, once for each word or byte on which the two accesses race.
  virtual void on_race(const Race& race) = 0;
  // In a screened launch, an access has met a summary that it may race with.
  virtual void on_doubt() = 0;
  // Counts so many more races between blocks at one site, if this worker has just reported such a race.
  virtual bool count_again(Kind /*kind*/, SiteId /*site*/, std::uint64_t /*races*/) { return false; }
  [[nodiscard]] virtual bool has_data_race(SiteId a, SiteId b) = 0;
};

// An access that is about to happen. `value` is as in abi/hooks.h.
struct Access {
  const abi::Thread& thread;
  HappensBefore& order;
  HistoryPool& pool;
  std::uintptr_t address;
  std::uint64_t size;
  std::uint64_t value;
  SiteId site;
  bool ends_async_copy = false;
};

class RaceDetector {
 public:
  // `concurrent` says that several workers run the launch.
  RaceDetector(const SiteTable& sites, std::uint64_t traits, EpochRange epochs, bool concurrent,
               RaceSink& sink, Clusters clusters = {}, bool screens = false);

  // All that has been accessed so far can race with nothing any more. Running blocks must be prepared again.
  void start_epochs(EpochRange epochs) { epochs_ = epochs; }

  // Tells the quick checks of a new block what they may assume.
  void prepare(abi::Block& block, BlockId id) const;

  // For the accesses that the quick checks did not pass.
  void check_shared(const Access& access) const;

  void check_global(const Access& access, const abi::Region& region) const;

  // For plain stores of `values` to whole words from `address` on, whose lines are expanded. If each races as
  // those of a known finding did, it counts them, and they need no other check.
  [[nodiscard]] bool repeats_race(const abi::Region& region, BlockId block, SiteId site,
                                  std::uintptr_t address, std::span<const std::byte> values) const;

  // For asynchronous work, whose own accesses are kept elsewhere: visits the remembered accesses to the
  // `bytes` of the 64 at `line`, with an address of each. If it `overwrites` them, it stands for them from
  // now on.
  using Visit = std::function<void(const Record&, std::uintptr_t)>;
  void visit_line(const abi::Region& region, std::uintptr_t line, std::uint64_t bytes, bool overwrites,
                  const Visit& visit) const;

 private:
  struct Shadow {
    abi::Cell* first;
    abi::Cell* second;
    std::uintptr_t first_word;
    bool shared;
  };
  class Update;

  static bool screen(const Access& access, std::uint32_t flags);
  void check(const Access& access, Shadow shadow) const;
  [[nodiscard]] Record record_of(BlockId block, std::uint32_t tick, ThreadId thread, SiteId id) const;
  void visit_cells(abi::Cell first, abi::Cell second, std::uintptr_t address, const Visit& visit) const;

  const SiteTable& sites_;
  EpochRange epochs_;
  Orderings shared_orderings_;
  Orderings global_orderings_;
  bool concurrent_;
  bool screens_;
  RaceSink& sink_;
  Clusters clusters_;
};

}  // namespace warpsan::check
