// Makes the lanes of a warp meet at every access and branch, and count it together. See abi/profile_hooks.h.
#pragma once

#include "compiler/analysis/effects.h"
#include "compiler/analysis/spin_loops.h"
#include "compiler/ir/function_context.h"

namespace warpsan::compiler {

// Takes the place of place_convergence_points. Its hooks keep the kernel on fibers.
void place_profile_points(const Effects& effects, const LoopInfo& loops, ArrayRef<SpinLoop> spins,
                          bool lockstep, FunctionContext& context);

}  // namespace warpsan::compiler
