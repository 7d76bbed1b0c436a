// The hooks at which a whole warp waits, meets or takes turns. See abi/warp.h.
#include "abi/warp.h"
#include "exec/block.h"

namespace warpsan {

void __warpsan_warp_take_turns(abi::Warp* warp, std::uint32_t lanes, abi::LaneLoop loop, void* frame) {
  exec::Block::of(*warp->threads).take_turns(lanes, loop, frame);
}

std::uint32_t __warpsan_warp_wait(abi::Warp* warp, std::uint32_t lanes, std::uint32_t votes, BarrierOp op,
                                  Alignment alignment, std::uint32_t site) {
  return exec::Block::of(*warp->threads).wait_as_warp(lanes, votes, op, alignment, site);
}

void __warpsan_warp_meet(abi::Warp* warp, std::uint32_t lanes, WarpOp op, std::uint32_t site,
                         std::uint32_t others_wait) {
  exec::Block::of(*warp->threads).meet_as_warp(lanes, op, site, others_wait != 0);
}

void __warpsan_warp_note_return(abi::Warp* warp, std::uint32_t lanes, std::uint32_t site) {
  for_each_lane(lanes, [&](unsigned lane) { warp->threads[lane].site = site; });
}

}  // namespace warpsan
