// LLVM's own passes.
#pragma once

#include "compiler/llvm.h"

namespace warpsan::compiler {

// `pipeline` is as for `opt -passes`: "sroa,early-cse".
void run_passes(Function& function, StringRef pipeline);

}  // namespace warpsan::compiler
