// Runs blocks that can observe one another, taking turns on one worker in an order drawn from the seed.
//
// A block is resident from its start to its end, and is in one of three lists. Active blocks take turns.
// Waiting blocks spin on memory. Demoted blocks could run, but the seed holds them back until no active one
// is left. When only waiting blocks remain, each gets a turn: a sweep.
//
// In a launch with clusters, a whole cluster takes the place of a block in all of this.
//
// Invariant: no more blocks are resident than the modelled GPU holds, until they all wait. That happens if
// block 7 spins on a flag of block 6, and the seed has filled the GPU before starting block 6. Then blocks
// start in index order, and only those below the next to start count as resident, as on a GPU that had used
// that order from the beginning. If that does not help either, the launch has stalled.
#pragma once

#include <deque>
#include <optional>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "exec/grid/block_order.h"
#include "exec/grid/cluster.h"
#include "exec/grid/grid.h"
#include "model/clusters.h"
#include "model/random.h"

namespace warpsan::exec {

class InterleavedGrid final : public Grid {
 public:
  InterleavedGrid(const LaunchConfig& launch, const Schedule& schedule, BlockSource& source);
  ~InterleavedGrid() override;

  Outcome run() override;
  void take_turn(unsigned worker, Block& block) override;
  [[nodiscard]] bool stands_still() const override;
  [[nodiscard]] bool has_left_seeded_order() const override { return in_index_order_; }
  [[nodiscard]] Standstill standstill() const override;
  [[nodiscard]] std::optional<Standstill> needed_index_order() const override { return before_index_order_; }

 private:
  // How a seed interleaves blocks.
  struct Policy {
    unsigned width = 1;  // How many are active at once.
    Preemption preemption;
    unsigned demotions = 0;  // How many preempted blocks are still to be demoted.
  };

  struct Round {
    bool worked = false;
    bool failed = false;
  };

  static Policy policy_for(const Schedule& schedule);
  bool start_next_block();
  std::optional<BlockId> next_in_index_order();
  bool run_one(Cluster& cluster);
  Round give_turns();
  bool poll_waiting_blocks();
  std::optional<Outcome> sweep();
  void end(Cluster& cluster);

  BlockSource& source_;
  Clusters clusters_;
  bool keeps_turns_;  // See Cluster.
  std::uint64_t seed_;
  std::uint64_t blocks_;
  std::uint64_t capacity_;
  // The last block is kept for last where the grid can outgrow the GPU. Then no order of starts lets a
  // barrier of the whole grid pass, which none would on a GPU.
  std::uint64_t ordered_blocks_;
  BlockOrder order_;
  Policy policy_;
  Random random_;
  std::uint64_t offers_ = 0;  // Of a turn, so far.

  std::uint64_t started_ = 0;
  std::vector<Cluster*> active_;
  std::deque<Cluster*> demoted_;
  std::vector<Cluster*> waiting_;
  unsigned sweeps_without_change_ = 0;
  std::uint64_t next_poll_ = 0;  // When so many blocks have started, the waiting ones get turns again.
  std::unordered_map<std::uint64_t, Cluster> residents_;  // By their numbers.
  bool round_by_index_ = false;
  unsigned sweeps_this_turn_ = 0;
  bool changed_ = false;  // Memory, since the last sweep.
  bool changed_this_turn_ = false;

  // Once blocks start in index order.
  bool in_index_order_ = false;
  std::uint64_t next_index_ = 0;
  std::unordered_set<BlockId> started_ahead_;   // Of `next_index_`, while the seed chose the order.
  std::unordered_set<BlockId> resident_ahead_;  // Those of them that have not ended.
  std::optional<Standstill> before_index_order_;
};

}  // namespace warpsan::exec
