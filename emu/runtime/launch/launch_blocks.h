// The BlockRuns of the process. They are reused from launch to launch and never destroyed, so a launch
// allocates nothing for its blocks, and another thread may look at them while they run.
#pragma once

#include <vector>

namespace warpsan {

struct BlockRun;

// Call before the workers start.
void reserve_block_pools(unsigned workers);

// Each worker may use its own pool at any time.
BlockRun& take_block(unsigned worker);
void give_back_block(unsigned worker, BlockRun& block);

std::vector<BlockRun*> all_blocks();

}  // namespace warpsan
