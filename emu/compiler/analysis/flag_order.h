// Finds the accesses that a flag cannot order with another launch or the host, because of where they stand:
//
//   int early = *input;              // before_first_acquire
//   while (*ready == 0) {}
//   __threadfence_system();
//   *output = early + *input;        // Both are covered.
//   __threadfence_system();
//   *done = 1;
//   *count = 1;                      // after_last_release
//
// Invariant: where in doubt, an access counts as covered. One path through the kernel that covers it is
// enough.
#pragma once

#include "compiler/analysis/effects.h"

namespace warpsan::compiler {

// Adds those two flags of abi::access to a kernel's plain accesses of global memory.
void find_accesses_outside_flags(Effects& kernel);

}  // namespace warpsan::compiler
