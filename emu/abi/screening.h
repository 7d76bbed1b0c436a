// The quick checks of a launch that is *screened*.
//
// Most launches have no race, and showing that needs far less than describing one. A screened launch knows
// only the orderings of __syncthreads(), of __syncwarp() by a whole warp and of grid.sync(). Its cells may
// hold a *summary*, such as "read by several threads" or "updated by atomics", in place of accesses. So it
// sees every race that the exact check would, and some that are none. At the first such *doubt* the launch is
// undone and runs again with the exact check, which alone reports races (runtime/launch/checkpoint.h).
//
//   s[t] = x;                The cell of s[0] holds thread 0's write.
//   __syncwarp();
//   y = s[t / 2];            It holds a summary: read by lanes of warp 0, after a write of that warp.
//   __syncwarp();
//   s[t] = y;                Thread 0's write replaces that. Any access by another warp would be a doubt.
//
// Invariant: a summary conflicts with every access that one of the accesses behind it would.
#pragma once

#include <cstdint>

#include "abi/quick_checks.h"

namespace warpsan::abi {

// A cell in the state `summary` has these in place of its site. With none of them, it is its thread's read.
namespace summary {
inline constexpr Cell many_lanes =
    1U << cell_site_shift;  // Of the thread's warp; in global memory, of its block.
inline constexpr Cell many_warps = 2U << cell_site_shift;   // In global memory, of any blocks.
inline constexpr Cell hides_write = 4U << cell_site_shift;  // By the same warp, and ordered before the rest.
inline constexpr Cell atomics = 8U << cell_site_shift;
inline constexpr Cell wide = 16U << cell_site_shift;  // Those have eight bytes.
// Instead of all the above, four bits for each byte: whether it was read or written, and by which of four
// threads from the cell's own on.
inline constexpr Cell bytes = 1U << (cell_thread_shift - 1);
inline constexpr unsigned byte_read = 4, byte_written = 8;

constexpr unsigned of_byte(Cell cell, unsigned byte) { return cell >> (cell_site_shift + 4 * byte) & 15; }
constexpr Cell of_atomics(std::uint64_t size) { return atomics | (size == 8 ? wide : 0); }
}  // namespace summary

constexpr bool is_summary(Cell cell) { return state_of(cell) == CellState::summary; }
constexpr bool is_summary_of_bytes(Cell cell) { return is_summary(cell) && (cell & summary::bytes) != 0; }

// Whether the access may go into a summary. The others must meet the write before them, or are in flight.
constexpr bool can_be_summarised(std::uint32_t flags, std::uint64_t size, bool in_shared) {
  if ((flags & (access::is_async | access::restricted_in_call)) != 0) return false;
  if ((flags & access::is_atomic) != 0) return size >= 4 && (in_shared || (flags & access::block_scope) == 0);
  return in_shared ||
         (flags & (access::is_volatile | access::non_coherent | access::restricted_in_kernel)) == 0;
}

// What an access to whole words of shared memory makes of their cells. Each cell is given as its epoch and
// its low half, so that a vector holds twice as many. `Half` is std::int32_t or a vector of them. `mine` is
// the low half that only this access would leave, and `kind` is 0 or its summary::of_atomics. A volatile
// access counts as plain.
//
// Returns the new low half, whose epoch is `tick`, or 0 where this rule cannot pass the access.
template <class Half>
[[gnu::always_inline]] inline Half screen_shared_words(const Block& block, Half epoch, Half cell,
                                                       std::uint32_t tick, Half mine, bool writes,
                                                       Cell kind) {
  const auto all = [](Cell bits)
                       __attribute__((always_inline)) { return Half{} + static_cast<std::int32_t>(bits); };
  const auto is = [&](CellState state) __attribute__((always_inline)) {
    return (cell & 15) == static_cast<std::int32_t>(state);
  };
  constexpr Cell sites = make_cell(0, 0, max_sites - 1, {}), thread_on = ~Cell{0} << cell_thread_shift;
  constexpr Cell lane_bits = make_cell(0, warp_size - 1, 0, {}),
                 warp_bits = make_cell(0, max_block_threads - warp_size, 0, {});
  const Half bits = is(CellState::summary) ? cell & all(sites) : all(0);
  const auto has = [&](Cell any_of) __attribute__((always_inline)) { return (bits & all(any_of)) != 0; };

  // Ticks stay below 2^31.
  const auto is_expired = epoch >= all(block.settled_from) &&
                          epoch < all(block.settled_from + block.settled_ticks) &&
                          (cell & all(static_cast<Cell>(CellState::pair))) == 0;
  const auto is_known = (is(CellState::read) || is(CellState::write) || is(CellState::summary)) &&
                        !has(summary::bytes) && epoch >= all(block.tick);
  const auto same_warp = is_known && ((cell ^ mine) & all(warp_bits)) == 0 && !has(summary::many_warps);
  const auto same_tick = epoch == all(tick);
  const auto same_thread = ((cell ^ mine) & all(lane_bits)) == 0 && !has(summary::many_lanes);
  const auto is_ordered = same_warp && (!same_tick || same_thread);
  if (writes) return (is_expired || is_ordered) ? mine : all(0);

  const Half as_summary = (mine & all(thread_on)) | all(static_cast<Cell>(CellState::summary) | kind);
  const Half as_write = (mine & all(~Cell{15})) | all(static_cast<Cell>(CellState::write));
  const Half alone = kind == 0 ? mine : as_summary;
  const auto is_alike = !is(CellState::write) && (bits & all(summary::atomics | summary::wide)) == all(kind);
  // What its own thread did in this tick stays, as a write unless it was of the same kind.
  const Half after_own = is(CellState::write) ? cell : as_write;
  const Half after_other = (same_tick && !is_alike) ? after_own : as_summary | all(summary::hides_write);
  const Half after_ordered = (is_alike && !has(summary::hides_write)) ? alone : after_other;
  const Half beside_warp =
      has(summary::hides_write) ? all(0) : as_summary | all(summary::many_lanes | summary::many_warps);
  const Half beside = same_warp ? as_summary | bits | all(summary::many_lanes) : beside_warp;
  const Half unordered = (is_known && is_alike) ? beside : all(0);
  return is_expired ? alone : is_ordered ? after_ordered : unordered;
}

// The same for one whole cell.
[[gnu::always_inline]] inline Cell screen_shared_word(const Block& block, Cell cell, Cell mine, bool writes,
                                                      Cell kind) {
  const auto half = [](Cell bits) { return static_cast<std::int32_t>(bits); };
  const auto low = static_cast<std::uint32_t>(
      screen_shared_words(block, half(epoch_of(cell)), half(cell), epoch_of(mine), half(mine), writes, kind));
  return low != 0 ? Cell{epoch_of(mine)} << cell_epoch_shift | low : 0;
}

// The same for a plain access to the bytes [from, to) of a word, in either memory. `cell` is 0 if it has
// expired.
[[gnu::always_inline]] inline Cell screen_bytes(Cell cell, Cell mine, unsigned from, unsigned to) {
  const bool writes = state_of(mine) == CellState::write;
  if (cell == 0)
    cell = make_cell(epoch_of(mine), (thread_of(mine) - from) % max_block_threads, 0, CellState::summary) |
           summary::bytes;
  const std::uint32_t owner = (thread_of(mine) - thread_of(cell)) % max_block_threads;
  if (!is_summary_of_bytes(cell) || epoch_of(cell) != epoch_of(mine) || owner > 3) return 0;
  for (unsigned byte = from; byte < to; ++byte) {
    const unsigned held = summary::of_byte(cell, byte);
    if (held != 0 && held % 4 != owner) return 0;
    cell |= Cell{owner | (writes ? summary::byte_written : summary::byte_read)}
            << (cell_site_shift + 4 * byte);
  }
  return cell;
}

// For a summary of bytes that another thread reads: a read of the whole word by several, or 0 if one was
// written.
constexpr Cell as_reads(Cell cell) {
  constexpr Cell any_written = Cell{0x1111U * summary::byte_written} << cell_site_shift;
  return (cell & any_written) != 0
             ? 0
             : make_cell(epoch_of(cell), thread_of(cell), 0, CellState::summary) | summary::many_lanes;
}

// Returns false if the race detector must look at the access, which it may do again for the words that have
// passed.
[[gnu::always_inline]] inline bool screen_shared(const Thread& thread, std::uint64_t offset,
                                                 std::uint64_t size, std::uint32_t flags,
                                                 std::uint32_t site) {
  const Block& block = *thread.block;
  if (!can_be_summarised(flags, size, true)) return false;
  const Cell kind = (flags & access::is_atomic) != 0 ? summary::of_atomics(size) : 0;
  const bool writes = kind == 0 && (flags & access::writes) != 0;
  const Cell mine = make_cell(block.tick + thread.ticks_ahead, thread.linear, site,
                              writes ? CellState::write : CellState::read);
  for (const std::uint64_t end = offset + size; offset < end; offset = offset / 4 * 4 + 4) {
    Cell& slot = block.shared_cells[offset / 4];
    Cell cell = slot, next = 0;
    const auto from = static_cast<unsigned>(offset % 4);
    const auto to = static_cast<unsigned>(end - offset + from < 4 ? end - offset + from : 4);
    if (kind == 0 && (to - from < 4 || is_summary_of_bytes(cell)))
      next = screen_bytes(is_expired_in_shared(block, cell) ? 0 : cell, mine, from, to);
    if (next == 0 && !writes && is_summary_of_bytes(cell) && !is_expired_in_shared(block, cell))
      cell = as_reads(cell) != 0 ? as_reads(cell) | summary::many_warps : cell;
    // A read of some bytes is taken for one of all.
    if (next == 0 && (to - from == 4 || (!writes && is_summary(cell))))
      next = screen_shared_word(block, cell, mine, writes, kind);
    if (next == 0) return false;
    slot = next;
  }
  return true;
}

// What an access to the bytes [from, to) of a word of global memory makes of its cell, or 0. It covers what
// check_global_word does not.
[[gnu::always_inline]] inline Cell screen_global_word(const Block& block, Cell cell, Cell mine, Cell kind,
                                                      unsigned from, unsigned to) {
  const bool is_expired = epoch_of(cell) - block.first_launch_epoch >= block.launch_epochs;
  const Cell of_grid =
      make_cell(block.first_launch_epoch, 0, 0, CellState::summary) | summary::many_warps | kind;
  if (kind != 0) return is_expired || cell == of_grid ? of_grid : 0;
  if (is_expired) return to - from == 4 ? mine : screen_bytes(0, mine, from, to);
  if (is_summary_of_bytes(cell)) {
    if (const Cell next = screen_bytes(cell, mine, from, to); next != 0) return next;
    if (state_of(mine) == CellState::write || (cell = as_reads(cell)) == 0) return 0;
  }
  if (state_of(cell) != CellState::read && (!is_summary(cell) || (cell & summary::atomics) != 0)) return 0;
  const bool is_of_one_block = !is_summary(cell) || (cell & summary::many_warps) == 0;
  if (is_of_one_block && is_settled_epoch(block, epoch_of(cell)) && to - from == 4) return mine;
  if (state_of(mine) == CellState::write) return 0;
  if (!is_of_one_block || epoch_of(cell) != epoch_of(mine)) return of_grid;
  return is_own(cell, mine, CellState::read)
             ? cell
             : make_cell(epoch_of(mine), 0, 0, CellState::summary) | summary::many_lanes;
}

// As screen_shared, for words that have cells of their own.
[[gnu::always_inline]] inline bool screen_global(const Thread& thread, const Region& region,
                                                 std::uintptr_t address, std::uint64_t size,
                                                 std::uint32_t flags, std::uint32_t site) {
  const Block& block = *thread.block;
  const std::uint32_t tick = block.tick + thread.ticks_ahead;
  if (!can_be_summarised(flags, size, false) || tick > block.last_quick_tick) return false;
  const Cell kind = (flags & access::is_atomic) != 0 ? summary::of_atomics(size) : 0;
  const Cell mine = make_cell(block.epoch_base + tick, thread.linear, site, state_for(flags));
  for (const std::uintptr_t end = address + size; address < end; address = address / 4 * 4 + 4) {
    if (!is_expanded(region, address, block.expanded_line)) return false;
    Cell& slot = region.cells[address / 4 - region.begin / 4];
    const auto from = static_cast<unsigned>(address % 4);
    const auto to = static_cast<unsigned>(end - address + from < 4 ? end - address + from : 4);
    Cell cell = __atomic_load_n(&slot, __ATOMIC_RELAXED);
    for (;;) {
      const Cell next = screen_global_word(block, cell, mine, kind, from, to);
      if (next == 0) return false;
      if (next != cell && !block.concurrent) slot = next;
      if (next == cell || !block.concurrent ||
          __atomic_compare_exchange_n(&slot, &cell, next, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED))
        break;
    }
  }
  return true;
}

// A line (check/shadow/lines.h) can also say which of its words have been updated by atomics of one size.
namespace atomic_line {
inline constexpr std::uint32_t narrow = 1020, wide = 1021;  // In place of an access.

constexpr Cell word_bit(unsigned word) { return Cell{1} << (word < 8 ? word : cell_thread_shift + word - 8); }
inline constexpr Cell all_words = Cell{0xff} << cell_thread_shift | 0xff;
}  // namespace atomic_line

// For an aligned atomic that can be summarised. Returns false if its line is in use for anything else.
[[gnu::always_inline]] inline bool screen_atomic_in_line(const Block& block, const Region& region,
                                                         std::uintptr_t address, std::uint64_t size) {
  Cell& slot = line_at(region, address);
  const Cell words = atomic_line::word_bit(address % line_size / 4) * (size == 8 ? 3 : 1);
  const Cell empty = Cell{block.first_launch_epoch} << cell_epoch_shift |
                     (size == 8 ? atomic_line::wide : atomic_line::narrow) << 12;
  for (Cell line = __atomic_load_n(&slot, __ATOMIC_RELAXED);;) {
    const bool is_mine = (line & ~atomic_line::all_words) == empty;
    if (!is_mine && epoch_of(line) - block.first_launch_epoch < block.launch_epochs) return false;
    const Cell next = (is_mine ? line : empty) | words;
    if (!block.concurrent) slot = next;
    if (!block.concurrent || next == line ||
        __atomic_compare_exchange_n(&slot, &line, next, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED))
      return true;
  }
}

[[gnu::always_inline]] inline bool screen_global_atomic(const Thread& thread, const Region& region,
                                                        std::uintptr_t address, std::uint64_t size,
                                                        std::uint32_t flags, std::uint32_t site) {
  return can_be_summarised(flags, size, false) &&
         ((region.lines != nullptr && screen_atomic_in_line(*thread.block, region, address, size)) ||
          screen_global(thread, region, address, size, flags, site));
}

}  // namespace warpsan::abi
