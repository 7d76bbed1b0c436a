// Finds the accesses to shared memory that need no race check, or only a quick one.
//
// A barrier interval is the code that runs between two barriers. In a tiled matrix product one interval only
// writes the tiles and the next only reads them, so the reads cannot race with anything.
#pragma once

#include "compiler/llvm.h"

namespace warpsan::compiler {

// All threads of a block must pass the same barriers, so that only accesses between the same two can race.
// Where those of a variable are all reads, or all atomics of one size, they get abi::access::cannot_race.
// Where they are all volatile, they get the quick checks of plain accesses; their sites still tell the
// detector.
void mark_raceless_accesses(Function& kernel, std::uint64_t traits);

}  // namespace warpsan::compiler
