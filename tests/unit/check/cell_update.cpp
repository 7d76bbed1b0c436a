// The rule of abi/cell_update.h, as the quick checks apply it. tests/unit/oracle tests that it loses no race.
#include <array>

#include "catch.h"
#include "check/shadow/shared_runs.h"

namespace warpsan {
namespace {

using abi::Cell;
using abi::CellState;
using abi::NewAccess;

constexpr std::uint32_t now = 3;
constexpr std::uint32_t first_site = 5;
constexpr std::uint32_t second_site = 6;

// Four threads of a block that has passed two barriers, and a word of shared memory for each.
struct FourWords {
  FourWords() {
    block.tick = block.settled_ticks = now;
    block.launch_epochs = now;
    block.first_launch_epoch = 1;
    block.shared_cells = cells.data();
    block.second_shared_cells = seconds.data();
    for (std::uint32_t n = 0; n < threads.size(); ++n) {
      threads[n].block = &block;
      threads[n].linear = n;
    }
  }

  abi::Block block{};
  std::array<abi::Thread, 4> threads{};
  std::array<Cell, 4> cells{};
  std::array<Cell, 4> seconds{};
};

TEST_CASE("a vector of shared words is updated as each word would be") {
  const NewAccess access =
      NewAccess::with(GENERATE(as<std::uint32_t>{}, abi::access::reads, abi::access::writes,
                               abi::access::reads | abi::access::deliberate));
  const auto state = CellState(GENERATE(0, 1, 2, 3, 4, 8, 9, 10));
  const std::uint32_t tick = GENERATE(as<std::uint32_t>{}, now - 1, now, now + 1);
  const std::uint32_t other_thread = GENERATE(0U, 32U);
  const std::uint32_t site = GENERATE(as<std::uint32_t>{}, first_site, second_site);
  const bool two_reads_suffice = GENERATE(false, true);

  FourWords singly;
  FourWords at_once;
  for (FourWords* words : {&singly, &at_once}) {
    words->block.two_reads_suffice = two_reads_suffice;
    for (std::uint32_t n = 0; n < 4; ++n)
      words->cells[n] = abi::make_cell(tick, n + other_thread, site, state);
  }
  bool passed = true;
  for (unsigned n = 0; n < 4; ++n)
    passed &= abi::check_shared_word(singly.threads[n], n, access, second_site);

  CHECK(check::check_shared_run(at_once.threads.data(), 4, 0, 1, access, second_site) == passed);
  CHECK(at_once.cells == singly.cells);
  CHECK(at_once.seconds == singly.seconds);
}

TEST_CASE("a thread's second read replaces its first, unless it is annotated as racing") {
  const bool annotated = GENERATE(false, true);
  const NewAccess access = NewAccess::with(abi::access::reads | (annotated ? abi::access::deliberate : 0));
  const Cell first = abi::make_cell(now, 0, first_site, CellState::read);
  const Cell second = abi::make_cell(now, 0, second_site, CellState::read);
  FourWords words;

  Cell& in_shared = words.cells[0] = first;
  CHECK(abi::check_shared_word(words.threads[0], 0, access, second_site));
  CHECK(in_shared == (annotated ? first : second));

  Cell in_global = first;
  CHECK(abi::check_global_word(words.block, in_global, second, access));
  CHECK(in_global == (annotated ? first : second));
}

}  // namespace
}  // namespace warpsan
