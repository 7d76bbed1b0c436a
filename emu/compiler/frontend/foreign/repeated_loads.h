// Triton gives an element to several threads when a tensor is smaller than the block. All of them load it,
// and only the first stores it:
//
//   total = tl.load(p)        # 128 threads
//   tl.store(p, total + 1)    # if thread == 0
//
// The other threads' loads race with that store, but their values go nowhere, so no GPU can show the race.
#pragma once

#include "compiler/llvm.h"

namespace warpsan::compiler {

// Leaves out a load in those threads whose copy of its value reaches only stores that they skip. The first
// thread still loads the same address, so no bad access is lost. It needs Triton's IR before any
// optimisation.
void drop_repeated_loads(Function& function);

}  // namespace warpsan::compiler
