// The shadow of four bytes: one access in 64 bits, and a state that says what else is remembered.
//
//   63       32 31    22 21    4 3     0
//   |  epoch   | thread |  site | state |
//
// In shared memory the epoch is the thread's tick. In global memory it also counts launches and blocks; see
// check/shadow/epochs.h. A cell of zero remembers nothing. Each cell has a second one in another table, which
// is touched only in the states that say so.
#pragma once

#include <array>
#include <cstdint>

namespace warpsan::abi {

using Cell = std::uint64_t;

enum class CellState : std::uint8_t {
  // One access.
  other,
  read,
  write,
  // Two accesses that do not conflict and that stand for any further one of their kind, made in this epoch
  // (block) or in this launch (grid). The kind is a plain read, or an atomic at this site.
  block_reads,
  block_atomics,
  grid_reads,
  grid_atomics,
  // From here on, the epoch does not tell whether the cell may be overwritten.
  pair = 8,  // Any two accesses.
  listed,    // The second cell points to a History.
  split,     // The second cell points to ByteCells.
  locked     // A worker is changing it.
};

struct ByteCells {
  std::array<Cell, 4> first;
  std::array<Cell, 4> second;
};

inline constexpr unsigned cell_site_shift = 4;
inline constexpr unsigned cell_thread_shift = 22;
inline constexpr unsigned cell_epoch_shift = 32;
inline constexpr std::uint32_t max_sites = 1U << (cell_thread_shift - cell_site_shift);

constexpr Cell make_cell(std::uint32_t epoch, std::uint32_t thread, std::uint32_t site, CellState state) {
  return Cell{epoch} << cell_epoch_shift | Cell{thread} << cell_thread_shift | Cell{site} << cell_site_shift |
         static_cast<Cell>(state);
}

constexpr std::uint32_t epoch_of(Cell cell) { return static_cast<std::uint32_t>(cell >> cell_epoch_shift); }
constexpr std::uint32_t thread_of(Cell cell) { return static_cast<std::uint32_t>(cell) >> cell_thread_shift; }
constexpr std::uint32_t site_of(Cell cell) { return cell >> cell_site_shift & (max_sites - 1); }
constexpr CellState state_of(Cell cell) { return static_cast<CellState>(cell & 15); }
constexpr Cell with_state(Cell cell, CellState state) {
  return (cell & ~Cell{15}) | static_cast<Cell>(state);
}

constexpr bool same_thread_and_epoch(Cell a, Cell b) { return (a ^ b) >> cell_thread_shift == 0; }

}  // namespace warpsan::abi
