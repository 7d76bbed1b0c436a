// The hooks at which a whole warp waits, meets or takes turns. See abi/warp.h.
#include "abi/warp.h"
#include "exec/warps/warp_engine.h"

namespace warpsan {

void __warpsan_warp_take_turns(abi::Warp* warp, std::uint32_t lanes, abi::LaneLoop loop, void* frame) {
  exec::WarpEngine::of(*warp).take_turns(lanes, loop, frame);
}

std::uint32_t __warpsan_warp_wait(abi::Warp* warp, std::uint32_t lanes, std::uint32_t votes, BarrierOp op,
                                  Alignment alignment, std::uint32_t site) {
  return exec::WarpEngine::of(*warp).wait_at_barrier(lanes, votes, op, alignment, site);
}

void __warpsan_warp_meet(abi::Warp* warp, std::uint32_t lanes, WarpOp op, std::uint32_t site,
                         abi::Others others) {
  exec::WarpEngine::of(*warp).meet(lanes, op, site, others);
}

std::uint32_t __warpsan_warp_converge(abi::Warp* warp, std::uint32_t lanes) {
  return exec::WarpEngine::of(*warp).converge(lanes);
}

void __warpsan_warp_pass_loop(abi::Warp* warp, std::uint32_t lanes, std::uint32_t repeating,
                              std::uint32_t late, std::uint32_t site) {
  exec::WarpEngine::of(*warp).pass_loop(lanes, repeating, late, site);
}

void __warpsan_warp_note_return(abi::Warp* warp, std::uint32_t lanes, std::uint32_t site) {
  for_each_lane(lanes, [&](unsigned lane) { warp->threads[lane].site = site; });
}

}  // namespace warpsan
