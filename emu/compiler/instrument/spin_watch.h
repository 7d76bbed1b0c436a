// Makes a loop that may wait for another thread report to the engine.
//
// At the end of each iteration it passes a hash of all that steered the iteration and all that it stored. Two
// equal hashes in a row prove that the thread will repeat itself until another changes memory. So a count of
// attempts or a growing back-off does not hide a deadlock, and a loop that makes progress is never taken for
// one.
#pragma once

#include "compiler/analysis/spin_loops.h"
#include "compiler/ir/function_context.h"

namespace warpsan::compiler {

void watch_loop(const SpinLoop& spin, FunctionContext& context);

}  // namespace warpsan::compiler
