// Clang reads a CUDA file twice, and would say most things twice.
#pragma once

#include <string>

#include "model/words.h"

namespace warpsan {

// The diagnostics in these outputs of clang, each with its notes, in order and without repeats.
std::string merge_diagnostics(const Words& outputs);

}  // namespace warpsan
