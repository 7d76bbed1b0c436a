// Tells a debugger where CUDA's own variables are: threadIdx and its kin, and those in shared and device
// memory.
#pragma once

#include "compiler/ir/variables.h"

namespace warpsan::compiler {

// Each becomes a local of the user's functions that use it, since every block has its own. Before inlining.
void name_shared_variables(Module& device, ArrayRef<Function*> users_functions);

// They become locals of the function and of all that was inlined into it, so they are right in any thread's
// frames.
void name_builtins(Function& function);

// The host has a stand-in for each, whose name the debugger would otherwise find first.
void name_device_variables(const VariableHomes& homes, const Module& host);

}  // namespace warpsan::compiler
