// Finds the races of one launch by happens-before, in shared and global memory.
//
// Invariant: the cells of a word, with the History that they may point to, hold every access to it that is
// needed to tell whether a later one races. Workers change a cell of global memory only by compare-and-swap,
// or while they have it in the state `locked`.
#pragma once

#include <atomic>
#include <cstdint>
#include <deque>
#include <vector>

#include "abi/cell.h"
#include "abi/quick_checks.h"
#include "check/epochs.h"
#include "check/happens_before.h"
#include "check/history.h"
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
  struct ByteCells {
    std::array<abi::Cell, 4> first;
    std::array<abi::Cell, 4> second;
  };

  History& take_history();
  ByteCells& take_byte_cells();
  // These may come from another pool of the same launch.
  void give_back(History& history);
  void give_back(ByteCells& cells) { free_byte_cells_.push_back(&cells); }
  void clear();

  History scratch;

 private:
  std::deque<History> histories_;
  std::vector<History*> free_histories_;
  std::deque<ByteCells> byte_cells_;
  std::vector<ByteCells*> free_byte_cells_;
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
  void prepare(abi::Block& block) const;

  void check_shared(const Access& access) const;

  [[gnu::always_inline]] void check_global(const Access& access, const abi::Region& region) const {
    const std::uint32_t flags = sites_[access.site].flags;
    const std::optional<std::uint32_t> epoch =
        epochs_.encode(access.order.id(), access.thread.block->tick + access.thread.ticks_ahead);
    std::uintptr_t address = access.address;
    if (epoch && (address | access.size) % 4 == 0 && abi::has_quick_check(flags) &&
        ((flags & abi::access::strong) == 0 || !global_orderings_.observation)) {
      const abi::Cell mine =
          abi::make_cell(*epoch, access.thread.linear, number(access.site), abi::state_for(flags));
      while (check_global_word(region.cells[address / 4 - region.begin / 4], mine))
        if ((address += 4) == access.address + access.size) return;
    }
    check_slowly(access, address, {region.cells, region.second_cells, region.begin / 4, false});
  }

 private:
  struct Shadow {
    abi::Cell* first;
    abi::Cell* second;
    std::uintptr_t first_word;
    bool shared;
  };
  class Update;

  // The counterpart of abi::check_shared_word.
  [[gnu::always_inline]] bool check_global_word(abi::Cell& slot, abi::Cell mine) const {
    using abi::CellState;
    const std::atomic_ref<abi::Cell> shared_slot(slot);
    abi::Cell cell = shared_slot.load(std::memory_order_relaxed);
    const auto replace = [&] {
      if (concurrent_) return shared_slot.compare_exchange_strong(cell, mine);
      slot = mine;
      return true;
    };
    if (!epochs_.contains(abi::epoch_of(cell))) return replace();

    const CellState state = abi::state_of(mine);
    const bool same_epoch = abi::epoch_of(cell) == abi::epoch_of(mine);
    const bool same_atomic = state == CellState::other && abi::site_of(cell) == abi::site_of(mine);
    switch (abi::state_of(cell)) {
      case CellState::read:
        return abi::same_thread_and_epoch(cell, mine) &&
               (state == CellState::read || (state == CellState::write && replace()));
      case CellState::write:
        return abi::same_thread_and_epoch(cell, mine) && state != CellState::other;
      case CellState::block_reads:
        return state == CellState::read && same_epoch;
      case CellState::grid_reads:
        return state == CellState::read;
      case CellState::block_atomics:
        return same_atomic && same_epoch;
      case CellState::grid_atomics:
        return same_atomic;
      default:
        return cell == mine;
    }
  }

  // Checks the bytes of the access from `address` on.
  void check_slowly(const Access& access, std::uintptr_t address, Shadow shadow) const;

  const SiteTable& sites_;
  EpochRange epochs_;
  Orderings shared_orderings_;
  Orderings global_orderings_;
  bool concurrent_;
  RaceSink& sink_;
};

}  // namespace warpsan::check
