// The BlockRuns of a Context. They are reused from launch to launch and never destroyed, so a launch
// allocates nothing for its blocks, and another thread may look at them while they run.
#pragma once

#include <deque>
#include <mutex>
#include <vector>

namespace warpsan {

struct BlockRun;

class BlockPools {
 public:
  // Call before the workers start.
  void reserve(unsigned workers);

  // Each worker may use its own pool at any time.
  BlockRun& take(unsigned worker);
  void give_back(unsigned worker, BlockRun& block) { by_worker_[worker].free.push_back(&block); }

  std::vector<BlockRun*> all();

 private:
  struct alignas(64) Pool {
    std::vector<BlockRun*> free;
  };

  std::deque<Pool> by_worker_;
  std::mutex mutex_;
  std::vector<BlockRun*> all_;
};

}  // namespace warpsan
