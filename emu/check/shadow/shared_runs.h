// The quick checks of shared memory that are too long to inline into every thread's code.
//
// Invariant: they treat each word or byte exactly as abi::check_shared_cells does.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>

#include "abi/screening.h"

namespace warpsan::check {

// A plain access to words that are split, so that each byte has its own cells. Returns false if the race
// detector must look at it.
[[gnu::always_inline]] inline bool check_shared_bytes(const abi::Thread& thread, std::uint64_t offset,
                                                      std::uint64_t size, abi::NewAccess access,
                                                      std::uint32_t site) {
  const abi::Block& block = *thread.block;
  for (std::uint64_t byte = offset; byte < offset + size; ++byte) {
    if (abi::state_of(block.shared_cells[byte / 4]) != abi::CellState::split) return false;
    auto& cells = *reinterpret_cast<abi::ByteCells*>(block.second_shared_cells[byte / 4]);
    if (!abi::check_shared_cells(thread, cells.first[byte % 4], cells.second[byte % 4], access, site))
      return false;
  }
  return true;
}

// Each of `count` threads from `first`, which all have the same tick, makes a plain access to `words_each`
// words, which are taken four at a time. Returns false if the race detector must look at them.
[[gnu::always_inline]] inline bool check_shared_run(const abi::Thread* first, unsigned count,
                                                    std::uint64_t word, unsigned words_each,
                                                    abi::NewAccess access, std::uint32_t site) {
  using abi::Case;
  using abi::CellState;
  using abi::Held;
  using Cells = std::int64_t __attribute__((vector_size(32)));
  constexpr unsigned width = sizeof(Cells) / sizeof(abi::Cell);
  constexpr auto thread_step = std::int64_t{1} << abi::cell_thread_shift;
  constexpr auto thread_and_site =
      static_cast<std::int64_t>(abi::make_cell(0, abi::max_block_threads - 1, abi::max_sites - 1, {}));
  constexpr auto state = [](CellState each) { return static_cast<std::int64_t>(each); };
  constexpr std::int64_t read_to_pair = state(CellState::read) ^ state(CellState::block_reads);

  access.non_coherent = false;  // Shared memory has no cache.
  const abi::Block& block = *first->block;
  const unsigned words = count * words_each;
  unsigned done = 0;
  // Reads that yield are rare. Without them the rule is known when this loop is compiled.
  if (!access.yields && width % words_each == 0 && words >= width) {
    abi::Cell* const cells = block.shared_cells + word;
    abi::Cell* const seconds = block.second_shared_cells + word;
    const auto own = static_cast<std::int64_t>(
        abi::make_cell(block.tick + first->ticks_ahead, first->linear, site, access.state));
    // Ticks stay below 2^31, so whole cells compare as their epochs do.
    const std::int64_t before_settled = (std::int64_t{block.settled_from} << abi::cell_epoch_shift) - 1;
    const std::int64_t after_settled = std::int64_t{block.settled_from + block.settled_ticks}
                                       << abi::cell_epoch_shift;
    const std::int64_t two_reads_suffice = block.two_reads_suffice ? -1 : 0;
    Cells mine = own + Cells{0, 1, 2, 3} / words_each * thread_step;
    Cells passed = ~Cells{};
    for (; done + width <= words; done += width, mine += width / words_each * thread_step) {
      Cells cell;
      std::memcpy(&cell, cells + done, sizeof cell);
      const Cells thread_tick_state = (cell ^ mine) & (-thread_step | 15);
      const Cells tick_state = (cell ^ mine) & ~thread_and_site;
      const Cells own_read = thread_tick_state == (state(CellState::read) ^ state(access.state));
      const abi::UpdateMasks<Cells> update(
          access,
          Case{Held::expired,
               (cell > before_settled) & (cell < after_settled) & ((cell & state(CellState::pair)) == 0)},
          Case{Held::own_read, own_read},
          Case{Held::own_write, thread_tick_state == (state(CellState::write) ^ state(access.state))},
          Case{Held::one_peer, (tick_state == 0) & ~own_read & two_reads_suffice},
          Case{Held::two_peers, tick_state == read_to_pair});
      Cells next = (mine & update.replace) | (cell & ~update.replace);
      if (access.state == CellState::read) {
        Cells second;
        std::memcpy(&second, seconds + done, sizeof second);
        second = (cell & update.pair) | (second & ~update.pair);
        std::memcpy(seconds + done, &second, sizeof second);
        next = ((mine ^ read_to_pair) & update.pair) | (next & ~update.pair);
      }
      std::memcpy(cells + done, &next, sizeof next);
      passed &= update.pair | update.keep | update.replace;
    }
    if ((passed[0] & passed[1] & passed[2] & passed[3]) == 0) return false;
  }
  for (; done < words; ++done)
    if (!abi::check_shared_word(first[done / words_each], word + done, access, site)) return false;
  return true;
}

// The same in a screened launch, where all lanes of a warp have one tick.
[[gnu::always_inline]] inline bool screen_shared_run(const abi::Thread* first, unsigned count,
                                                     std::uint64_t word, unsigned words_each, bool writes,
                                                     std::uint32_t site) {
  using Halves = std::int32_t __attribute__((vector_size(32)));
  using Threads = std::uint32_t __attribute__((vector_size(32)));
  constexpr unsigned width = sizeof(Halves) / sizeof(std::int32_t);
  const abi::Block block = *first->block;  // A copy, which stays in registers while cells are stored.
  abi::Cell* const cells = block.shared_cells + word;
  const unsigned words = count * words_each;
  if (words < width || !std::has_single_bit(words_each)) return false;
  const std::uint32_t tick = block.tick + first->ticks_ahead;
  const auto own = static_cast<std::uint32_t>(
      abi::make_cell(0, first->linear, site, writes ? abi::CellState::write : abi::CellState::read));
  Halves failed{};
  // The last step may go over some words again, which changes nothing.
  for (unsigned next = 0; next < words; next += width) {
    const unsigned start = std::min(next, words - width);
    std::array<Halves, 2> held;
    std::memcpy(held.data(), cells + start, sizeof held);
    // This order of the words takes the fewest instructions to part and to join.
    const Threads threads = (Threads{0, 1, 4, 5, 2, 3, 6, 7} + start) >> std::countr_zero(words_each);
    Halves low = __builtin_shufflevector(held[0], held[1], 0, 2, 8, 10, 4, 6, 12, 14);
    Halves epoch = __builtin_shufflevector(held[0], held[1], 1, 3, 9, 11, 5, 7, 13, 15);
    const auto mine = reinterpret_cast<Halves>(own + (threads << abi::cell_thread_shift));
    const Halves updated = abi::screen_shared_words(block, epoch, low, tick, mine, writes, 0);
    failed |= updated == 0;
    low = updated == 0 ? low : updated;
    epoch = updated == 0 ? epoch : Halves{} + static_cast<std::int32_t>(tick);
    held = {__builtin_shufflevector(low, epoch, 0, 8, 1, 9, 4, 12, 5, 13),
            __builtin_shufflevector(low, epoch, 2, 10, 3, 11, 6, 14, 7, 15)};
    std::memcpy(cells + start, held.data(), sizeof held);
  }
  std::int32_t any = 0;
  for (unsigned n = 0; n < width; ++n) any |= failed[n];
  return any == 0;
}

}  // namespace warpsan::check
