// The names by which findings speak of a Python kernel's parameters and files.
#pragma once

#include "compiler/llvm.h"

namespace warpsan::compiler {

// `names` are in the order of the parameters, and may be missing.
void name_parameters(Function& kernel, ArrayRef<std::string> names);

// Reports then name a file as they would a C++ source: from the current folder, if it lies below.
void name_files_from_here(Module& module);

}  // namespace warpsan::compiler
