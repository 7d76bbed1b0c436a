// Keeps __warpsan_waits_seen (abi/host.h), in the files that start threads.
//
// A thread may have synchronised with others after an atomic or volatile access, and after a call of any
// function that is not known to be harmless. Inside such a call, and in code that is reached from one,
// nothing is known.
#pragma once

#include "compiler/llvm.h"

namespace warpsan::compiler {

bool starts_threads(const Module& module);
void note_synchronisation(Function& function);

}  // namespace warpsan::compiler
