// The structure of graphs: their nodes and edges.
#include <algorithm>
#include <fstream>

#include "runtime/context/graphs/graph.h"

using namespace warpsan;
using namespace warpsan::runtime;

namespace {

using NodeList = std::vector<cudaGraphNode_t>;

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

bool contains(const NodeList& list, cudaGraphNode_t node) { return std::ranges::count(list, node) > 0; }

}  // namespace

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
  return call([&] { destroy_node(node); });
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
