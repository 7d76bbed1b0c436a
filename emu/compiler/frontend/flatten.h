// Inlines device functions into their kernels, as a GPU compiler does, and promotes local variables.
//
// That gives each call path of a barrier its own site, and lets most pointers be traced to their object.
// Nothing else is optimised: no barrier is merged or moved, and every marker of a reachable access stays.
// Calls remain where they are recursive or indirect, where inlining would make a kernel enormous, and where
// it would copy a large function many times.
#pragma once

#include "compiler/llvm.h"

namespace warpsan::compiler {

class VariableCopies;

// Also deletes the local functions that no kernel needs any more.
void flatten(Module& module, ArrayRef<Function*> kernels, VariableCopies* copies = nullptr);

void remove_unused_functions(Module& module, ArrayRef<Function*> kernels);

}  // namespace warpsan::compiler
