// The hooks that check and make the loads and stores of a whole warp. See abi/warp.h.
//
// The lanes are taken in runs. Those of a run that does not pass the quick checks are then taken one by one,
// as threads are.
#include "abi/hooks.h"
#include "model/vectors.h"
#include "runtime/hooks/lane_runs.h"

namespace warpsan {
namespace {

using abi::WarpAccess;

constexpr LaneMask all_lanes = ~LaneMask{0};

struct Request {
  LaneMask turns;  // See abi::LaneLoop.
  const WarpAccess* access;
  std::uintptr_t base;
  const void* object;
};

[[gnu::always_inline]] inline std::uint64_t term_in(const abi::Warp& warp, const WarpAccess& access,
                                                    unsigned n, unsigned lane) {
  return std::uint64_t{warp.terms[n][lane] ^ access.biases[n]} * static_cast<std::uint64_t>(access.scales[n]);
}

[[gnu::always_inline]] inline std::uintptr_t address_in(const abi::Warp& warp, const WarpAccess& access,
                                                        std::uintptr_t base, unsigned lane) {
  const auto term = [&](unsigned n) { return term_in(warp, access, n, lane); };
  if (access.terms <= 1) return base + term(0);
  if (access.terms == WarpAccess::whole_addresses) return warp.addresses[lane];
  return base + term(0) + term(1) + (access.terms > 2 ? term(2) : 0);
}

void transfer_one_by_one(abi::Warp* warp, void* frame) {
  Request& request = *static_cast<Request*>(frame);
  const WarpAccess& access = *request.access;
  const bool writes = (access.flags & abi::access::writes) != 0;
  const auto* region = static_cast<const abi::Region*>(request.object);
  if (access.place == abi::Place::shared)
    region = BlockRun::of(warp->threads).shared.region_at(request.object);

  while (request.turns != 0) {
    const unsigned lane = std::countr_zero(request.turns) ^ warp->lane_order;
    request.turns &= request.turns - 1;
    auto* address = reinterpret_cast<std::byte*>(address_in(*warp, access, request.base, lane));
    std::byte* data = warp->data + std::size_t{lane} * access.size;
    std::uint64_t value = 0;
    if (writes && (access.flags & abi::access::copies) != 0)
      value = reinterpret_cast<std::uintptr_t>(data);
    else if (writes)
      std::memcpy(&value, data, std::min<std::size_t>(access.size, sizeof value));
    if (access.place != abi::Place::unchecked)
      __warpsan_check_access(warp->threads + lane, region != nullptr ? region : warp->regions[lane], address,
                             access.size, access.alignment, value, warp->site_base + access.site);
    const ProgramsOwnAccess unseen;
    std::memcpy(writes ? address : data, writes ? data : address, access.size);
  }
}

bool ticks_agree(const abi::Warp& warp, LaneMask lanes) {
  const std::uint32_t first = warp.threads[std::countr_zero(lanes)].ticks_ahead;
  std::uint32_t differences = 0;
  for_each_lane(lanes, [&](unsigned lane) { differences |= warp.threads[lane].ticks_ahead ^ first; });
  return differences == 0;
}

// The region of all these lanes, or null if they have several.
const abi::Region* common_region(const abi::Warp& warp, LaneMask lanes) {
  const abi::Region* first = warp.regions[std::countr_zero(lanes)];
  bool agree = true;
  for_each_lane(lanes, [&](unsigned lane) { agree &= warp.regions[lane] == first; });
  return agree ? first : nullptr;
}

// `fixed_size` is 0 if the size is known only from the access.
template <bool writes, unsigned fixed_size>
class Transfer {
 public:
  [[gnu::always_inline]] Transfer(abi::Warp& warp, const WarpAccess& access, LaneMask lanes,
                                  std::uintptr_t base, std::uint64_t steps)
      : warp_(warp), access_(access), base_(base), lanes_(lanes & warp.alive) {
    if (access.terms == WarpAccess::whole_addresses)
      for (unsigned lane = 1; lane < abi::warp_size; ++lane)
        steps |= std::uint64_t{warp.addresses[lane] - warp.addresses[lane - 1] == size()} << lane;
    stepping_ = static_cast<LaneMask>(steps) & lanes_ & lanes_ << 1;
    repeating_ = writes ? 0 : static_cast<LaneMask>(steps >> 32) & lanes_ & lanes_ << 1;
  }

