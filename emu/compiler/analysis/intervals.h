// Finds the accesses to shared memory that need no race check, or only a quick one.
#pragma once

#include "compiler/codegen/warps/fused_accesses.h"

namespace warpsan::compiler {

// All threads of a block must pass the same barriers, so that only accesses between the same two can race.
// Where those of a variable are all reads, or all atomics of one size, they get abi::access::cannot_race.
// Where they are all volatile, they get the quick checks of plain accesses; their sites still tell the
// detector.
void mark_raceless_accesses(Function& kernel, Operations& operations, std::uint64_t traits);

}  // namespace warpsan::compiler
