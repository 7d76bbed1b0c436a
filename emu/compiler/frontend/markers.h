// Marks every memory access before any optimisation could remove, merge or split it.
//
// Invariant: each load, store and copy is directly preceded by an op::Marker, unless it provably stays inside
// a local variable or a constant. A marker keeps its pointer alive, so a local that it points into is not
// promoted until the marker has been shown to be in bounds and removed.
#pragma once

#include "compiler/llvm.h"

namespace warpsan::compiler {

void mark_accesses(Function& function);
// Returns whether there were any.
bool remove_safe_markers(Function& function);

// Adds an op::Return on each way out.
void mark_returns(Function& kernel);

}  // namespace warpsan::compiler
