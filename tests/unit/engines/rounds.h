// How long the tests of this folder go on.
#pragma once

#include "cli/process.h"

namespace warpsan {

// CI makes one round. Each has its own seeds.
inline int engine_rounds() { return std::stoi(environment("WARPSAN_ENGINE_ROUNDS").value_or("1")); }

}  // namespace warpsan
