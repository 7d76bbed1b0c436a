// The way of the device module from NVPTX IR to the checked operations that both code generators start from.
#pragma once

#include "compiler/ir/device_code.h"
#include "compiler/settings.h"

namespace warpsan::compiler {

// The result is for the processor of `host`. Throws CompileError.
DeviceCode instrument_device(Module& device, const Module& host, const Settings& settings,
                             SourceMap& sources);

}  // namespace warpsan::compiler
