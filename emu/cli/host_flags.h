// Flags that were written for g++, turned into clang's.
//
// Those that change what a program means are kept. Those that only tune g++'s code, or that turn its warnings
// into errors, are dropped: clang lacks many of the first, and warns about other things.
#pragma once

#include "cli/nvcc_flags.h"

namespace warpsan {

void read_host_flags(const Words& words, Build& build);

// Whether this word is a flag of the host compiler whose value is the next word.
bool needs_value(std::string_view flag);

}  // namespace warpsan
