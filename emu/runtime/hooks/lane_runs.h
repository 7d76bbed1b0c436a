// The quick checks of a run of lanes: consecutive threads at consecutive addresses, in one object.
//
// Invariant: where these pass, __warpsan_check_access would have found nothing for any of the lanes, and
// would have left the shadow so that it answers every later access the same way. Where they do not, it may
// look again.
#pragma once

#include <cstdint>

#include "abi/warp.h"
#include "check/shadow/shared_runs.h"
#include "check/values/uninitialized.h"
#include "memory/written_bits.h"
#include "runtime/launch/launch_state.h"

namespace warpsan {

struct LaneRun {
  std::uintptr_t address;
  unsigned lane;
  unsigned count;
  unsigned size;  // For each lane.

  [[nodiscard]] unsigned bytes() const { return count * size; }
  // `offset` is that of the run in the memory that `marks` is for.
  [[nodiscard, gnu::always_inline]] bool is_initialized(const std::uint8_t* marks, std::size_t offset,
                                                        bool marks_decide) const {
    return check::all_initialized(address, count, size, marks, offset, marks_decide);
  }
};

// What a load by one lane must satisfy, where nothing records it.
struct PlainRange {
  std::uintptr_t begin;
  std::uint64_t size;
  bool may_be_uninitialized;
};

struct InUncheckedMemory {
  static PlainRange range() { return {0, UINT64_MAX, false}; }
  static bool holds(const LaneRun& /*run*/, bool /*writes*/) { return true; }
  static bool is_watched() { return false; }
  static bool passes_race_check(const LaneRun& /*run*/, bool /*writes*/) { return true; }
  static bool repeats_race(const LaneRun& /*run*/, const std::byte* /*data*/) { return false; }
  static void before_write(const LaneRun& /*run*/, const std::byte* /*data*/) {}
};

class InSharedMemory {
 public:
  [[gnu::always_inline]] InSharedMemory(const abi::Warp& warp, const abi::WarpAccess& access,
                                        std::uintptr_t begin, std::uint64_t size, bool writes)
      : warp_(warp),
        access_(access),
        begin_(begin),
        size_(size),
        window_(reinterpret_cast<std::uintptr_t>(warp.block->shared)),
        marks_(warp.block->shared_marks) {
    if (writes || begin % abi::shared_gap != 0) return;
    std::uint64_t& known = warp.block->written_shared_bytes[(begin - window_) / abi::shared_gap];
    if (known < size) known += count_set_bits(marks_, begin - window_ + known, size - known);
    written_ = known;
  }

  [[nodiscard]] PlainRange range() const {
    if (warp_.block->shared_holds_undefined) return {begin_, written_, false};
    return {begin_, size_, written_ < size_};
  }

  // Bounds, and for a load that something has written the bytes.
  [[nodiscard, gnu::always_inline]] bool holds(const LaneRun& run, bool writes) const {
    const std::uint64_t offset = run.address - begin_;
    if (offset >= size_ || offset + run.bytes() > size_) return false;
    return writes || offset + run.bytes() <= written_ ||
           run.is_initialized(marks_, run.address - window_, warp_.block->shared_holds_undefined);
  }

  [[nodiscard]] bool is_watched() const { return (access_.flags & abi::access::cannot_race) == 0; }

  [[nodiscard, gnu::always_inline]] bool passes_race_check(const LaneRun& run, bool writes) const {
    const abi::Thread* first = warp_.threads + run.lane;
    const std::uint64_t offset = run.address - window_;
    const std::uint32_t site = warp_.site_base + access_.site;
    const bool has_words = (offset | run.size) % 4 == 0;
    if (warp_.block->screens &&
        (warp_.block->ticks_order_warps || !has_words || !abi::has_quick_check(access_.flags))) {
      if (has_words && abi::can_be_summarised(access_.flags, run.size, true) &&
          check::screen_shared_run(first, run.count, offset / 4, run.size / 4, writes, site))
        return true;
      for (unsigned n = 0; n < run.count; ++n)
        if (!abi::screen_shared(first[n], offset + std::uint64_t{n} * run.size, run.size, access_.flags,
                                site))
          return false;
      return true;
    }
    if (!abi::has_quick_check(access_.flags)) return false;
    const auto access = abi::NewAccess::plain(writes, access_.flags);
    if (has_words) return check::check_shared_run(first, run.count, offset / 4, run.size / 4, access, site);
    for (unsigned n = 0; n < run.count; ++n)
      if (!check::check_shared_bytes(first[n], offset + std::uint64_t{n} * run.size, run.size, access, site))
        return false;
    return true;
  }

  static bool repeats_race(const LaneRun& /*run*/, const std::byte* /*data*/) { return false; }

  [[gnu::always_inline]] void before_write(const LaneRun& run, const std::byte* /*data*/) const {
    set_unshared_bits(marks_, run.address - window_, run.bytes());
  }

 private:
  const abi::Warp& warp_;
  const abi::WarpAccess& access_;
  std::uintptr_t begin_;
  std::uint64_t size_;
  std::uintptr_t window_;
  std::uint8_t* marks_;
  std::uint64_t written_ = 0;
};

class InGlobalMemory {
 public:
  InGlobalMemory(const abi::Warp& warp, const abi::WarpAccess& access, const abi::Region& region)
      : warp_(warp), access_(access), region_(region) {}

