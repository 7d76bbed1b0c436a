// Work with dependencies, which can be submitted any number of times.
#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "streams/scheduler.h"

namespace warpsan {

struct Graph;

struct GraphNode {
  // Queues what the node stands for after a position, and advances that. It is given the node's bodies.
  using Submit = std::function<void(const std::vector<Graph>&, Position&, const StreamName&)>;

  Submit submit;
  std::vector<std::size_t> after;
  std::vector<Graph> bodies;
  bool is_enabled = true;  // A node that is not still orders others.

  // Only the API knows what these mean.
  int type = 0;
  void* origin = nullptr;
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
