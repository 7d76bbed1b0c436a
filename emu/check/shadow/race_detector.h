// Finds the races of one launch by happens-before, in shared and global memory.
//
// Invariant: the cells of a word, with the History that they may point to, hold every access to it that is
// needed to tell whether a later one races. Workers change a cell of global memory only by compare-and-swap,
// or while they have it in the state `locked`.
#pragma once

#include <cstdint>
#include <deque>
#include <vector>

#include "abi/cell.h"
#include "abi/quick_checks.h"
#include "check/order/happens_before.h"
#include "check/shadow/epochs.h"
#include "check/shadow/history.h"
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
  // Called from any worker, for every word or byte.
  virtual void on_race(const Race& race) = 0;
  [[nodiscard]] virtual bool has_data_race(SiteId a, SiteId b) = 0;
};

// What cells point to. Each worker has a pool for global memory, and each block one for shared memory.
class HistoryPool {
 public:
  History& take_history();
  abi::ByteCells& take_byte_cells();
  // These may come from another pool of the same launch.
  void give_back(History& history);
  void give_back(abi::ByteCells& cells) { free_byte_cells_.push_back(&cells); }
  void clear();

  History scratch;

 private:
  std::deque<History> histories_;
  std::vector<History*> free_histories_;
  std::deque<abi::ByteCells> byte_cells_;
  std::vector<abi::ByteCells*> free_byte_cells_;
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
               RaceSink& sink);

  // Tells the quick checks of a new block what they may assume.
  void prepare(abi::Block& block, BlockId id) const;

  // For the accesses that the quick checks did not pass.
  void check_shared(const Access& access) const;

  void check_global(const Access& access, const abi::Region& region) const;

 private:
  struct Shadow {
    abi::Cell* first;
    abi::Cell* second;
    std::uintptr_t first_word;
    bool shared;
  };
  class Update;

  void check(const Access& access, Shadow shadow) const;

  const SiteTable& sites_;
  EpochRange epochs_;
  Orderings shared_orderings_;
  Orderings global_orderings_;
  bool concurrent_;
  RaceSink& sink_;
};

}  // namespace warpsan::check
