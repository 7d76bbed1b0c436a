// Numbers the ticks of all blocks of all launches, so that a cell of global memory can name one in 32 bits.
// Such a number is an *epoch*. Each launch reserves a range, in which block b has 2^tick_bits epochs from b
// << tick_bits.
//
// Invariant: no cell holds an epoch of a launch's range when that launch begins. So cells need no clearing
// between launches, only when the numbers run out. An access whose tick does not fit the range is kept in a
// History.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "model/events.h"

namespace warpsan::check {

struct EpochRange {
  std::uint32_t first = 1;
  std::uint32_t count = 0;
  unsigned tick_bits = 0;

  [[nodiscard]] bool contains(std::uint32_t epoch) const { return epoch - first < count; }

  [[nodiscard]] std::optional<std::uint32_t> encode(BlockId block, std::uint32_t tick) const {
    if ((tick - 1) >> tick_bits != 0 || number(block) >= count >> tick_bits) return std::nullopt;
    return first + static_cast<std::uint32_t>(number(block) << tick_bits) + tick - 1;
  }
  [[nodiscard]] BlockId block_of(std::uint32_t epoch) const { return BlockId{(epoch - first) >> tick_bits}; }
  [[nodiscard]] std::uint32_t tick_of(std::uint32_t epoch) const {
    return ((epoch - first) & ((1U << tick_bits) - 1)) + 1;
  }
};

class Epochs {
 public:
  // There are 2^`bits` epochs. `clear_cells` zeroes every cell of global memory.
  explicit Epochs(std::function<void()> clear_cells, unsigned bits = 32)
      : clear_cells_(std::move(clear_cells)), bits_(bits) {}

  // `ticks_advance` is false for a kernel without barriers, fences and observed writes.
  EpochRange reserve(std::uint64_t blocks, bool ticks_advance);
  void release(const EpochRange& range);

 private:
  std::optional<std::uint32_t> take(std::uint32_t count);

  std::function<void()> clear_cells_;
  unsigned bits_;
  std::uint64_t next_ = 1;
  std::vector<EpochRange> in_use_;
  std::vector<EpochRange> kept_over_wrap_;  // Launches that were suspended when the cells were cleared.
};

}  // namespace warpsan::check
