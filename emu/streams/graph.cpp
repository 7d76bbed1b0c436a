#include "streams/graph.h"

namespace warpsan {

std::vector<std::size_t> Graph::order() const {
  std::vector<std::vector<std::size_t>> followers(nodes.size());
  std::vector<std::size_t> unmet(nodes.size());
  std::vector<std::size_t> order;
  for (std::size_t node = 0; node < nodes.size(); ++node) {
    for (const std::size_t before : nodes[node].after) followers[before].push_back(node);
    unmet[node] = nodes[node].after.size();
    if (unmet[node] == 0) order.push_back(node);
  }
  for (std::size_t next = 0; next < order.size(); ++next) {
    for (const std::size_t follower : followers[order[next]]) {
      if (--unmet[follower] == 0) order.push_back(follower);
    }
  }
  return order;
}

void Graph::submit(Position& position, const StreamName& name) const {
  for (const auto& prepare : preparations) prepare(position);
  position.last_launch.reset();
  std::vector<Position> ends(nodes.size(), position);
  for (const std::size_t node : order()) {
    Position& end = ends[node];
    for (const std::size_t before : nodes[node].after) {
      end.clock.join(ends[before].clock);
      end.timeline = ends[before].timeline;
      if (nodes[node].after.size() == 1) end.last_launch = ends[before].last_launch;
    }
    if (nodes[node].submit && nodes[node].is_enabled) nodes[node].submit(nodes[node].bodies, end, name);
    position.clock.join(end.clock);
    position.timeline = end.timeline;
  }
}

}  // namespace warpsan
