// Finds conflicts that nothing orders between a kernel, its child launches and theirs (dynamic parallelism).
//
// Invariant: an access is forgotten only for a later one that it precedes and that races with everything
// that it would. Each new access is compared with all that are remembered, so a race is found whichever side
// ran first. Races within one grid are the race detector's.
//
// No locks: one grid runs at a time, and one that launches others runs on one worker.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <tuple>
#include <unordered_map>
#include <vector>

#include "check/order/happens_before.h"
#include "check/streams/launch_tree.h"
#include "memory/arena.h"
#include "model/finding.h"

namespace warpsan {

class ChildLaunchRaceChecker {
 public:
  ChildLaunchRaceChecker(const Arena& arena, FindingSink& sink) : arena_(arena), sink_(sink) {}

  // For a grid that can launch, where it matters which thread made the access, and when.
  void accessed(const LaunchNode& grid, const check::HappensBefore& order, ThreadId thread,
                const Touch& touch);
  // For any other node.
  void touched(const LaunchNode& node, const std::vector<Touch>& touches);
  // The addresses may be given to another allocation.
  void freed(const Allocation& allocation);

 private:
  // Who made an access, and when.
  struct Visit {
    const LaunchNode* node;
    BlockId block{};
    std::uint32_t tick = 0;
    ThreadId thread{};
  };
  // All who have accessed one run of bytes from one site. It lies within one 256-byte chunk of memory.
  struct Trail {
    Touch touch;
    const LaunchNode* only_node;  // Null once there are several.
    std::vector<Visit> visits{};
  };
  // An access that is being checked. `order` is null unless its grid can launch.
  struct Access {
    Visit visit;
    const check::HappensBefore* order;
    Touch touch;
  };
  // A strong read whose value is used: the reader, the bytes, and whether it is spun on or acquires.
  using Observation = std::tuple<const LaunchNode*, std::uintptr_t, std::size_t, bool>;

  void note_observation(const LaunchNode& reader, const Touch& touch);
  void check(Access access);
  void check_within_chunk(const Access& access);
  void compare(Trail& trail, const Access& access);
  void remember(Trail& trail, const Access& access);
  bool precedes(const Visit& earlier, const LaunchNode& later, const Access* access = nullptr);
  bool is_handed_over(const LaunchNode& earlier, const Access& access);

  const Arena& arena_;
  FindingSink& sink_;
  std::unordered_map<std::uintptr_t, std::vector<Trail>> chunks_;
  std::map<Observation, std::uint64_t> observations_;  // With `latest_start_` at the time.
  std::uint64_t latest_start_ = 0;
  std::set<std::tuple<const LaunchNode*, const LaunchNode*, bool>> handovers_;
  std::set<std::pair<const abi::SourceLocation*, const abi::SourceLocation*>> reported_;
  std::pair<const LaunchNode*, const LaunchNode*> last_pair_{};
  Branches last_branches_;
};

}  // namespace warpsan
