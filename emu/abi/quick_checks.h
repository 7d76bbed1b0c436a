// The common cases of the race check. Compiled code runs them inline, and calls the race detector
// (check/shadow/race_detector.h) only when one returns false. abi/cell_update.h has the rule that they apply.
//
// Invariant: whenever a function here returns true, the detector would have found no race, and would have
// left a history that answers every later access the same way.
#pragma once

#include <cstdint>

#include "abi/cell.h"
#include "abi/cell_update.h"
#include "abi/thread.h"

namespace warpsan::abi {

// Plain accesses, and relaxed atomics whose result is not used. The others can order threads, or are in
// flight.
// A read that __restrict__ may have broken must meet the write before it, even if that is ordered.
constexpr bool has_quick_check(std::uint32_t flags) {
  if ((flags & access::restricted_in_call) != 0 && (flags & access::reads) != 0) return false;
  return (flags & (access::is_volatile | access::observes | access::acquires | access::releases |
                   access::is_async)) == 0;
}

// Whether a barrier that all the block's threads passed lies between this tick and now.
[[gnu::always_inline]] inline bool is_settled_tick(const Block& block, std::uint32_t tick) {
  return tick - block.settled_from < block.settled_ticks;
}

// The same for an epoch of global memory, which must also be one of this block's.
[[gnu::always_inline]] inline bool is_settled_epoch(const Block& block, std::uint32_t epoch) {
  const std::uint32_t tick = epoch - block.epoch_base;
  return tick != 0 && is_settled_tick(block, tick);
}

// No other block can reach shared memory, so an access that is settled there can race with nothing any more.
[[gnu::always_inline]] inline bool is_expired_in_shared(const Block& block, Cell cell) {
  return is_settled_tick(block, epoch_of(cell)) && state_of(cell) < CellState::pair;
}

// Whether the cell holds one access, in this state, with the thread and tick of `mine`.
[[gnu::always_inline]] inline bool is_own(Cell cell, Cell mine, CellState state) {
  return same_thread_and_epoch(cell, mine) && state_of(cell) == state;
}

// Checks the word or byte of shared memory that has these cells. Returns false if the race detector must look
// at it.
[[gnu::always_inline]] inline bool check_shared_cells(const Thread& thread, Cell& first, Cell& second,
                                                      NewAccess access, std::uint32_t site) {
  const Block& block = *thread.block;
  if (access.state == CellState::other && !block.two_atomics_suffice) return false;

  const Cell mine = make_cell(block.tick + thread.ticks_ahead, thread.linear, site, access.state);
  const Cell cell = first;
  const bool reads = access.state == CellState::read;
  const Cell paired = with_state(mine, reads ? CellState::block_reads : CellState::block_atomics);
  // Peers have the same tick. Atomics need the same site too, since only the site tells their size and scope.
  const Cell may_differ = make_cell(0, max_block_threads - 1, reads ? max_sites - 1 : 0, {});
  const Update update = choose_update(
      access, Case{Held::two_peers, [&] { return ((cell ^ paired) & ~may_differ) == 0; }},
      Case{Held::expired, [&] { return is_expired_in_shared(block, cell); }},
      Case{Held::own_write, [&] { return is_own(cell, mine, CellState::write); }},
      Case{Held::own_read, [&] { return is_own(cell, mine, CellState::read); }},
      Case{Held::identical, [&] { return access.state == CellState::other && cell == mine; }},
      Case{Held::one_peer, [&] { return ((cell ^ mine) & ~may_differ) == 0 && block.two_reads_suffice; }});
  if (update == Update::replace) first = mine;
  if (update == Update::pair) {
    second = cell;
    first = paired;
  }
  return update != Update::none;
}

[[gnu::always_inline]] inline bool check_shared_word(const Thread& thread, std::uint64_t word,
                                                     NewAccess access, std::uint32_t site) {
  return check_shared_cells(thread, thread.block->shared_cells[word], thread.block->second_shared_cells[word],
                            access, site);
}

// The same for a whole access. The detector may look again at the words that have passed.
[[gnu::always_inline]] inline bool check_shared(const Thread& thread, const void* address, std::uint64_t size,
                                                std::uint32_t flags, std::uint32_t site) {
  const auto offset =
      static_cast<std::uint64_t>(static_cast<const std::byte*>(address) - thread.block->shared);
  if ((flags & access::cannot_race) != 0) return true;
  if (!has_quick_check(flags) || (offset | size) % 4 != 0) return false;
  for (std::uint64_t word = 0; word < size / 4; ++word)
    if (!check_shared_word(thread, offset / 4 + word, NewAccess::with(flags), site)) return false;
  return true;
}

// The cell for the 64 bytes of global memory around this address. See check/shadow/lines.h.
[[gnu::always_inline]] inline Cell& line_at(const Region& region, std::uintptr_t address) {
  return region.lines[address / line_size - region.begin / line_size];
}

// Whether the words around this address have cells of their own.
[[gnu::always_inline]] inline bool is_expanded(const Region& region, std::uintptr_t address,
                                               Cell expanded_line) {
  return region.lines == nullptr ||
         __atomic_load_n(&line_at(region, address), __ATOMIC_ACQUIRE) == expanded_line;
}

// The counterpart of check_shared_word. Workers share these cells, and one compare-and-swap cannot change two
// of them, so pairs are made by the detector alone.
[[gnu::always_inline]] inline bool check_global_word(const Block& block, Cell& slot, Cell mine,
                                                     NewAccess access) {
  Cell cell = __atomic_load_n(&slot, __ATOMIC_RELAXED);
  const auto holds_peers = [&] {
    const bool reads = access.state == CellState::read;
    if (!reads && site_of(cell) != site_of(mine)) return false;
    return state_of(cell) == (reads ? CellState::grid_reads : CellState::grid_atomics) ||
           (state_of(cell) == (reads ? CellState::block_reads : CellState::block_atomics) &&
            epoch_of(cell) == epoch_of(mine));
  };
  const auto settled = [&] { return is_settled_epoch(block, epoch_of(cell)); };
  const Update update = choose_update(
      access,
      Case{Held::expired, [&] { return epoch_of(cell) - block.first_launch_epoch >= block.launch_epochs; }},
      Case{Held::two_peers, holds_peers},
      Case{Held::own_write, [&] { return is_own(cell, mine, CellState::write); }},
      Case{Held::identical, [&] { return access.state != CellState::write && cell == mine; }},
      Case{Held::own_read, [&] { return is_own(cell, mine, CellState::read); }},
      Case{Held::ordered_write, [&] { return state_of(cell) == CellState::write && settled(); }},
      Case{Held::ordered_reads, [&] {
             return (state_of(cell) == CellState::read || state_of(cell) == CellState::block_reads) &&
                    settled();
           }});
  if (update != Update::replace) return update == Update::keep;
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
  const NewAccess access = NewAccess::with(flags);
  if (!has_quick_check(flags) || (first | size) % 4 != 0 || tick > block.last_quick_tick) return false;
  if (access.state == CellState::other && !block.global_atomics_are_quick) return false;
  const Cell mine = make_cell(block.epoch_base + tick, thread.linear, site, access.state);
  for (std::uint64_t word = 0; word < size / 4; ++word)
    if (!is_expanded(region, first + 4 * word, block.expanded_line) ||
        !check_global_word(block, region.cells[first / 4 - region.begin / 4 + word], mine, access))
      return false;
  return true;
}

}  // namespace warpsan::abi
