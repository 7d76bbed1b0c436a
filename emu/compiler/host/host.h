// Instruments host code: the lines of its CUDA calls, and its accesses to memory that kernels can see.
#pragma once

#include <llvm/ADT/StringMap.h>

#include "compiler/ir/source_map.h"
#include "compiler/llvm.h"

namespace warpsan::compiler {

// Sets __warpsan_call_site around the user's calls that can reach the runtime, and marks every function of
// the module as host code.
void prepare_host(Module& host, const Settings& settings, SourceMap& sources);

// Removes clang's registration of kernels and variables. Returns the host's symbol for each device symbol.
StringMap<Constant*> take_registrations(Module& module);

// Makes host code reach a __managed__ variable through its abi::Variable.
void redirect_managed_variable(Constant& host_variable, GlobalVariable& descriptor);

// After optimisation: an access that the optimiser removed is none.
void check_host_accesses(Module& module, SourceMap& sources);

bool is_host_code(const Function& function);

}  // namespace warpsan::compiler
