// Gives a kernel a second entry that runs a whole warp, with a vector element for each lane.
//
// That is possible where no thread can wait for another but at barriers of the whole block and at warp
// operations, and where the lanes of a warp provably come to each of those together or not at all: those that
// skip a warp operation must return, or come to a barrier, before they can come to another.
#pragma once

#include "compiler/llvm.h"

namespace warpsan::compiler {

// See abi::Kernel. `entry` is null if the kernel must run with a fiber for each thread.
struct WarpCode {
  Function* entry = nullptr;
  std::uint64_t stack_bytes = 0;
  bool needs_whole_rows = false;
  std::vector<std::uint64_t> sites{};
  std::string obstacle{};  // Why there is no entry.
};

// Works on a copy of the instrumented kernel. The libraries that it calls must have been linked in.
WarpCode compile_for_warps(Function& kernel, std::uint64_t traits);

}  // namespace warpsan::compiler
