// Finds the loops in which a thread may wait for another, and makes them report to the engine.
//
// Such a loop passes the engine a hash of all that steers an iteration and all that it stores. Two equal
// hashes in a row prove that the thread will repeat itself until another changes memory. So a count of
// attempts or a growing back-off does not hide a deadlock, and a loop that makes progress is never taken for
// one.
#pragma once

#include "compiler/analysis/effects.h"
#include "compiler/ir/function_context.h"

namespace warpsan::compiler {

struct SpinLoop {
  Loop* loop;
  std::vector<Instruction*> state;  // The phis of its header, and the values read from outside the thread.
  bool provable;                    // False if part of its state cannot be hashed.
  Instruction* poll;                // Where it waits, for reports.
};

// Also adds to `effects` the traits of these loops, and access::polls to the reads that they spin on.
// Each loop must have a preheader, exits of its own, and one latch that only jumps back.
std::vector<SpinLoop> find_spin_loops(Effects& effects, LoopInfo& loops, const DominatorTree& dominators);

void watch_loop(const SpinLoop& spin, FunctionContext& context);

}  // namespace warpsan::compiler
