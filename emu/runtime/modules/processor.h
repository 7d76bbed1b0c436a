// The modules whose code this processor cannot run. See abi/processor.h. Any thread may call these.
#pragma once

#include "abi/module.h"

namespace warpsan {

bool needs_newer_processor(const abi::Module& module);

// Ends the run, and names what is missing.
[[noreturn]] void refuse_on_this_processor(const abi::Kernel& kernel);

}  // namespace warpsan
