#include "check/shadow/epochs.h"

#include <algorithm>
#include <bit>

namespace warpsan::check {

EpochRange Epochs::reserve(std::uint64_t blocks, bool ticks_advance) {
  // A launch usually takes a 256th of the epochs, and never more than a 16th.
  const int usual_bits = static_cast<int>(bits_) - 8;
  const int block_bits = static_cast<int>(std::bit_width(blocks - 1));
  const int most_tick_bits = std::min(20, static_cast<int>(bits_) - 4);
  EpochRange range;
  if (ticks_advance) range.tick_bits = std::min(std::max(usual_bits - block_bits, 5), most_tick_bits);
  const std::uint64_t most_blocks = std::uint64_t{1} << (bits_ - 4 - range.tick_bits);
  range.count = static_cast<std::uint32_t>(std::min(blocks, most_blocks) << range.tick_bits);

  std::optional<std::uint32_t> first = take(range.count);
  if (!first) {
    clear_cells_();
    kept_over_wrap_ = in_use_;
    std::ranges::sort(kept_over_wrap_, {}, &EpochRange::first);
  }
  while (!first) {
    next_ = 1;
    first = take(range.count);
    if (!first) range.count /= 2;
  }
  range.first = *first;
  in_use_.push_back(range);
  return range;
}

std::optional<std::uint32_t> Epochs::take(std::uint32_t count) {
  for (const EpochRange& kept : kept_over_wrap_)
    if (next_ < std::uint64_t{kept.first} + kept.count && kept.first < next_ + count)
      next_ = std::uint64_t{kept.first} + kept.count;
  if (next_ + count > std::uint64_t{1} << bits_) return std::nullopt;
  next_ += count;
  return static_cast<std::uint32_t>(next_ - count);
}

void Epochs::release(const EpochRange& range) {
  std::erase_if(in_use_, [&](const EpochRange& other) { return other.first == range.first; });
}

}  // namespace warpsan::check
