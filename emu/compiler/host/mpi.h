// What host code that uses MPI needs beyond the usual checks.
#pragma once

#include "compiler/llvm.h"

namespace warpsan::compiler {

bool is_mpi_function(const Function& function);

// Tells the runtime of the calls by which it knows that it has missed some of MPI.
void announce_mpi_calls(Module& module, function_ref<Constant*(const Instruction&)> location_of);

// The variables that are given to MPI calls which return before they are done with their buffers.
SmallPtrSet<const Value*, 8> variables_used_by_mpi(const Module& module);

// For an access that may store a pointer in a shared window, or follow one that came from there.
void check_window_pointers(Instruction& access, Value* address, Value* size, bool writes, Constant* location);

}  // namespace warpsan::compiler
