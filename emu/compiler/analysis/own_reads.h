// Finds the writes whose thread is certain to read the same bytes too, with nothing that orders threads
// between.
//
//   slot = 7;  out = slot;  slot = 0;
//
// The race detector remembers only a write of these three. If another thread then stores 0, that looks like
// two stores of one value, which is only a warning. But it races with the read as well.
#pragma once

#include "compiler/analysis/effects.h"

namespace warpsan::compiler {

// Adds access::also_read to them.
void find_writes_beside_own_reads(Effects& effects);

}  // namespace warpsan::compiler
