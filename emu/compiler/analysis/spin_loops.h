// Finds the loops in which a thread may wait for another, such as `while (atomicCAS(lock, 0, 1) != 0) {}`.
#pragma once

#include "compiler/analysis/effects.h"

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

}  // namespace warpsan::compiler
