// The order in which the blocks of a launch start: a permutation that needs no memory, however large the
// grid.
#pragma once

#include <cstdint>
#include <vector>

#include "model/events.h"
#include "model/options.h"

namespace warpsan::exec {

class BlockOrder {
 public:
  // Blocks stay together in runs of `run_length`, which keeps a worker on neighbouring memory.
  BlockOrder(std::uint64_t blocks, std::uint64_t seed, std::uint64_t launch, std::uint64_t run_length);
  // These blocks first, then the others in index order.
  BlockOrder(std::uint64_t blocks, const std::vector<std::uint64_t>& first);

  [[nodiscard]] BlockId operator[](std::uint64_t position) const;

  // Whether the blocks within each run are in index order.
  [[nodiscard]] bool has_runs() const { return seed_ != reverse_order_seed && first_.empty(); }

 private:
  std::uint64_t blocks_;
  std::uint64_t seed_ = 0;
  std::uint64_t key_ = 0;
  std::uint64_t run_length_ = 1;
  std::vector<std::uint64_t> first_;
  std::vector<std::uint64_t> first_sorted_;
};

}  // namespace warpsan::exec
