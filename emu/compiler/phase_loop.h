// Turns the code that one thread runs in one phase into a loop over all threads of the block.
//
// A phase that calls no hook cannot tell the order of its threads, unless it races. It gets plain nested
// loops, which LLVM may vectorise. Any other takes its threads in the order of the schedule.
#pragma once

#include "compiler/llvm.h"

namespace warpsan::compiler {

// Calls of these give the address of a uniform value at an offset, to load at a phase's start or store at its
// end.
inline constexpr StringRef uniform_input = "warpsan.uniform_input";
inline constexpr StringRef uniform_output = "warpsan.uniform_output";

// `next_phases` has the index of the following phase for each block that ends at a barrier.
void loop_over_threads(Function& phase, const DenseMap<BasicBlock*, unsigned>& next_phases);

// A field of abi::PhaseState that stays the same while the phase runs.
Value* load_phase_field(IRBuilderBase& builder, Type* type, Value* block, std::uint64_t offset);

}  // namespace warpsan::compiler
