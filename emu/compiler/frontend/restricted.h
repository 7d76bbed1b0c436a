// Finds the accesses through __restrict__ parameters, before the promise itself is removed.
//
// __restrict__ says that nothing else touches the bytes while the pointer lives, and that includes other
// threads. So a compiler may keep a value in a register across a barrier:
//
//   __device__ void step(int* __restrict__ sums) { sums[t] += 1; __syncthreads(); use(sums[t + 1]); }
#pragma once

#include "compiler/llvm.h"

namespace warpsan::compiler {

// Call while the function still has its attributes.
void note_restricted_parameters(Function& function);
bool is_restricted(const Argument& parameter);

// Gives abi::access::restricted_in_call to the Markers of a write and a read through one such parameter, with
// a barrier on the way between. Only the function's own accesses count, since only they are known to be made
// while it lives.
void mark_restricted_accesses(Function& device_function);

}  // namespace warpsan::compiler
