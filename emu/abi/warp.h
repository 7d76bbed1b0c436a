// What code that runs a warp at a time, with a vector element for each lane, shares with the runtime.
//
// A `lanes` argument has a bit for each lane that has reached the call. Lanes that have failed may still be
// among them.
#pragma once

#include <cstddef>
#include <cstdint>

#include "abi/primitives.h"
#include "abi/thread.h"

namespace warpsan::abi {

inline constexpr unsigned most_address_terms = 3;
inline constexpr unsigned widest_warp_access = 32;
inline constexpr unsigned most_passes = 4096;
inline constexpr unsigned most_warp_sites = 1018;

// The warp that is running. The warps of a block take turns with one of these, so its arrays hold their
// contents only from just before a hook until just after it.
struct alignas(64) Warp {
  std::byte data[warp_size * widest_warp_access];  // What each lane loads or stores, one after another.
  union {
    std::uint32_t terms[most_address_terms][warp_size];
    std::uintptr_t addresses[warp_size];
  };
  const Region* regions[warp_size];  // Where they may differ. The hook is then passed none.

  // The operands of __warpsan_warp. The result replaces `low`, `high` and `taint`.
  std::uint32_t members[warp_size];
  std::uint32_t low[warp_size];
  std::uint32_t high[warp_size];
  std::uint32_t b[warp_size];
  std::uint32_t c[warp_size];
  std::uint32_t taint[warp_size];

  Block* block;
  Thread* threads;               // From that of lane 0.
  const std::uint32_t* indices;  // threadIdx.x from lane 0; y and z follow, `max_block_threads` apart.
  std::uint32_t first;           // The linear index of lane 0.
  std::uint32_t alive;           // The lanes that the block has, less those that have failed.
  std::uint32_t lane_order;      // Where lanes take turns, turn n is that of lane n ^ lane_order.
  std::uint32_t site_base;
};

// What an access is checked against. It is passed the first byte of a `shared` variable, or a Region.
enum class Place : std::uint32_t { unchecked, shared, region };

// One load or store. A lane's address is a base, plus (Warp::terms[n] ^ biases[n]) * scales[n] for
// each term.
struct WarpAccess {
  static constexpr std::uint32_t whole_addresses = UINT32_MAX;  // In `terms`: they are in Warp::addresses.
  static constexpr std::uint32_t dynamic_size = UINT32_MAX;     // In `limit`.

  Place place;
  std::uint32_t site;  // From Warp::site_base.
  std::uint32_t flags;
  std::uint32_t size;
  std::uint32_t alignment;
  std::uint32_t limit;  // The size of a shared variable.
  // An index in Kernel::warp_sites: its own, or for a load that of a store to the same place which is certain
  // to follow.
  std::uint32_t recorded_as;
  std::uint32_t terms;
  std::uint32_t biases[most_address_terms + 1];
  std::int64_t scales[most_address_terms];
};

// A term above this could wrap round within a run of lanes.
inline constexpr std::uint32_t largest_stepping_term = UINT32_MAX - warp_size * widest_warp_access;

// What the lanes that are not at a warp operation do.
enum class Others : std::uint32_t {
  exit,    // They have returned, or will before they meet anyone.
  wait,    // They go to a barrier.
  unknown  // They may come to another warp operation. If one is needed here, the launch starts over on
           // threads.
};

// Code for one lane after another. `frame` starts with a bit for each turn that is still to come.
using LaneLoop = void (*)(Warp* warp, void* frame);

}  // namespace warpsan::abi

namespace warpsan {
extern "C" {

// Check the access, and move its bytes to or from Warp::data. Bit n of `steps` says that lane n's address
// follows that of lane n - 1, and bit 32 + n that it equals it. There are versions for the sizes 1, 2, 4, 8
// and 16.
using WarpAccessHook = void(abi::Warp* warp, const abi::WarpAccess* access, std::uint32_t lanes,
                            std::uintptr_t base, const void* object, std::uint64_t steps);
WarpAccessHook __warpsan_warp_load, __warpsan_warp_load1, __warpsan_warp_load2, __warpsan_warp_load4,
    __warpsan_warp_load8, __warpsan_warp_load16;
WarpAccessHook __warpsan_warp_store, __warpsan_warp_store1, __warpsan_warp_store2, __warpsan_warp_store4,
    __warpsan_warp_store8, __warpsan_warp_store16;

// Runs the loop, and starts it again after each lane that fails.
void __warpsan_warp_take_turns(abi::Warp* warp, std::uint32_t lanes, abi::LaneLoop loop, void* frame);

// The other lanes have returned. `votes` are the lanes whose predicate holds.
std::uint32_t __warpsan_warp_wait(abi::Warp* warp, std::uint32_t lanes, std::uint32_t votes, BarrierOp op,
                                  Alignment alignment, std::uint32_t site);
void __warpsan_warp_meet(abi::Warp* warp, std::uint32_t lanes, WarpOp op, std::uint32_t site,
                         abi::Others others);
// Returns the lanes that are here.
std::uint32_t __warpsan_warp_converge(abi::Warp* warp, std::uint32_t lanes);
// Ends a pass of a loop that may be waiting. Some lanes are `repeating` their last pass, and some are `late`:
// they have made more than abi::most_passes.
void __warpsan_warp_pass_loop(abi::Warp* warp, std::uint32_t lanes, std::uint32_t repeating,
                              std::uint32_t late, std::uint32_t site);
void __warpsan_warp_note_return(abi::Warp* warp, std::uint32_t lanes, std::uint32_t site);
}
}  // namespace warpsan
