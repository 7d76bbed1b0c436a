// The last step of instrumenting a function: special registers, guards for its stack and its calls, and a
// site for each operation that has none yet.
#pragma once

#include "compiler/analysis/effects.h"
#include "compiler/ir/function_context.h"

namespace warpsan::compiler {

// A GPU gives a thread no more local memory than this. A function with a larger variable overflows its stack.
inline constexpr std::uint64_t largest_local = std::uint64_t{512} << 10;

void instrument_primitives(const Effects& effects, FunctionContext& context);

}  // namespace warpsan::compiler
