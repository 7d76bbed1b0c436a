// The runtime's side of the gdb extension: a table of the GPU threads for it to read, and the places where it
// stops.
//
// Invariant: without the extension nothing here does anything. With it, one worker runs all blocks on fibers.
#pragma once

#include "abi/thread.h"
#include "model/finding.h"

namespace warpsan {
struct BlockRun;
namespace check {
class LaunchReport;
}
}  // namespace warpsan

namespace warpsan::debugger {

bool attached();

// Prints and stops at the first hit of each cause that this report gets, while its threads are still there.
void watch(check::LaunchReport& report);
// Prints the finding and stops in the host, unless that has been done for its cause.
void stop_at(const Finding& finding);

void thread_fails(const abi::Thread& thread);
void block_ends(BlockRun& block);

}  // namespace warpsan::debugger
