#include "exec/grid/block_order.h"

#include <algorithm>
#include <numeric>
#include <vector>

#include "catch.h"
#include "model/options.h"

namespace warpsan::exec {
namespace {

using Blocks = std::vector<std::uint64_t>;

Blocks blocks_of(const BlockOrder& order, std::uint64_t count) {
  Blocks blocks;
  for (std::uint64_t position = 0; position < count; ++position) blocks.push_back(number(order[position]));
  return blocks;
}

TEST_CASE("every seed starts each block once") {
  const std::uint64_t count = GENERATE(1, 2, 7, 64, 1000);
  const std::uint64_t run_length = GENERATE(1, 3);
  Blocks all(count);
  std::iota(all.begin(), all.end(), 0);
  for (std::uint64_t seed = 0; seed < 8; ++seed) {
    Blocks blocks = blocks_of({count, seed, 0, run_length}, count);
    std::ranges::sort(blocks);
    CHECK(blocks == all);
  }
}

TEST_CASE("the order follows the seed and the launch") {
  CHECK(blocks_of({4, 0, 0, 1}, 4) == Blocks{0, 1, 2, 3});
  CHECK(blocks_of({4, reverse_order_seed, 0, 1}, 4) == Blocks{3, 2, 1, 0});
  CHECK(blocks_of({50, 1, 0, 1}, 50) != blocks_of({50, 2, 0, 1}, 50));
  CHECK(blocks_of({50, 1, 0, 1}, 50) != blocks_of({50, 1, 1, 1}, 50));
}

TEST_CASE("chosen blocks start first, and those outside the grid are left out") {
  CHECK(blocks_of(BlockOrder(6, Blocks{4, 9, 1}), 6) == Blocks{4, 1, 0, 2, 3, 5});
}

}  // namespace
}  // namespace warpsan::exec
