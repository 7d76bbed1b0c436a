// Makes the IR of other compilers, Numba and Triton, look like clang's, which the rest of the compiler reads.
#pragma once

#include "compiler/llvm.h"

namespace warpsan::compiler {

// Joins the modules in these files. `parameters` names those of the kernel, if its IR does not. A result that
// calls functions which it does not define has the metadata `warpsan.needs_other_units`. Throws CompileError.
std::unique_ptr<Module> import_modules(LLVMContext& context, ArrayRef<std::string> paths,
                                       ArrayRef<std::string> parameters);

}  // namespace warpsan::compiler
