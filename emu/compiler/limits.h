// The sizes that nvcc refuses. A program that passes here should also build for a GPU.
#pragma once

#include "compiler/ir/device_code.h"
#include "compiler/settings.h"

namespace warpsan::compiler {

// Throws CompileError, with a line for each limit that is exceeded.
void check_limits(const DeviceCode& code, const Settings& settings, SourceMap& sources);

}  // namespace warpsan::compiler
