// What happens when the detector's counters run out.
#include <set>

#include "catch.h"
#include "check/order/happens_before.h"
#include "check/shadow/epochs.h"

namespace warpsan::check {
namespace {

TEST_CASE(
    "an epoch is used again only after the cells are cleared, and never while its launch is suspended") {
  std::set<std::uint32_t> in_cells;
  int clearings = 0;
  Epochs epochs([&] { in_cells.clear(), ++clearings; }, 12);
  const EpochRange suspended = epochs.reserve(3, true);
  for (unsigned launch = 0; launch < 200; ++launch) {
    const EpochRange range = epochs.reserve(1 + launch % 40, launch % 3 != 0);
    REQUIRE(range.first > 0);
    REQUIRE(range.first + range.count <= 1U << 12);
    bool fresh = true;
    for (std::uint32_t epoch = range.first; range.contains(epoch); ++epoch)
      fresh &= in_cells.insert(epoch).second && !suspended.contains(epoch);
    REQUIRE(fresh);
    epochs.release(range);
  }
  CHECK(clearings > 2);
}

TEST_CASE("a tick or a block beyond a launch's epochs has none") {
  const EpochRange range{.first = 100, .count = 8, .tick_bits = 2};
  CHECK(range.encode(BlockId{1}, 4) == 107U);
  CHECK(range.block_of(107) == BlockId{1});
  CHECK(range.tick_of(107) == 4);
  CHECK_FALSE(range.encode(BlockId{0}, 5));
  CHECK_FALSE(range.encode(BlockId{2}, 1));
}

TEST_CASE("a block whose ticks are about to wrap says so") {
  abi::Block block{};
  std::array<abi::Thread, 1> threads{};
  HappensBefore order;
  order.start(BlockId{0}, block, threads);
  block.tick = (1U << 31) - 2;
  order.on_block_barrier({1}, {});
  CHECK_FALSE(order.out_of_ticks());
  order.on_block_barrier({1}, {});
  CHECK(order.out_of_ticks());
}

}  // namespace
}  // namespace warpsan::check
