// The intrinsics that NVVM IR has and LLVM does not.
#pragma once

#include "compiler/llvm.h"

namespace warpsan::compiler {

// Replaces each call of one by inline PTX.
void replace_old_intrinsics(Module& module);

}  // namespace warpsan::compiler
