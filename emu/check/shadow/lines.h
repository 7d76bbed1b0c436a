// A *line* is one cell for 64 bytes of global memory, for launches that run a warp at a time. In
// `out[threadIdx.x] = 0`, sixteen lanes then update one line instead of sixteen cells.
//
//   63       32 31    22 21      12 11     6 5      0
//   |  epoch   | thread |  access  | first  |  last  |
//
// It says that bytes `first` to `last` were accessed by consecutive threads, counted from the one that would
// have had byte 0. `access` is an index in Kernel::warp_sites.
//
// In a screened launch (abi/screening.h), a line may instead say that the bytes were read by several threads,
// or which words were updated by atomics.
//
// When an access comes that one line cannot hold together with the earlier one, the line is *expanded*: its
// contents move to the cells of its words, which are used for the rest of the launch.
//
// Invariant: until a line is expanded, the cells of its words hold nothing of this launch.
#pragma once

#include <atomic>
#include <cstdint>

#include "abi/cell.h"
#include "abi/warp.h"
#include "check/shadow/race_detector.h"

namespace warpsan::check {

class Lines {
 public:
  Lines(const abi::Kernel& kernel, EpochRange epochs, bool screens)
      : module_(*kernel.module), sites_(kernel.warp_sites.first), epochs_(epochs), screens_(screens) {}

  // As RaceDetector::start_epochs.
  void start_epochs(EpochRange epochs) { epochs_ = epochs; }

  static constexpr abi::Cell make(std::uint32_t epoch, std::uint32_t thread, std::uint32_t access,
                                  unsigned first, unsigned last) {
    return abi::make_cell(epoch, thread % abi::max_block_threads, 0, {}) | access << 12 | first << 6 | last;
  }
  [[nodiscard]] abi::Cell expanded() const { return make(epochs_.first, 0, is_expanded, 0, 0); }

  // Returns false if the access must be checked word by word.
  bool record(const abi::Block& block, abi::Cell& line, abi::Cell mine) const {
    const std::atomic_ref<abi::Cell> slot(line);
    abi::Cell old = slot.load(std::memory_order_relaxed);
    if (old == mine) return true;
    if (epochs_.contains(abi::epoch_of(old)) && (mine = combine(block, old, mine)) == 0) return false;
    if (block.concurrent) return slot.compare_exchange_strong(old, mine, std::memory_order_relaxed);
    slot.store(mine, std::memory_order_relaxed);
    return true;
  }

  // Moves what the lines of these bytes hold into the cells of their words.
  void expand(const abi::Region& region, std::uintptr_t address, std::uint64_t size,
              HistoryPool& pool) const {
    for (std::uintptr_t line = address / abi::line_size; line <= (address + size - 1) / abi::line_size;
         ++line)
      if (!abi::is_expanded(region, line * abi::line_size, expanded()))
        expand(region, line * abi::line_size, pool);
  }

 private:
  // In place of an access, beside those of abi::atomic_line.
  enum Special : std::uint16_t {
    block_reads = abi::most_warp_sites,
    grid_reads,
    is_expanded = 1022,
    is_locked
  };

  [[nodiscard]] abi::Cell summarise(const abi::Block& block, abi::Cell old, abi::Cell mine) const;
  void expand_summary(abi::Cell line, abi::Cell* words) const;
  [[nodiscard]] const abi::Site& site_of(abi::Cell line) const;
  // One cell that stands for both, or 0.
  [[nodiscard]] abi::Cell combine(const abi::Block& block, abi::Cell old, abi::Cell mine) const;
  void expand(const abi::Region& region, std::uintptr_t start, HistoryPool& pool) const;

  const abi::Module& module_;
  const std::uint64_t* sites_;
  EpochRange epochs_;
  bool screens_;
};

}  // namespace warpsan::check
