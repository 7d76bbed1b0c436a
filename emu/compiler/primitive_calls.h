// Replaces the remaining primitives and library calls by hooks, and guards the calls that were not inlined.
#pragma once

#include "compiler/effects.h"
#include "compiler/function_context.h"

namespace warpsan::compiler {

void lower_primitives(const Effects& effects, FunctionContext& context);

}  // namespace warpsan::compiler
