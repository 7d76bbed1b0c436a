// The shadow cell: what the race detector remembers of the accesses to four bytes of memory.
//
//   63       32 31    22 21    4 3     0
//   |  epoch   | thread |  site | state |
//
// A cell holds one access: when it was made, by which thread of its block, and at which instruction (its
// site). A thread's logical time is its tick, which rises at each barrier or fence. In shared memory the
// epoch is just that tick. In global memory it also tells the launch and the block; see
// check/shadow/epochs.h.
//
// A cell of zero remembers nothing. Each cell has a second one in another table, for a second access or a
// pointer. That is touched only if the state says so, and so mostly stays out of the processor's cache.
#pragma once

#include <array>
#include <cstdint>

namespace warpsan::abi {

using Cell = std::uint64_t;

enum class CellState : std::uint8_t {
  // One access.
  other,  // An atomic or volatile one.
  read,
  write,
  // Two *peers*: plain reads, or atomics at one site, by different threads. Whatever would race with a
  // further such access races with one of these, so no more are recorded. That holds for further accesses in
  // this epoch (block_), or anywhere in this launch (grid_).
  block_reads,
  block_atomics,
  grid_reads,
  grid_atomics,
  summary,  // Of many accesses. See abi/screening.h.
  // In the following states, an old epoch does not mean that all that the cell remembers is old.
  pair = 8,  // Any two accesses.
  listed,    // The second cell points to a History.
  split,     // The second cell points to ByteCells.
  locked,    // A worker is changing it.
  in_flight  // In a screened launch, the target of a cp.async.
};

// The cells of a word that has been accessed in parts: a first and a second for each byte.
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