  [[gnu::always_inline]] void run(const void* object) {
    if (lanes_ == 0) return;
    LaneMask left = lanes_;
    if (access_.place == abi::Place::unchecked) {
      left = run_in(InUncheckedMemory{});
    } else {
      auto begin = reinterpret_cast<std::uintptr_t>(object);
      std::uint64_t bytes =
          access_.limit != WarpAccess::dynamic_size ? access_.limit : warp_.block->dynamic_shared_bytes;
      const abi::Region* region = nullptr;
      if (access_.place == abi::Place::region) {
        region = object != nullptr ? static_cast<const abi::Region*>(object) : common_region(warp_, lanes_);
        begin = region != nullptr ? region->begin : 0;
        bytes = region != nullptr ? region->size : 0;
      }
      if (region != nullptr && region->allocation != nullptr)
        left = run_in(InGlobalMemory(warp_, access_, *region));
      else if (bytes != 0)
        left = run_in(InSharedMemory(warp_, access_, begin, bytes, writes));
    }
    if (left == 0) return;
    Request request{0, &access_, base_, object};
    exec::WarpEngine::of(warp_).take_turns(left, transfer_one_by_one, &request);
  }

 private:
  [[nodiscard]] unsigned size() const { return fixed_size != 0 ? fixed_size : access_.size; }
  [[nodiscard]] std::byte* data_of(unsigned lane) const { return warp_.data + std::size_t{lane} * size(); }
  [[nodiscard, gnu::always_inline]] LaneRun run_from(unsigned lane, unsigned count) const {
    return {address_in(warp_, access_, base_, lane), lane, count, size()};
  }
  static LaneMask lanes_of(unsigned first, unsigned count) {
    return all_lanes >> (abi::warp_size - count) << first;
  }

  // Returns the lanes that are left to do.
  template <class Memory>
  [[gnu::always_inline]] LaneMask run_in(const Memory& memory) {
    if (memory.is_watched()) {
      if (!warp_.block->two_lanes_suffice) repeating_ = 0;
      if (warp_.block->most_ticks_ahead != 0 && !warp_.block->screens && (stepping_ | repeating_) != 0 &&
          !ticks_agree(warp_, lanes_))
        stepping_ = repeating_ = 0;
    }
    if (stepping_ == all_lanes - 1) return move(memory, run_from(0, abi::warp_size)) ? 0 : all_lanes;

    LaneMask left = 0;
    const LaneMask joined = stepping_ != 0 ? stepping_ : repeating_;
    const LaneMask longer_runs = joined >> 1 & ~joined;
    LaneMask singles = lanes_ & ~joined & ~longer_runs;
    if (!writes && fixed_size != 0 && singles != 0 && !memory.is_watched())
      singles = gather(memory.range(), singles);
    for (; singles != 0; singles &= singles - 1)
      if (!move(memory, run_from(std::countr_zero(singles), 1))) left |= singles & -singles;
    for (LaneMask starts = longer_runs; starts != 0; starts &= starts - 1) {
      const unsigned lane = std::countr_zero(starts);
      const unsigned count = 1 + std::countr_one(joined >> (lane + 1));
      if (!writes && stepping_ == 0)
        left |= broadcast(memory, lane, count);
      else if (!(count == abi::warp_size / 2 ? move(memory, run_from(lane, abi::warp_size / 2))
                                             : move(memory, run_from(lane, count))))
        left |= lanes_of(lane, count);
    }
    return left;
  }

  // Loads from scattered addresses. Returns the lanes that need a closer look.
  [[nodiscard, gnu::always_inline]] LaneMask gather(PlainRange range, LaneMask lanes) const {
    if (range.size < size()) return lanes;
    // Copies, which the compiler can keep in registers while bytes are stored.
    const WarpAccess access = access_;
    abi::Warp& warp = warp_;
    const std::uintptr_t start = base_ - range.begin;
    const auto load_each = [&](auto offset_in) __attribute__((always_inline)) {
      LaneMask left = 0;
      for (; lanes != 0; lanes &= lanes - 1) {
        const unsigned lane = std::countr_zero(lanes);
        const std::uint64_t offset = offset_in(lane);
        const auto* from = reinterpret_cast<const void*>(range.begin + offset);
        if (offset > range.size - size() || ((range.begin + offset) & (access.alignment - 1)) != 0 ||
            (range.may_be_uninitialized && check::holds_poison(from, size()))) [[unlikely]]
          left |= lanes & -lanes;
        else
          std::memcpy(warp.data + std::size_t{lane} * size(), from, size());
      }
      return left;
    };
    if (access.terms == WarpAccess::whole_addresses)
      return load_each([&](unsigned lane) { return warp.addresses[lane] - range.begin; });
    if (access.terms == 1)
      return load_each([&](unsigned lane) { return start + term_in(warp, access, 0, lane); });
    if (access.terms != 2) return lanes;
    return load_each([&](unsigned lane) {
      return start + term_in(warp, access, 0, lane) + term_in(warp, access, 1, lane);
    });
  }

