// Work with dependencies, which can be submitted any number of times.
//
// Invariant: nodes are never removed, so an index names the same node in a graph and in every copy of it.
#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "streams/scheduler.h"

namespace warpsan {

struct GraphNode {
  // Queues what the node stands for after a position, and advances that.
  using Submit = std::function<void(Position&, const StreamName&)>;

  int type = 0;  // Only the API knows what it means.
  Submit submit{};
  std::vector<std::size_t> after{};
};

struct Graph {
  std::vector<GraphNode> nodes;
  std::vector<std::function<void(const Position&)>> preparations{};  // Done first at each launch.

  // Every node comes after those that it depends on. Nodes on or behind a cycle are left out.
  [[nodiscard]] std::vector<std::size_t> order() const;

  // Queues all nodes after `position`, ordered among themselves by their dependencies alone, and advances it
  // past them all.
  void submit(Position& position, const StreamName& name) const;
};

}  // namespace warpsan
