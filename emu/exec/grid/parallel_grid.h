// Runs blocks that cannot observe one another: each worker takes the next few, and runs each to its end.
//
// A position is a block's place in the order of starts. Before an atomic whose order matters, such as a
// floating-point sum, a block waits until all blocks at lower positions have ended.
//
// With Schedule::loose_order it also runs blocks that do observe one another, and none waits for a turn.
//
// Invariant: workers claim positions in rising order, so the worker with the lowest one never waits.
#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <mutex>
#include <vector>

#include "exec/grid/block_order.h"
#include "exec/grid/grid.h"

namespace warpsan::exec {

// Calls `work` with each number below `count`, on up to `jobs` threads.
void in_parallel(unsigned jobs, unsigned count, const std::function<void(unsigned)>& work);

class ParallelGrid final : public Grid {
 public:
  ParallelGrid(const LaunchConfig& launch, const Schedule& schedule, BlockSource& source);

  Outcome run() override;
  void take_turn(unsigned worker, Block& block) override;
  [[nodiscard]] Standstill standstill() const override { return standstill_; }

 private:
  struct alignas(64) Worker {
    // No block that it has yet to finish comes before this.
    std::atomic<std::uint64_t> position = UINT64_MAX;
    bool has_turn = false;                         // All blocks before its own have ended.
    std::chrono::steady_clock::duration waited{};  // For turns.
  };

  void work(unsigned worker);
  void run_block(unsigned worker, BlockId id, std::uint64_t position);

  BlockSource& source_;
  std::uint64_t blocks_;
  std::uint64_t run_length_;    // See BlockOrder.
  std::uint64_t claim_length_;  // How many positions a worker takes at once.
  unsigned jobs_;
  bool loose_order_;
  BlockOrder order_;
  std::vector<Worker> workers_;
  std::atomic<std::uint64_t> next_position_ = 0;
  std::atomic<unsigned> departures_ = 0;  // Of workers.
  std::atomic<bool> failed_ = false;
  std::atomic<bool> needs_turns_ = false;  // In any order, a block waits.
  std::mutex standstill_mutex_;
  Standstill standstill_;
};

}  // namespace warpsan::exec
