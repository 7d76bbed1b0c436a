// The blocks that a GPU runs together, as one thing to be scheduled. Without clusters, that is one block.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "exec/block.h"

namespace warpsan::exec {

class Cluster {
 public:
  // The block of rank `first % blocks.size()` runs first. If it `keeps_turn`, it goes on for as long as its
  // blocks get on by themselves, which keeps few blocks resident where they mostly wait for their own
  // threads.
  Cluster(std::uint64_t id, std::uint64_t position, std::vector<Block*> blocks, unsigned first,
          bool keeps_turn)
      : id_(id), position_(position), blocks_(std::move(blocks)), next_(first), keeps_turn_(keeps_turn) {}

  // These are as in Block.
  Block::Outcome run();
  [[nodiscard]] bool worked() const { return worked_; }
  [[nodiscard]] bool changed_memory() const { return changed_memory_; }

  [[nodiscard]] std::uint64_t id() const { return id_; }
  [[nodiscard]] std::uint64_t position() const { return position_; }  // In the order of the starts.
  // Those that have finished stay until all have, since the others may still reach their shared memory.
  [[nodiscard]] std::span<Block* const> blocks() const { return blocks_; }

 private:
  std::uint64_t id_;
  std::uint64_t position_;
  std::vector<Block*> blocks_;
  unsigned next_;
  bool keeps_turn_;
  std::uint32_t finished_ = 0;  // A bit for each rank.
  bool worked_ = false;
  bool changed_memory_ = false;
};

}  // namespace warpsan::exec
