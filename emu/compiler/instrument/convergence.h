// Places the points at which the lanes of a warp wait for each other as they would on a GPU.
//
// The engine lets the lanes at the lowest position go first. Positions follow the order of the code, with
// each loop before all that follows it, so lanes that took different branches meet again where the branches
// do.
#pragma once

#include "compiler/analysis/effects.h"
#include "compiler/analysis/spin_loops.h"

namespace warpsan::compiler {

// Replaces op::ActiveMask. In `lockstep`, volatile accesses and the ends of `spins` are convergence
// points too, and so are atomics in code that spins, where one lane may take a lock for its whole warp.
// Code with __threadfence_block() uses that in the place of volatile, so there all shared accesses are.
void place_convergence_points(const Effects& effects, const LoopInfo& loops, ArrayRef<SpinLoop> spins,
                              bool lockstep);

}  // namespace warpsan::compiler
