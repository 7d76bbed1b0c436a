// Runs all the blocks of one launch, on workers: threads of the CPU.
//
// Invariant: the seed alone decides what a race-free program computes. Blocks that cannot observe one another
// run on all workers (parallel_grid.h); their atomics either commute or wait for the blocks before them.
// Blocks that communicate take turns on one worker (interleaved_grid.h), unless the user gives that up.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "exec/block.h"
#include "model/launch_config.h"

namespace warpsan::exec {

struct Schedule {
  std::uint64_t seed = 0;
  std::optional<std::vector<std::uint64_t>> first_blocks{};  // Replaces the seed's order of blocks.
  unsigned jobs = 1;
  // Blocks that communicate run on all workers too. If one has to wait, the launch ends as deadlocked.
  bool loose_order = false;
};

// Provides the blocks, with whatever watches them. Workers call it at the same time, each with its own
// number.
class BlockSource {
 public:
  virtual ~BlockSource() = default;
  // `position` is the block's place in the order of starts.
  virtual Block& start_block(unsigned worker, BlockId id, std::uint64_t position, Preemption preemption) = 0;
  // Where blocks take turns: all those of a cluster have finished, and none has been ended yet.
  virtual void finish_cluster(std::span<Block* const> /*blocks*/) {}
  virtual void end_block(unsigned worker, Block& block) = 0;
  // All workers but one have left, for good.
  virtual void on_last_worker() {}
  // Whether the launch will be run again, so that no more blocks need start.
  [[nodiscard]] virtual bool is_called_off() const { return false; }
};

class Grid {
 public:
  enum class Outcome : std::uint8_t {
    finished,
    failed,
    paused,     // Its blocks poll, and something else may deserve a turn.
    stalled,    // All its threads wait, but a write from outside the launch may yet help.
    deadlocked  // Threads wait, and nothing can help.
  };

  static std::unique_ptr<Grid> create(const LaunchConfig& launch, const Schedule& schedule,
                                      BlockSource& source);
  virtual ~Grid() = default;

  virtual Outcome run() = 0;
  // Called by a running block before an atomic or volatile access whose place in the schedule matters.
  virtual void take_turn(unsigned worker, Block& block) = 0;

  // Whether its blocks have long polled without changing memory.
  [[nodiscard]] virtual bool stands_still() const { return false; }
  // Where the threads of a stalled or deadlocked launch wait.
  [[nodiscard]] virtual Standstill standstill() const = 0;
  // Whether blocks that seemed to wait made it give up the seed's order for index order.
  [[nodiscard]] virtual bool has_left_seeded_order() const { return false; }
  // Where the launch stood still until its blocks were started in index order, if that happened.
  [[nodiscard]] virtual std::optional<Standstill> needed_index_order() const { return std::nullopt; }
};

// Adds one thread for each place where threads of this block are, unless enough have been listed.
void add_places(Block& block, Standstill& standstill);

}  // namespace warpsan::exec
