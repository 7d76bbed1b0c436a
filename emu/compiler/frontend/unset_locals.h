// Gives each of the user's local variables an op::Unset at its declaration:
//
//   float sum;            becomes   float sum = unset();
//   float sums[4];                  memset(sums, unset(), sizeof sums);
//
// Where the program sets the variable before reading it, promotion to a register removes that again.
#pragma once

#include "compiler/ir/source_map.h"

namespace warpsan::compiler {

// Call before any variable is promoted.
void mark_unset_locals(Function& function, SourceMap& sources);

}  // namespace warpsan::compiler
