#include "runtime/launch/launch_blocks.h"

#include <deque>
#include <mutex>

#include "runtime/launch/launch_state.h"

namespace warpsan {
namespace {

struct Pools {
  struct alignas(64) Pool {
    std::vector<BlockRun*> free;
  };
  std::deque<Pool> by_worker;
  std::mutex mutex;
  std::vector<BlockRun*> all;
};

Pools& pools() {
  static auto* const instance = new Pools;
  return *instance;
}

}  // namespace

void reserve_block_pools(unsigned workers) {
  if (pools().by_worker.size() < workers) pools().by_worker.resize(workers);
}

BlockRun& take_block(unsigned worker) {
  std::vector<BlockRun*>& free = pools().by_worker[worker].free;
  if (free.empty()) {
    const std::scoped_lock lock(pools().mutex);
    return *pools().all.emplace_back(new BlockRun);
  }
  BlockRun& block = *free.back();
  free.pop_back();
  return block;
}

void give_back_block(unsigned worker, BlockRun& block) { pools().by_worker[worker].free.push_back(&block); }

std::vector<BlockRun*> all_blocks() {
  const std::scoped_lock lock(pools().mutex);
  return pools().all;
}

}  // namespace warpsan
