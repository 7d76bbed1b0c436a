// Gives a kernel a second entry that runs a whole warp at once, with a vector element for each lane.
//
// A value that all lanes share stays a scalar, and the others become vectors of 32. Branches become masks of
// lanes: both sides run, one after the other, each with the lanes that took it. For example:
//
//   int i = blockIdx.x * 256 + threadIdx.x;      i = splat(blockIdx.x * 256 + first thread) + <0, 1, ..., 31>
//   if (i < n)                                   lanes = alive & bits(i < splat(n)); if (lanes != 0) {
//     y[i] = 2 * x[i];                             warp_store(lanes, y, i, 2 * warp_load(lanes, x, i)) }
//
// The steps, on a copy of the instrumented kernel:
//
// 1. fused_accesses.h joins each check with its load or store, and locals.h widens local arrays.
// 2. analysis/nesting.h orders the basic blocks so that lanes which part at a branch meet again, and
//    analysis/divergence.h finds the values that vary among lanes.
// 3. emitter.h writes the vector code. What has no vector form, such as an atomic, becomes a loop over the
// lanes,
//    whose body is code for one thread.
//
// A warp cannot leave half of its lanes waiting while the other half goes on. So a kernel gets this entry
// only if no thread waits for another but at barriers of the whole block and at warp operations, and all
// lanes of a warp reach the same ones in the same order. Lanes may also skip them by returning, and may skip
// warp operations on their way to a barrier. This kernel stays on threads, as its lanes are at two shuffles
// at once:
//
//   if (threadIdx.x % 2 == 0) x = __shfl_sync(~0u, x, 0);
//   else                      x = __shfl_sync(~0u, x, 1);
#pragma once

#include "compiler/ir/device_code.h"

namespace warpsan::compiler {

// The math library must have been linked in.
WarpCode compile_for_warps(Function& kernel, std::uint64_t traits, const SiteList& sites);

}  // namespace warpsan::compiler
