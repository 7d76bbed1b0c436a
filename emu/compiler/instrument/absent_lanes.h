// Turns each op::WarpOperation into an op::Meeting, and follows the values that a shuffle may have taken from
// an absent lane.
//
// Such a value is undefined but harmless until it is used: reductions routinely compute garbage in lanes
// whose result nobody looks at. So each value derived from a shuffle gets a taint that travels with it, also
// through further shuffles, and is tested where the value is stored, printed, or decides a branch or an
// address.
#pragma once

#include "compiler/llvm.h"

namespace warpsan::compiler {

// Call while the markers are still in place.
void lower_warp_operations(Function& function, bool checked);

}  // namespace warpsan::compiler
