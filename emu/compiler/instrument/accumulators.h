// Finds uses of a wgmma's accumulators before the wait for it.
//
// The product is computed when it is issued, and gives a *ticket*, its number. The ticket follows each
// accumulator through copies and local arrays, and is shown wherever one is used:
//
//   asm("wgmma.mma_async ..." : "+f"(sum[i]));   // sum[i] has ticket 7
//   float copy = sum[i];                         // and so has the copy
//   *out = copy * 2;                             // op::UseAccumulator(7): a finding unless 7 is complete
#pragma once

#include "compiler/llvm.h"

namespace warpsan::compiler {

// Call after inlining.
void watch_accumulators(Function& function);

}  // namespace warpsan::compiler
