// The structure of graphs: their nodes and edges.
#include "api/cudart/graph.h"

#include <algorithm>
#include <fstream>
#include <iomanip>
#include <utility>

#include "runtime/context/modules.h"

namespace warpsan::api {
namespace {

using NodeList = std::vector<cudaGraphNode_t>;

bool contains(const NodeList& list, cudaGraphNode_t node) { return std::ranges::count(list, node) > 0; }

void list_nodes(const NodeList& all, cudaGraphNode_t* list, std::size_t* count,
                cudaGraphEdgeData* edges = nullptr) {
  const std::size_t room = list ? deref(count) : SIZE_MAX;
  deref(count) = std::min(room, all.size());
  for (std::size_t i = 0; list && i < room; ++i) list[i] = i < all.size() ? all[i] : nullptr;
  if (edges && list) std::fill_n(edges, *count, cudaGraphEdgeData{});
}

template <class Predicate>
NodeList nodes_where(cudaGraph_t graph, Predicate holds) {
  NodeList list = graphs()[graph]->nodes;
  std::erase_if(list, [&](cudaGraphNode_t node) { return !holds(*nodes()[node]); });
  return list;
}

cudaGraph_t clone_graph(cudaGraph_t source, cudaGraph_t parent) {
  const NodeList originals = graphs()[source]->nodes;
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

NodeAction with_own_child(NodeAction action, cudaGraph_t owner) {
  if (action.type() == cudaGraphNodeTypeGraph)
    action.parameters.graph.graph = clone_graph(action.parameters.graph.graph, owner);
  return action;
}

void destroy_bodies(const NodeAction& action) { std::ranges::for_each(action.bodies(), destroy_graph); }

void require_no_memory_nodes(cudaGraph_t graph) {
  require(!graphs()[graph]->has_memory_nodes(), cudaErrorNotSupported,
          "nothing can be removed from a graph with memory nodes");
}

const char* label_of(const NodeAction& action) {
  static constexpr std::array names{
      "library routine", "memcpy", "memset", "host",       "graph", "empty", "event wait",
      "event record",    "",       "",       "allocation", "free",  "",      "conditional"};
  const bool is_kernel = action.type() == cudaGraphNodeTypeKernel && action.parameters.kernel.func != nullptr;
  return is_kernel ? find_kernel(action.parameters.kernel.func)->name : names[action.type()];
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

}  // namespace

bool GraphState::has(cudaGraphNodeType type) const {
  return std::ranges::any_of(nodes,
                             [&](cudaGraphNode_t node) { return api::nodes()[node]->action.type() == type; });
}

Handles<cudaGraph_t, GraphState>& graphs() {
  static auto* const table = new Handles<cudaGraph_t, GraphState>("graph", cudaErrorInvalidValue);
  return *table;
}

Handles<cudaGraphNode_t, NodeState>& nodes() {
  static auto* const table = new Handles<cudaGraphNode_t, NodeState>("node", cudaErrorInvalidValue);
  return *table;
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

}  // namespace warpsan::api

using namespace warpsan;
using namespace warpsan::api;

cudaError_t cudaGraphCreate(cudaGraph_t* graph, unsigned flags) {
  return call([&] {
    cudaGraph_t& result = deref(graph);
    require_flags(flags, 0);
    result = create_graph();
  });
}

cudaError_t cudaGraphClone(cudaGraph_t* clone, cudaGraph_t graph) {
  return call([&] {
    cudaGraph_t& result = deref(clone);
    result = clone_graph(graph, nullptr);
  });
}

cudaError_t cudaGraphNodeFindInClone(cudaGraphNode_t* twin, cudaGraphNode_t original, cudaGraph_t clone) {
  return call([&] {
    nodes()[original];
    const NodeList found =
        nodes_where(clone, [&](const NodeState& node) { return node.original == original; });
    require(!found.empty(), "the graph has no clone of this node");
    deref(twin) = found.front();
  });
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
  return call([&] {
    require(graphs()[graph]->parent == nullptr, "the graph belongs to a node of another");
    destroy_graph(graph);
  });
}

cudaError_t cudaGraphDestroyNode(cudaGraphNode_t node) {
  return call([&] {
    require_no_memory_nodes(nodes()[node]->owner);
    NodeList& others = graphs()[nodes()[node]->owner]->nodes;
    std::erase(others, node);
    for (const cudaGraphNode_t other : others) std::erase(nodes()[other]->after, node);
    destroy_bodies(nodes().remove(node)->action);
  });
}

cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t* from,
                                     const cudaGraphNode_t* to, const cudaGraphEdgeData* edges,
                                     size_t count) {
  return call([&] {
    graphs()[graph];
    node_list(from, count, edges);
    node_list(to, count);
    for (std::size_t i = 0; i < count; ++i) {
      node_in(graph, from[i]);
      NodeList& after = node_in(graph, to[i]).after;
      require(from[i] != to[i] && !contains(after, from[i]),
              "dependency {} exists already, or joins a node to itself", i);
      after.push_back(from[i]);
    }
  });
}

cudaError_t cudaGraphRemoveDependencies(cudaGraph_t graph, const cudaGraphNode_t* from,
                                        const cudaGraphNode_t* to, const cudaGraphEdgeData* edges,
                                        size_t count) {
  return call([&] {
    require_no_memory_nodes(graph);
    node_list(from, count, edges);
    node_list(to, count);
    for (std::size_t i = 0; i < count; ++i)
      require(contains(node_in(graph, to[i]).after, from[i]), "dependency {} does not exist", i);
    for (std::size_t i = 0; i < count; ++i) std::erase(nodes()[to[i]]->after, from[i]);
  });
}

cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t* list, size_t* count) {
  return call([&] { list_nodes(graphs()[graph]->nodes, list, count); });
}

cudaError_t cudaGraphGetRootNodes(cudaGraph_t graph, cudaGraphNode_t* list, size_t* count) {
  return call([&] {
    list_nodes(nodes_where(graph, [](const NodeState& node) { return node.after.empty(); }), list, count);
  });
}

cudaError_t cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t* from, cudaGraphNode_t* to,
                              cudaGraphEdgeData* edges, size_t* count) {
  return call([&] {
    require((from == nullptr) == (to == nullptr), "only one of the two lists is null");
    NodeList sources, targets;
    for (const cudaGraphNode_t node : graphs()[graph]->nodes) {
      std::ranges::copy(nodes()[node]->after, std::back_inserter(sources));
      targets.resize(sources.size(), node);
    }
    std::size_t room = deref(count);
    list_nodes(sources, from, &room);
    list_nodes(targets, to, count, edges);
  });
}

cudaError_t cudaGraphNodeGetDependencies(cudaGraphNode_t node, cudaGraphNode_t* list,
                                         cudaGraphEdgeData* edges, size_t* count) {
  return call([&] { list_nodes(nodes()[node]->after, list, count, edges); });
}

cudaError_t cudaGraphNodeGetDependentNodes(cudaGraphNode_t node, cudaGraphNode_t* list,
                                           cudaGraphEdgeData* edges, size_t* count) {
  return call([&] {
    const auto follows = [&](const NodeState& other) { return contains(other.after, node); };
    list_nodes(nodes_where(nodes()[node]->owner, follows), list, count, edges);
  });
}

// The flags ask for details that the drawing leaves out.
cudaError_t cudaGraphDebugDotPrint(cudaGraph_t graph, const char* path, unsigned /*flags*/) {
  return call([&] {
    graphs()[graph];
    std::ofstream out(&deref(path, "the path"));
    out << "digraph {\n";
    write_dot(out, graph);
    out << "}\n";
    require(out.flush().good(), cudaErrorOperatingSystem, "{} cannot be written", path);
  });
}
