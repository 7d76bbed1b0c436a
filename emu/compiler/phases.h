// Splits a kernel at its barriers into phases, each a loop over the threads of a block.
//
// That is possible where every barrier is provably reached by all threads together, and nothing else can make
// a thread wait. A value that outlives its phase is computed again if it can be, kept once for the block if
// it is uniform, and otherwise kept in an array with an element for each thread.
#pragma once

#include "compiler/llvm.h"

namespace warpsan::compiler {

struct Phases {
  struct Phase {
    Function* function;
    std::uint64_t barrier_site;
  };
  std::vector<Phase> list;
  std::uint64_t uniform_bytes = 0;
  std::uint64_t frame_bytes = 0;
};

// Works on a copy of the instrumented kernel. The list is empty if the kernel must run on fibers.
Phases split_into_phases(Function& kernel, std::uint64_t traits);

}  // namespace warpsan::compiler