  template <class Memory>
  [[nodiscard, gnu::always_inline]] bool is_valid(const Memory& memory, const LaneRun& run) const {
    const bool may_wrap = run.count > 1 && access_.terms != WarpAccess::whole_addresses &&
                          (warp_.terms[0][run.lane] ^ access_.biases[0]) > abi::largest_stepping_term;
    return !may_wrap && (run.address & (access_.alignment - 1)) == 0 && memory.holds(run, writes);
  }

  template <class Memory>
  [[nodiscard, gnu::always_inline]] bool move(const Memory& memory, const LaneRun& run) const {
    if (!is_valid(memory, run)) return false;
    if (memory.is_watched() && !memory.passes_race_check(run, writes)) [[unlikely]] {
      // Racing stores of several runs must be made in the seed's order of lanes.
      if (!writes || lanes_of(run.lane, run.count) != lanes_ || !memory.repeats_race(run, data_of(run.lane)))
        return false;
    }
    auto* place = reinterpret_cast<std::byte*>(run.address);
    const ProgramsOwnAccess unseen;
    if (writes) memory.before_write(run, data_of(run.lane));
    std::memcpy(writes ? place : data_of(run.lane), writes ? data_of(run.lane) : place, run.bytes());
    return true;
  }

  // The first and the last of the readers stand for those between. Returns the lanes that are left to do.
  template <class Memory>
  [[nodiscard, gnu::always_inline]] LaneMask broadcast(const Memory& memory, unsigned lane,
                                                       unsigned count) const {
    LaneRun one = run_from(lane, 1);
    if (!is_valid(memory, one)) return lanes_of(lane, count);
    std::array<std::byte, abi::widest_warp_access> value;
    std::memcpy(value.data(), reinterpret_cast<const void*>(one.address), size());
    for (unsigned n = 0; n < count; ++n) std::memcpy(data_of(lane + n), value.data(), size());
    LaneMask left = 0;
    for (; memory.is_watched() && one.lane < lane + count; one.lane += count - 1)
      if (!memory.passes_race_check(one, false)) left |= lanes_of(one.lane, 1);
    return left;
  }

  abi::Warp& warp_;
  const WarpAccess& access_;
  std::uintptr_t base_;
  LaneMask lanes_;
  LaneMask stepping_;   // Lanes whose address follows that of the lane before.
  LaneMask repeating_;  // Lanes whose address is that of the lane before.
};

}  // namespace

#define WARPSAN_TRANSFER(name, writes, size)                                                       \
  WARPSAN_WIDEST_VECTORS void name(abi::Warp* warp, const WarpAccess* access, std::uint32_t lanes, \
                                   std::uintptr_t base, const void* object, std::uint64_t steps) { \
    Transfer<writes, size>(*warp, *access, lanes, base, steps).run(object);                        \
  }

WARPSAN_TRANSFER(__warpsan_warp_load, false, 0)
WARPSAN_TRANSFER(__warpsan_warp_load1, false, 1)
WARPSAN_TRANSFER(__warpsan_warp_load2, false, 2)
WARPSAN_TRANSFER(__warpsan_warp_load4, false, 4)
WARPSAN_TRANSFER(__warpsan_warp_load8, false, 8)
WARPSAN_TRANSFER(__warpsan_warp_load16, false, 16)
WARPSAN_TRANSFER(__warpsan_warp_store, true, 0)
WARPSAN_TRANSFER(__warpsan_warp_store1, true, 1)
WARPSAN_TRANSFER(__warpsan_warp_store2, true, 2)
WARPSAN_TRANSFER(__warpsan_warp_store4, true, 4)
WARPSAN_TRANSFER(__warpsan_warp_store8, true, 8)
WARPSAN_TRANSFER(__warpsan_warp_store16, true, 16)

}  // namespace warpsan
