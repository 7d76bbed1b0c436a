// The sizes that nvcc refuses. A program that passes here should also build for a GPU.
#pragma once

#include "compiler/ir/device_code.h"
#include "compiler/settings.h"

namespace warpsan::compiler {

// Throws CompileError, with a line for each limit that is exceeded.
void check_limits(const DeviceCode& code, const Settings& settings, SourceMap& sources);

bool is_within_limits(std::uint64_t shared_bytes, std::uint64_t parameter_bytes, const Settings& settings);

}  // namespace warpsan::compiler
