// The common cases of the race check, which compiled code runs inline.
//
// Invariant: whenever a function here returns true, check/race_detector would have found no race and would
// have left a history that answers every later access the same way.
#pragma once

#include <cstdint>

#include "abi/cell.h"
#include "abi/thread.h"

namespace warpsan::abi {

constexpr CellState state_for(std::uint32_t flags) {
  if ((flags & access::strong) != 0) return CellState::other;
  return (flags & access::writes) != 0 ? CellState::write : CellState::read;
}

// Plain accesses, and atomics that tell their thread nothing.
constexpr bool has_quick_check(std::uint32_t flags) {
  return (flags & (access::is_volatile | access::observes | access::acquires | access::releases |
                   access::is_async)) == 0;
}

// Checks the word or byte of shared memory that has these cells. Returns false if the race detector must look
// at it.
[[gnu::always_inline]] inline bool check_shared_cells(const Thread& thread, Cell& first, Cell& second,
                                                      std::uint32_t flags, std::uint32_t site) {
  const Block& block = *thread.block;
  const CellState state = state_for(flags);
  if (state == CellState::other && !block.two_atomics_suffice) return false;

  const Cell mine = make_cell(block.tick + thread.ticks_ahead, thread.linear, site, state);
  const Cell cell = first;
  const CellState many = state == CellState::read ? CellState::block_reads : CellState::block_atomics;
  const Cell ignored = make_cell(0, max_block_threads - 1, state == CellState::read ? max_sites - 1 : 0, {});
  if (state != CellState::write && ((cell ^ with_state(mine, many)) & ~ignored) == 0) return true;

  if (epoch_of(cell) - block.settled_from < block.settled_ticks && state_of(cell) < CellState::pair) {
    first = mine;
    return true;
  }
  if (same_thread_and_epoch(cell, mine)) {
    if (cell == mine || state_of(cell) == CellState::write) return state != CellState::other || cell == mine;
    if (state_of(cell) != CellState::read || state == CellState::other) return false;
    first = mine;
    return true;
  }
  if (state != CellState::write && ((cell ^ mine) & ~ignored) == 0 && block.two_reads_suffice) {
    second = cell;
    first = with_state(mine, many);
    return true;
  }
  return false;
}

[[gnu::always_inline]] inline bool check_shared_word(const Thread& thread, std::uint64_t word,
                                                     std::uint32_t flags, std::uint32_t site) {
  return check_shared_cells(thread, thread.block->shared_cells[word], thread.block->second_shared_cells[word],
                            flags, site);
}

// The same for a whole access. The detector may look again at the words that have passed.
[[gnu::always_inline]] inline bool check_shared(const Thread& thread, const void* address, std::uint64_t size,
                                                std::uint32_t flags, std::uint32_t site) {
  const auto offset =
      static_cast<std::uint64_t>(static_cast<const std::byte*>(address) - thread.block->shared);
  if ((flags & access::cannot_race) != 0) return true;
  if (!has_quick_check(flags) || (offset | size) % 4 != 0) return false;
  for (std::uint64_t word = 0; word < size / 4; ++word)
    if (!check_shared_word(thread, offset / 4 + word, flags, site)) return false;
  return true;
}

// Whether this epoch of global memory is the block's own, and before a barrier that all its threads passed.
[[gnu::always_inline]] inline bool is_settled(const Block& block, std::uint32_t epoch) {
  const std::uint32_t tick = epoch - block.epoch_base;
  return tick != 0 && tick - block.settled_from < block.settled_ticks;
}

[[gnu::always_inline]] inline Cell& line_at(const Region& region, std::uintptr_t address) {
  return region.lines[address / line_size - region.begin / line_size];
}

[[gnu::always_inline]] inline bool is_expanded(const Region& region, std::uintptr_t address,
                                               Cell expanded_line) {
  return region.lines == nullptr ||
         __atomic_load_n(&line_at(region, address), __ATOMIC_ACQUIRE) == expanded_line;
}

// The counterpart of check_shared_word. Workers share these cells.
[[gnu::always_inline]] inline bool check_global_word(const Block& block, Cell& slot, Cell mine,
                                                     CellState state) {
  Cell cell = __atomic_load_n(&slot, __ATOMIC_RELAXED);
  if (epoch_of(cell) - block.first_launch_epoch < block.launch_epochs) {
    const CellState found = state_of(cell);
    const bool own = same_thread_and_epoch(cell, mine);
    const bool same_epoch = epoch_of(cell) == epoch_of(mine);
    if (state == CellState::other)
      return cell == mine ||
             (site_of(cell) == site_of(mine) &&
              (found == CellState::grid_atomics || (found == CellState::block_atomics && same_epoch)));
    if (state == CellState::read &&
        (found == CellState::grid_reads || (found == CellState::block_reads && same_epoch)))
      return true;
    if (own && found == CellState::write) return true;
    if (own && found == CellState::read && state == CellState::read) return true;
    const bool precedes = (own && found == CellState::read) || is_settled(block, epoch_of(cell));
    const bool dominates = found == CellState::read || found == CellState::block_reads ||
                           (found == CellState::write && state == CellState::write);
    if (!precedes || !dominates) return false;
  }
  if (block.concurrent)
    return __atomic_compare_exchange_n(&slot, &cell, mine, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
  slot = mine;
  return true;
}

[[gnu::always_inline]] inline bool check_global(const Thread& thread, const Region& region,
                                                const void* address, std::uint64_t size, std::uint32_t flags,
                                                std::uint32_t site) {
  const Block& block = *thread.block;
  const auto first = reinterpret_cast<std::uintptr_t>(address);
  const std::uint32_t tick = block.tick + thread.ticks_ahead;
  const CellState state = state_for(flags);
  if (!has_quick_check(flags) || (first | size) % 4 != 0 || tick > block.last_quick_tick) return false;
  if (state == CellState::other && !block.global_atomics_are_quick) return false;
  const Cell mine = make_cell(block.epoch_base + tick, thread.linear, site, state);
  for (std::uint64_t word = 0; word < size / 4; ++word)
    if (!is_expanded(region, first + 4 * word, block.expanded_line) ||
        !check_global_word(block, region.cells[first / 4 - region.begin / 4 + word], mine, state))
      return false;
  return true;
}

}  // namespace warpsan::abi
