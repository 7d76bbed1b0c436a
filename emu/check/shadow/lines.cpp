#include "check/shadow/lines.h"

#include <algorithm>
#include <thread>

namespace warpsan::check {
namespace {

using abi::Case;
using abi::Cell;
using abi::Held;
using abi::Update;

constexpr Cell range_bits = 0xfff;

std::uint32_t access_of(Cell line) { return line >> 12 & 1023; }
unsigned first_of(Cell line) { return line >> 6 & 63; }
unsigned last_of(Cell line) { return line & 63; }
bool covers(Cell a, Cell b) { return first_of(a) <= first_of(b) && last_of(b) <= last_of(a); }

}  // namespace

const abi::Site& Lines::site_of(Cell line) const { return module_.sites.first[sites_[access_of(line)]]; }

// For an `old` line of reads.
Cell Lines::summarise(const abi::Block& block, Cell old, Cell mine) const {
  const bool is_of_one_block = access_of(old) != grid_reads;
  if (is_of_one_block && abi::is_settled_epoch(block, abi::epoch_of(old)) && covers(mine, old)) return mine;
  const abi::Site& later = site_of(mine);
  if ((later.flags & abi::access::writes) != 0 || first_of(old) > last_of(mine) + 1 ||
      first_of(mine) > last_of(old) + 1)
    return 0;
  const bool stays_in_block = is_of_one_block && abi::epoch_of(old) == abi::epoch_of(mine);
  return make(stays_in_block ? abi::epoch_of(old) : epochs_.first, 0,
              stays_in_block ? block_reads : grid_reads, std::min(first_of(old), first_of(mine)),
              std::max(last_of(old), last_of(mine)));
}

Cell Lines::combine(const abi::Block& block, Cell old, Cell mine) const {
  if (access_of(old) >= abi::most_warp_sites)
    return access_of(old) <= grid_reads ? summarise(block, old, mine) : 0;
  // The same instruction goes on where it stopped, as when a warp is checked in several runs of lanes.
  if ((old & ~range_bits) == (mine & ~range_bits) && first_of(old) <= last_of(mine) + 1 &&
      first_of(mine) <= last_of(old) + 1)
    return (mine & ~range_bits) | std::min(first_of(old), first_of(mine)) << 6 |
           std::max(last_of(old), last_of(mine));

  const abi::Site& earlier = site_of(old);
  const abi::Site& later = site_of(mine);
  const bool was_write = (earlier.flags & abi::access::writes) != 0;
  const bool own = abi::same_thread_and_epoch(old, mine) && earlier.size == later.size;

  auto access = abi::NewAccess::plain((later.flags & abi::access::writes) != 0, later.flags);
  // A second read by only some of the lanes could replace the first only by expanding the line.
  access.yields |= !covers(mine, old) && (earlier.flags & abi::access::deliberate) == 0;
  const Update update =
      abi::choose_update(access, Case{Held::own_write, [&] { return own && was_write && covers(old, mine); }},
                         Case{Held::own_read, [&] { return own && !was_write; }},
                         Case{was_write ? Held::ordered_write : Held::ordered_reads,
                              [&] { return own || abi::is_settled_epoch(block, abi::epoch_of(old)); }});
  // The access that stays must have all the bytes of the one that goes.
  if (update == Update::keep && covers(old, mine)) return old;
  if (update == Update::replace && covers(mine, old)) return mine;
  return screens_ && !was_write ? summarise(block, old, mine) : 0;
}

// `words` are the cells of the line's words.
void Lines::expand_summary(Cell line, Cell* words) const {
  using namespace abi::summary;
  const std::uint32_t special = access_of(line);
  const bool has_reads = special <= grid_reads;
  const Cell cell = abi::make_cell(abi::epoch_of(line), 0, 0, abi::CellState::summary) |
                    (special == block_reads ? many_lanes : many_warps) |
                    (has_reads ? 0 : of_atomics(special == abi::atomic_line::wide ? 8 : 4));
  for (unsigned word = 0; word < abi::line_size / 4; ++word)
    if (has_reads ? first_of(line) / 4 <= word && word <= last_of(line) / 4
                  : (line & abi::atomic_line::word_bit(word)) != 0)
      words[word] = cell;
}

void Lines::expand(const abi::Region& region, std::uintptr_t start, HistoryPool& pool) const {
  const std::atomic_ref<Cell> slot(abi::line_at(region, start));
  const Cell locked = make(epochs_.first, 0, is_locked, 0, 0);
  Cell line = slot.load(std::memory_order_acquire);
  while (line != expanded() &&
         (line == locked || !slot.compare_exchange_weak(line, locked, std::memory_order_acquire))) {
    std::this_thread::yield();
    line = slot.load(std::memory_order_acquire);
  }
  if (line == expanded()) return;

  if (epochs_.contains(abi::epoch_of(line)) && access_of(line) >= abi::most_warp_sites) {
    expand_summary(line, region.cells + static_cast<std::ptrdiff_t>(start / 4 - region.begin / 4));
  } else if (epochs_.contains(abi::epoch_of(line))) {
    const abi::Site& site = site_of(line);
    const auto number = static_cast<std::uint32_t>(module_.site_base + sites_[access_of(line)]);
    const auto cell_of = [&](unsigned byte) -> Cell {
      if (byte < first_of(line) || byte > last_of(line)) return 0;
      return abi::make_cell(
          abi::epoch_of(line),
          (abi::thread_of(line) + (byte >> std::countr_zero(site.size))) % abi::max_block_threads, number,
          abi::state_for(site.flags));
    };
    for (unsigned byte = first_of(line) / 4 * 4; byte <= last_of(line); byte += 4) {
      const std::size_t word = (start + byte) / 4 - region.begin / 4;
      if (site.size >= 4) {
        region.cells[word] = cell_of(byte);
        continue;
      }
      if (screens_ && abi::can_be_summarised(site.flags, site.size, false)) {
        region.cells[word] = 0;
        for (unsigned n = 0; n < 4; ++n)
          if (cell_of(byte + n) != 0)
            region.cells[word] = abi::screen_bytes(region.cells[word], cell_of(byte + n), n, n + 1);
        continue;
      }
      abi::ByteCells& bytes = pool.take_byte_cells();
      for (unsigned n = 0; n < 4; ++n) bytes.first[n] = cell_of(byte + n);
      region.cells[word] = abi::make_cell(epochs_.first, 0, 0, abi::CellState::split);
      region.second_cells[word] = reinterpret_cast<Cell>(&bytes);
    }
  }
  slot.store(expanded(), std::memory_order_release);
}

}  // namespace warpsan::check
