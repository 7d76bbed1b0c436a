// Replaces the remaining primitives and library calls by hooks, and guards the calls that were not inlined.
#pragma once

#include "compiler/analysis/effects.h"
#include "compiler/ir/function_context.h"

namespace warpsan::compiler {

// A GPU gives a thread no more local memory than this. A function with a larger variable overflows its stack.
inline constexpr std::uint64_t largest_local = std::uint64_t{512} << 10;

void lower_primitives(const Effects& effects, FunctionContext& context);

}  // namespace warpsan::compiler
