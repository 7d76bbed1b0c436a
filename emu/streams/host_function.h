// Host functions in streams.
//
// Invariant: they run one at a time on a thread of their own, as with CUDA's driver. So one may block, or
// take a lock that the thread waiting for its stream holds, and other streams go on.
#pragma once

#include <functional>

#include "streams/work.h"

namespace warpsan {

// `function` gets the sticky error, or 0.
Work host_function_work(const char* name, const abi::SourceLocation* site, std::function<void(int)> function);

// Whether the calling thread is the one that runs host functions.
bool is_in_host_function();
bool has_used_host_functions();

}  // namespace warpsan
