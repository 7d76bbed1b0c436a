#include "runtime/launch/block_pools.h"

#include "runtime/launch/launch_state.h"

namespace warpsan {

void BlockPools::reserve(unsigned workers) {
  if (by_worker_.size() < workers) by_worker_.resize(workers);
}

BlockRun& BlockPools::take(unsigned worker) {
  std::vector<BlockRun*>& free = by_worker_[worker].free;
  if (free.empty()) {
    const std::scoped_lock lock(mutex_);
    return *all_.emplace_back(new BlockRun);
  }
  BlockRun& block = *free.back();
  free.pop_back();
  return block;
}

std::vector<BlockRun*> BlockPools::all() {
  const std::scoped_lock lock(mutex_);
  return all_;
}

}  // namespace warpsan
