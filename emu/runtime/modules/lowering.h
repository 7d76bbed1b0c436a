// Has the `warpsan` command compile a kernel that was left for its first launch, and loads the result. So the
// program itself never links LLVM.
#pragma once

#include "abi/deferred.h"

namespace warpsan {

// Each call gives a new copy, which uses the variables of `code` and stays for ever. `follows_loads` asks for
// that trait. Throws std::runtime_error. One call at a time.
const abi::LoweredKernel& lower(const abi::DeferredCode& code, const abi::DeferredKernel& kernel,
                                bool follows_loads);

}  // namespace warpsan
