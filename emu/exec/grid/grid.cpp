#include "exec/grid/grid.h"

#include <algorithm>

#include "exec/grid/interleaved_grid.h"
#include "exec/grid/parallel_grid.h"

namespace warpsan::exec {

std::unique_ptr<Grid> Grid::create(const LaunchConfig& launch, const Schedule& schedule,
                                   BlockSource& source) {
  if (!schedule.loose_order &&
      ((launch.kernel->traits & abi::trait::communicates) != 0 || uses_clusters(launch)))
    return std::make_unique<InterleavedGrid>(launch, schedule, source);
  return std::make_unique<ParallelGrid>(launch, schedule, source);
}

void add_places(Block& block, Standstill& standstill) {
  constexpr std::size_t most_places = 8;
  ++standstill.waiting_blocks;
  const std::size_t known_places = standstill.threads.size();
  for (const abi::Thread& thread : block.threads()) {
    const ThreadStatus status = block.status(id_of(thread));
    if (status.activity == Activity::exited || status.activity == Activity::unstarted) continue;
    const auto same_place = [&](const ThreadStatus& other) {
      return other.activity == status.activity &&
             (other.site == status.site || status.activity == Activity::running);
    };
    if (standstill.threads.size() < most_places && std::ranges::none_of(standstill.threads, same_place))
      standstill.threads.push_back(status);
  }
  if (standstill.threads.size() == known_places) return;
  std::vector<ThreadStatus>& all = standstill.blocks.emplace_back();
  for (const abi::Thread& thread : block.threads()) all.push_back(block.status(id_of(thread)));
}

}  // namespace warpsan::exec