  [[nodiscard]] PlainRange range() const {
    if (region_.holds_undefined) return {region_.begin, 0, false};
    return {region_.begin, region_.size, region_.may_be_uninitialized};
  }

  [[nodiscard, gnu::always_inline]] bool holds(const LaneRun& run, bool writes) const {
    const std::uint64_t offset = run.address - region_.begin;
    if (offset >= region_.size || offset + run.bytes() > region_.size) return false;
    return writes ? !region_.read_only
                  : !region_.may_be_uninitialized ||
                        run.is_initialized(marks(), offset, region_.holds_undefined);
  }

  [[nodiscard]] bool is_watched() const { return region_.cells != nullptr; }

  [[nodiscard, gnu::always_inline]] bool passes_race_check(const LaneRun& run, bool writes) const {
    const abi::Block& block = *warp_.block;
    BlockRun& owner = BlockRun::of(exec::Block::of(*warp_.block));
    if (!region_.has_quick_checks) {
      owner.footprint_of(id_of(warp_.threads[run.lane]))
          .add(SiteId{warp_.site_base + access_.site}, run.address, run.bytes());
      if (!region_.may_race) return true;
    }
    const std::uint32_t tick = block.tick + warp_.threads[run.lane].ticks_ahead;
    if (tick > block.last_quick_tick || !std::has_single_bit(run.size) || run.address % run.size != 0)
      return false;

    const check::Lines& lines = owner.launch.load(std::memory_order_relaxed)->lines;
    __builtin_prefetch(&abi::line_at(region_, run.address) + 32);
    const std::uintptr_t end = run.address + run.bytes();
    std::uintptr_t start = run.address / abi::line_size * abi::line_size;
    std::uint32_t thread =
        warp_.first + run.lane - static_cast<std::uint32_t>(run.address - start) / run.size;
    for (; start < end; start += abi::line_size, thread += abi::line_size / run.size) {
      const auto first = static_cast<unsigned>(std::max(start, run.address) - start);
      const auto last = static_cast<unsigned>(std::min(start + abi::line_size, end) - start - 1);
      const abi::Cell mine =
          check::Lines::make(block.epoch_base + tick, thread, access_.recorded_as, first, last);
      if (lines.record(block, abi::line_at(region_, start), mine)) continue;
      lines.expand(region_, start, 1, owner.worker->histories);
      if (!passes_in_words(run, writes, start + first, start + last + 1)) return false;
    }
    return true;
  }

  // For stores that have not passed. See check::RaceDetector::repeats_race.
  [[nodiscard]] bool repeats_race(const LaneRun& run, const std::byte* data) const {
    const BlockRun& owner = BlockRun::of(exec::Block::of(*warp_.block));
    const Launch::State& launch = *owner.launch.load(std::memory_order_relaxed);
    if ((run.address | run.size) % 4 != 0 || launch.has_async_checks || owner.recorder != nullptr)
      return false;
    launch.lines.expand(region_, run.address, run.bytes(), owner.worker->histories);
    return launch.detector.repeats_race(region_, owner.engine->id(), SiteId{warp_.site_base + access_.site},
                                        run.address, {data, run.bytes()});
  }

  // Marks that no poison needs still spare later loads a look at every byte.
  [[gnu::always_inline]] void before_write(const LaneRun& run, const std::byte* data) const {
    const std::uint64_t offset = run.address - region_.begin;
    if (region_.needs_saving(run.address, run.bytes())) [[unlikely]]
      BlockRun::of(exec::Block::of(*warp_.block)).save(region_, run.address, run.bytes());
    if (!region_.may_be_uninitialized) return;
    if ((offset | run.bytes()) % 8 == 0)
      set_unshared_bits(marks(), offset, run.bytes());
    else if (run.count > 2 || region_.holds_undefined || check::holds_poison(data, run.bytes()))
      set_bits(marks(), offset, run.bytes());
  }

 private:
  // For the bytes [address, end) of the run, whose line is expanded.
  [[nodiscard, gnu::always_inline]] bool passes_in_words(const LaneRun& run, bool writes,
                                                         std::uintptr_t address, std::uintptr_t end) const {
    const abi::Block& block = *warp_.block;
    const auto access = abi::NewAccess::plain(writes, access_.flags);
    const std::uint32_t site = warp_.site_base + access_.site;
    for (const unsigned step = std::min(run.size, 4U); address < end; address += step) {
      const abi::Thread& thread = warp_.threads[run.lane + (address - run.address) / run.size];
      if (step == 4 &&
          abi::check_global_word(block, region_.cells[address / 4 - region_.begin / 4],
                                 abi::make_cell(block.epoch_base + block.tick + thread.ticks_ahead,
                                                thread.linear, site, access.state),
                                 access))
        continue;
      if (!block.screens || !abi::screen_global(thread, region_, address, step, access_.flags, site))
        return false;
    }
    return true;
  }

  [[nodiscard]] std::uint8_t* marks() const {
    return static_cast<const Allocation*>(region_.allocation)->written_bits;
  }

  const abi::Warp& warp_;
  const abi::WarpAccess& access_;
  const abi::Region& region_;
};

}  // namespace warpsan
