#include "runtime/context/graphs/graph.h"

#include <algorithm>
#include <iomanip>
#include <span>
#include <utility>

#include "runtime/context/context.h"

namespace warpsan::runtime {
namespace {

NodeAction with_own_child(NodeAction action, cudaGraph_t owner) {
  if (action.type() == cudaGraphNodeTypeGraph)
    action.parameters.graph.graph = clone_graph(action.parameters.graph.graph, owner);
  return action;
}

void destroy_bodies(const NodeAction& action) { std::ranges::for_each(action.bodies(), destroy_graph); }

const char* label_of(const NodeAction& action) {
  static constexpr std::array names{
      "library routine", "memcpy", "memset", "host",       "graph", "empty", "event wait",
      "event record",    "",       "",       "allocation", "free",  "",      "conditional"};
  const bool is_kernel = action.type() == cudaGraphNodeTypeKernel && action.parameters.kernel.func != nullptr;
  if (!is_kernel) return names[action.type()];
  const abi::Kernel* kernel = modules().find_kernel(action.parameters.kernel.func);
  return kernel != nullptr ? kernel->name : "unloaded kernel";
}

}  // namespace

bool GraphState::has(cudaGraphNodeType type) const {
  return std::ranges::any_of(
      nodes, [&](cudaGraphNode_t node) { return runtime::nodes()[node]->action.type() == type; });
}

cudaGraph_t create_graph(cudaGraph_t parent) {
  return graphs().add(std::make_shared<GraphState>(GraphState{parent}));
}

void destroy_graph(cudaGraph_t handle) {
  const auto graph = graphs().remove(handle);
  for (const cudaGraphNode_t node : graph->nodes) destroy_bodies(nodes().remove(node)->action);
}

std::span<const cudaGraphNode_t> node_list(const cudaGraphNode_t* list, std::size_t count,
                                           const cudaGraphEdgeData* edges) {
  require(list || count == 0, "the list of nodes is null");
  for (const cudaGraphEdgeData& edge : std::span(edges, edges ? count : 0)) {
    if (edge.from_port != 0 || edge.type != 0)
      unsupported("an edge that does not wait for its node to finish");
  }
  return {list, count};
}

NodeState& node_in(cudaGraph_t graph, cudaGraphNode_t handle) {
  NodeState& node = *nodes()[handle];
  require(node.owner == graph, "a node belongs to another graph");
  return node;
}

cudaGraphNode_t add_node(cudaGraph_t graph, std::span<const cudaGraphNode_t> after, NodeAction action) {
  GraphState& owner = *graphs()[graph];
  for (const cudaGraphNode_t before : after) node_in(graph, before);
  require(std::set(after.begin(), after.end()).size() == after.size(), "a dependency is listed twice");
  const auto node = std::make_shared<NodeState>(
      NodeState{graph, with_own_child(std::move(action), graph), {after.begin(), after.end()}});
  return owner.nodes.emplace_back(nodes().add(node));
}

void replace_action(cudaGraphNode_t handle, NodeAction action) {
  NodeState& node = *nodes()[handle];
  destroy_bodies(std::exchange(node.action, with_own_child(std::move(action), node.owner)));
}

cudaGraph_t clone_graph(cudaGraph_t source, cudaGraph_t parent) {
  const std::vector<cudaGraphNode_t> originals = graphs()[source]->nodes;
  require(!graphs()[source]->is_unique(), cudaErrorNotSupported,
          "a graph with memory nodes or conditional nodes cannot be cloned, or be a child");
  const cudaGraph_t clone = create_graph(parent);
  std::map<cudaGraphNode_t, cudaGraphNode_t> twins;
  for (const cudaGraphNode_t node : originals) twins[node] = add_node(clone, {}, nodes()[node]->action);
  for (const auto& [original, twin] : twins) {
    NodeState& node = *nodes()[twin];
    node.original = original;
    node.hints = nodes()[original]->hints;
    for (const cudaGraphNode_t before : nodes()[original]->after) node.after.push_back(twins[before]);
  }
  return clone;
}

void require_no_memory_nodes(cudaGraph_t graph) {
  require(!graphs()[graph]->has_memory_nodes(), cudaErrorNotSupported,
          "nothing can be removed from a graph with memory nodes");
}

void destroy_node(cudaGraphNode_t node) {
  require_no_memory_nodes(nodes()[node]->owner);
  std::vector<cudaGraphNode_t>& others = graphs()[nodes()[node]->owner]->nodes;
  std::erase(others, node);
  for (const cudaGraphNode_t other : others) std::erase(nodes()[other]->after, node);
  destroy_bodies(nodes().remove(node)->action);
}

void write_dot(std::ostream& out, cudaGraph_t graph) {
  for (const cudaGraphNode_t handle : graphs()[graph]->nodes) {
    const NodeState& node = *nodes()[handle];
    out << "n" << handle << " [label=" << std::quoted(label_of(node.action)) << "];\n";
    for (const cudaGraphNode_t before : node.after) out << "n" << before << " -> n" << handle << ";\n";
    for (const cudaGraph_t body : node.action.bodies()) {
      out << "subgraph cluster_" << body << " {\n";
      write_dot(out, body);
      out << "}\n";
    }
  }
}

Handles<cudaGraph_t, GraphState>& graphs() { return context().graphs; }

Handles<cudaGraphNode_t, NodeState>& nodes() { return context().graph_nodes; }

}  // namespace warpsan::runtime
