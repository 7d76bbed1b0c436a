// Proves that a local array is set before it is read, so that it needs no shadow:
//
//   float sums[8][8];
//   for (int i = 0; i < 8; ++i)
//     for (int j = 0; j < 8; ++j) sums[i][j] = 0;
//
// The proof walks every path from the declaration, and computes the counters of the loops that write the
// array. A branch that these do not decide is taken both ways. A path ends when all bytes are set.
#pragma once

#include "compiler/instrument/values/homes.h"

namespace warpsan::compiler {

// Removes the fill with op::Unset from each variable for which the proof succeeds.
void drop_needless_unsets(Function& function, const Homes& homes);

}  // namespace warpsan::compiler
