// The order within a launch tree: a launch from the host, and all that it and its descendants launch.
//
// Invariant: a node is complete only when its descendants are, so two nodes are ordered exactly if their
// ancestors just below the common one are.
#pragma once

#include <cstdint>
#include <map>

#include "check/order/clock.h"
#include "check/order/record.h"
#include "model/stream_order.h"

namespace warpsan {

// For each stream of a grid, the number of the latest node in it that comes before.
using StreamEnds = std::map<std::uint64_t, std::uint64_t>;

// A grid, or a copy or fill that a grid has queued.
struct LaunchNode {
  void set_parent(const LaunchNode& grid);

  Actor actor{};
  std::uint64_t number = 0;   // In the order of the launches.
  std::uint64_t started = 0;  // In the order of the starts.
  const LaunchNode* parent = nullptr;
  const LaunchNode* shortcut = nullptr;  // An ancestor by which any other is found in logarithmic time.
  std::uint64_t depth = 0;

  // Within the parent.
  BlockId block{};
  ThreadId thread{};
  std::uint64_t stream = 0;
  bool is_tail = false;
  StreamEnds after{};
  check::Clock past{};         // The parent's accesses that come before it.
  check::Record completion{};  // What a thread of the parent comes after, once it has waited for it.
};

// The children of the nearest common ancestor that lead to each of two nodes. One is null if its node is
// that ancestor.
struct Branches {
  const LaunchNode* first = nullptr;
  const LaunchNode* second = nullptr;
};
Branches branches_of(const LaunchNode& first, const LaunchNode& second);

// For children of one grid.
bool finishes_before(const LaunchNode& first, const LaunchNode& second);

}  // namespace warpsan
