// Warp operations on the arrays of an abi::Warp. They give what sync/warp_ops.h gives.
#pragma once

#include "abi/warp.h"
#include "model/events.h"

namespace warpsan::exec {

// Whether the mask of each of these lanes has all of them.
bool all_in_every_mask(const abi::Warp& warp, LaneMask lanes);

// Sets the result of each lane in `lanes`, and leaves the others' operands as they are.
void exchange(abi::Warp& warp, LaneMask lanes, WarpOp op, std::uint32_t site);

}  // namespace warpsan::exec
