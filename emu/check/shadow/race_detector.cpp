#include "check/shadow/race_detector.h"

#include <algorithm>
#include <cstring>

#include "check/shadow/shared_runs.h"
#include "model/sanitizers.h"

namespace warpsan::check {

using abi::Cell;
using abi::CellState;

RaceDetector::RaceDetector(const SiteTable& sites, std::uint64_t traits, EpochRange epochs, bool concurrent,
                           RaceSink& sink, Clusters clusters, bool screens)
    : sites_(sites),
      epochs_(epochs),
      concurrent_(concurrent),
      screens_(screens),
      sink_(sink),
      clusters_(clusters) {
  // A __syncwarp() whose mask is a variable may be of a whole warp.
  if (screens && (traits & abi::trait::syncs_threads) != 0) traits |= abi::trait::syncs_warps;
  if (screens) traits &= abi::trait::syncs_warps | abi::trait::block_scopes;
  const auto has = [&](std::uint64_t trait) { return (traits & trait) != 0; };
  shared_orderings_ = global_orderings_ = {.warps = has(abi::trait::syncs_warps),
                                           .threads = has(abi::trait::syncs_threads),
                                           .blocks = has(abi::trait::syncs_blocks),
                                           .block_scopes = has(abi::trait::block_scopes),
                                           .observation = has(abi::trait::observes_shared)};
  global_orderings_.observation = has(abi::trait::observes_global);
}

void RaceDetector::prepare(abi::Block& block, BlockId id) const {
  const std::optional<std::uint32_t> first_epoch = epochs_.encode(id, 1);
  block.epoch_base = first_epoch.value_or(0) - 1;
  block.last_quick_tick = first_epoch ? 1U << epochs_.tick_bits : 0;
  block.first_launch_epoch = epochs_.first;
  block.launch_epochs = epochs_.count;
  block.global_atomics_are_quick = !global_orderings_.observation;
  block.concurrent = concurrent_;
  block.screens = screens_;
  block.has_peers = clusters_.size() > 1;
  block.two_reads_suffice = !shared_orderings_.warps && !shared_orderings_.threads;
  block.two_atomics_suffice = !shared_orderings_.observation;
  block.two_lanes_suffice =
      !shared_orderings_.threads && !shared_orderings_.observation && !global_orderings_.observation;
  block.ticks_order_warps = block.two_lanes_suffice && shared_orderings_.warps;
}

// The target of a cp.async is in flight until the copy ends, whatever barriers pass.
bool RaceDetector::screen(const Access& access, std::uint32_t flags) {
  const abi::Block& block = *access.thread.block;
  const std::uint64_t offset = access.address - reinterpret_cast<std::uintptr_t>(block.shared);
  if ((flags & abi::access::is_async) == 0 && !access.ends_async_copy)
    return abi::screen_shared(access.thread, offset, access.size, flags, number(access.site));

  const std::span cells(block.shared_cells + offset / 4, access.size / 4);
  const Cell write = abi::make_cell(block.tick + access.thread.ticks_ahead, access.thread.linear,
                                    number(access.site), CellState::write);
  const Cell in_flight = abi::make_cell(0, access.thread.linear, 0, CellState::in_flight);
  const auto is_free = [&](Cell cell) {
    return access.ends_async_copy ? cell == in_flight
                                  : abi::screen_shared_word(block, cell, write, true, 0) != 0;
  };
  if (!std::ranges::all_of(cells, is_free)) return false;
  std::ranges::fill(cells, access.ends_async_copy ? write : in_flight);
  return true;
}

void RaceDetector::check_shared(const Access& access) const {
  const abi::Block& block = *access.thread.block;
  const auto window = reinterpret_cast<std::uintptr_t>(block.shared);
  const std::uint32_t flags = sites_[access.site].flags;
  const bool writes = (flags & abi::access::writes) != 0;
  if (screens_ && screen(access, flags)) return;
  // Try the cells of single bytes first. A write of a whole word skips that, so that it can undo the split.
  if ((flags & (abi::access::strong | abi::access::is_async | abi::access::restricted_in_call)) == 0 &&
      !access.ends_async_copy && (!writes || access.size < 4) &&
      check_shared_bytes(access.thread, access.address - window, access.size,
                         abi::NewAccess::plain(writes, flags), number(access.site)))
    return;
  check(access, {block.shared_cells, block.second_shared_cells, window / 4, true});
}

void RaceDetector::check_global(const Access& access, const abi::Region& region) const {
  if (screens_ && abi::screen_global(access.thread, region, access.address, access.size,
                                     sites_[access.site].flags, number(access.site)))
    return;
  check(access, {region.cells, region.second_cells, region.begin / 4, false});
}

// This is the case `races_like_others` of the exact check, where the two writers are in two other blocks.
bool RaceDetector::repeats_race(const abi::Region& region, BlockId block, SiteId site, std::uintptr_t address,
                                std::span<const std::byte> values) const {
  constexpr std::uint32_t unusual = abi::access::strong | abi::access::is_async | abi::access::also_read;
  if (screens_ || global_orderings_.blocks || (sites_[site].flags & unusual) != 0) return false;
  const std::size_t first = address / 4 - region.begin / 4, words = values.size() / 4;
  std::size_t same_values = 0;
  for (std::size_t n = 0; n < words; ++n) {
    const std::atomic_ref<Cell> slot(region.cells[first + n]);
    const Cell one = slot.load(std::memory_order_acquire);
    const Cell other = std::atomic_ref(region.second_cells[first + n]).load(std::memory_order_acquire);
    const auto is_foreign_store = [&](Cell cell) {
      return abi::site_of(cell) == number(site) && epochs_.contains(abi::epoch_of(cell)) &&
             epochs_.block_of(abi::epoch_of(cell)) != block;
    };
    if (abi::state_of(one) != CellState::pair || abi::state_of(other) != CellState::write ||
        !is_foreign_store(one) || !is_foreign_store(other) ||
        epochs_.block_of(abi::epoch_of(one)) == epochs_.block_of(abi::epoch_of(other)) ||
        slot.load(std::memory_order_relaxed) != one)
      return false;
    const ProgramsOwnAccess unseen;
    same_values +=
        std::memcmp(reinterpret_cast<const void*>(address + 4 * n), &values[4 * n], 4) == 0 ? 1 : 0;
  }
  if (same_values != 0 && same_values != words) return false;
  return sink_.count_again(same_values != 0 ? Kind::same_value_race : Kind::data_race, site, 2 * words);
}

Record RaceDetector::record_of(BlockId block, std::uint32_t tick, ThreadId thread, SiteId id) const {
  const abi::Site& site = sites_[id];
  const auto size = static_cast<std::uint8_t>((site.flags & abi::access::strong) != 0 ? site.size : 0);
  return {.block = block,
          .tick = tick,
          .site = id,
          .flags = site.flags,
          .thread = thread,
          .size = size,
          .cluster = static_cast<std::uint32_t>(clusters_.of(block))};
}

void RaceDetector::visit_cells(Cell first, Cell second, std::uintptr_t address, const Visit& visit) const {
  if (abi::state_of(first) == CellState::listed) {
    for (const RecordList& list : pointee<History>(second).lists())
      for (const Record& record : list.records()) visit(record, address);
    return;
  }
  for (const Cell cell : {first, abi::state_of(first) > CellState::write ? second : 0}) {
    const std::uint32_t epoch = abi::epoch_of(cell);
    if (cell != 0)
      visit(record_of(epochs_.block_of(epoch), epochs_.tick_of(epoch), ThreadId(abi::thread_of(cell)),
                      SiteId{abi::site_of(cell)}),
            address);
  }
}

void RaceDetector::visit_line(const abi::Region& region, std::uintptr_t line, std::uint64_t bytes,
                              bool overwrites, const Visit& visit) const {
  Cell previous = 0;
  for (std::uintptr_t word = line; bytes != 0; word += 4, bytes >>= 4) {
    if ((bytes & 15) == 0) continue;
    const std::size_t index = word / 4 - region.begin / 4;
    Cell& first = region.cells[index];
    if (!epochs_.contains(abi::epoch_of(first))) continue;
    if (abi::state_of(first) == CellState::split) {
      auto& parts = pointee<abi::ByteCells>(region.second_cells[index]);
      for_each_lane(bytes & 15, [&](unsigned byte) {
        visit_cells(parts.first[byte], parts.second[byte], word + byte, visit);
        if (overwrites) parts.first[byte] = 0;
      });
      continue;
    }
    if (first != previous || abi::state_of(first) > CellState::write)
      visit_cells(first, region.second_cells[index], word, visit);
    previous = first;
    if (overwrites && (bytes & 15) == 15) first = 0;
  }
}

}  // namespace warpsan::check
