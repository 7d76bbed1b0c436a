#include "exec/grid/cluster.h"

#include <bit>
#include <utility>

namespace warpsan::exec {

Block::Outcome Cluster::run() {
  using Outcome = Block::Outcome;
  constexpr unsigned rounds_per_turn = 1024;
  worked_ = changed_memory_ = false;
  for (unsigned round = 1;; ++round) {
    bool changed = false, polls = false;
    for (std::size_t turns = 0; turns < blocks_.size(); ++turns) {
      const unsigned rank = next_++ % blocks_.size();
      if ((finished_ >> rank & 1) != 0) continue;
      const Outcome outcome = blocks_[rank]->run();
      worked_ |= blocks_[rank]->worked();
      changed |= blocks_[rank]->changed_memory() || outcome == Outcome::finished;
      changed_memory_ |= changed;
      if (outcome == Outcome::failed || outcome == Outcome::preempted) return outcome;
      if (outcome == Outcome::finished) finished_ |= 1U << rank;
      polls |= outcome == Outcome::polling;
    }
    if (std::cmp_equal(std::popcount(finished_), blocks_.size())) return Outcome::finished;
    if (!keeps_turn_ || !changed || round == rounds_per_turn)
      return polls ? Outcome::polling : Outcome::stalled;
  }
}

}  // namespace warpsan::exec
