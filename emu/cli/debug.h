// `warpsan debug`: a build for the debugger, and gdb with our extension in our place.
#pragma once

#include "cli/program.h"

namespace warpsan {

// Throws UsageError or BuildFailed.
[[noreturn]] void debug(const Invocation& invocation);

}  // namespace warpsan
