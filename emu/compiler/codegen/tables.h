// Emits the abi::Module of a translation unit, and the constructor that registers it.
#pragma once

#include "compiler/ir/device_code.h"
#include "compiler/settings.h"

namespace warpsan::compiler {

// `module` holds the device code and the host code.
void emit_tables(Module& module, DeviceCode& code, const Settings& settings);

// The abi::LoweredKernel instead, for a module from read_kernel().
void emit_kernel_tables(Module& module, DeviceCode& code, const Settings& settings);

}  // namespace warpsan::compiler
