// The rules for the mask of __syncwarp and of the *_sync operations, for both engines.
//
// A lane must be in its own mask. Every other lane in it must either return, or call the same operation with
// the same mask, leaving aside lanes that have returned. Lanes that do so are a group, and exchange values:
//
//   if (lane < 16) x = __shfl_sync(0xffff, x, 0);       one group of 16
//   if (lane < 16) x = __shfl_sync(0xffffffff, x, 0);   lanes 16..31 are absent, unless they return
//
// A misuse is reported, and the operation goes ahead with the lanes that are there.
#pragma once

#include <bit>
#include <concepts>

#include "abi/primitives.h"
#include "model/events.h"

namespace warpsan::exec {

// The calls that the lanes of one warp have made, wherever the engine keeps them.
template <class Calls>
concept LaneCalls = requires(Calls calls, unsigned lane, LaneMask lanes, Misuse::Kind kind) {
  { calls.op(lane) } -> std::same_as<WarpOp>;
  { calls.mask(lane) } -> std::same_as<LaneMask>;
  calls.synchronize(lanes);  // __syncwarp.
  calls.exchange(lanes);     // Any other operation: sets the result of each lane.
  calls.clear_taint(lane);   // See abi::WarpResult.
  calls.report(kind, lane, lane);
};

struct LaneGroup {
  LaneMask present;
  LaneMask absent;  // Live and in the mask, but not at this call.
};

// Whether the lane is in its own mask. If not, it is reported, and takes no part in the operation.
bool check_own_mask(LaneCalls auto& calls, unsigned lane) {
  if ((calls.mask(lane) >> lane & 1) != 0) return true;
  calls.report(Misuse::Kind::caller_not_in_mask, lane, lane);
  return false;
}

// The group of `lane`, among the live lanes that have `arrived` at any warp operation.
LaneGroup group_of(const LaneCalls auto& calls, unsigned lane, LaneMask arrived, LaneMask live) {
  const LaneMask needed = calls.mask(lane) & live;
  LaneMask present = 0;
  for_each_lane(needed & arrived, [&](unsigned other) {
    present |= LaneMask{calls.op(other) == calls.op(lane) && (calls.mask(other) & live) == needed} << other;
  });
  return {present, needed & ~present};
}

// Carries out the operation for the group of `lane`.
void complete_group(LaneCalls auto& calls, unsigned lane, LaneGroup group) {
  if (group.absent != 0) calls.report(Misuse::Kind::lane_never_arrives, lane, std::countr_zero(group.absent));
  if (calls.op(lane) == WarpOp::sync)
    calls.synchronize(group.present);
  else
    calls.exchange(group.present);
  // One cause, one finding: using a value that came from the absent lanes is not reported as well.
  if (group.absent != 0) for_each_lane(group.present, [&](unsigned each) { calls.clear_taint(each); });
}

}  // namespace warpsan::exec
