// The local variables of a kernel that runs a warp at a time.
#pragma once

#include "compiler/llvm.h"

namespace warpsan::compiler {

// Turns the bounds checks of locals and literals into branches on offsets, which need no address.
void branch_on_private_bounds(Function& kernel);

// Lets a copy of a parameter that is only read be the parameter itself.
void read_parameters_in_place(Function& kernel);

// Makes each local one variable for the whole warp, indexed by the lane. Where all accesses have one size,
// the lanes' elements are interleaved, so that an index which they share gives one vector.
void share_locals_among_lanes(Function& kernel);

}  // namespace warpsan::compiler
