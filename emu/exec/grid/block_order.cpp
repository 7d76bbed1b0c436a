#include "exec/grid/block_order.h"

#include <algorithm>
#include <bit>
#include <set>

#include "model/options.h"
#include "model/random.h"

namespace warpsan::exec {
namespace {

// A Feistel network on the next power of four, applied until the result is below `count`.
std::uint64_t permute(std::uint64_t index, std::uint64_t count, std::uint64_t key) {
  const unsigned half = std::max<unsigned>(2, (std::bit_width(count - 1) + 1) / 2);
  const std::uint64_t mask = (std::uint64_t{1} << half) - 1;
  do {
    for (std::uint64_t round = 0; round < 6; ++round)
      index = (index & mask) << half | ((index >> half ^ mix(key + (round << 40) + (index & mask))) & mask);
  } while (index >= count);
  return index;
}

}  // namespace

BlockOrder::BlockOrder(std::uint64_t blocks, std::uint64_t seed, std::uint64_t launch,
                       std::uint64_t run_length)
    : blocks_(blocks), seed_(seed), key_(Random(seed, launch).next()), run_length_(run_length) {}

BlockOrder::BlockOrder(std::uint64_t blocks, const std::vector<std::uint64_t>& first) : blocks_(blocks) {
  std::set<std::uint64_t> seen;
  for (const std::uint64_t block : first)
    if (block < blocks && seen.insert(block).second) first_.push_back(block);
  first_sorted_.assign(seen.begin(), seen.end());
}

BlockId BlockOrder::operator[](std::uint64_t position) const {
  if (seed_ == reverse_order_seed) return BlockId{blocks_ - 1 - position};
  if (seed_ != 0) {
    const std::uint64_t runs = blocks_ / run_length_;
    const std::uint64_t run = position / run_length_;
    return BlockId{run < runs ? permute(run, runs, key_) * run_length_ + position % run_length_ : position};
  }
  if (position < first_.size()) return BlockId{first_[position]};
  std::uint64_t block = position - first_.size();
  for (const std::uint64_t taken : first_sorted_) {
    if (taken > block) break;
    ++block;
  }
  return BlockId{block};
}

}  // namespace warpsan::exec
