// Graphs behind their handles.
//
// Invariant: a graph is only a description. Instantiating turns it, with the graphs inside its nodes, into
// one Graph that no later edit changes.
#pragma once

#include <iosfwd>
#include <map>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "runtime/context/handles.h"
#include "streams/graph.h"

namespace warpsan::runtime {

// What a node does.
struct NodeAction {
  explicit NodeAction(cudaGraphNodeType type, GraphNode::Submit submit = {})
      : parameters{type, {}, {}, 0}, submit(std::move(submit)) {}
  NodeAction(cudaGraphNodeType type, Work work);

  [[nodiscard]] cudaGraphNodeType type() const { return parameters.type; }
  // The graphs inside it.
  [[nodiscard]] std::span<const cudaGraph_t> bodies() const;

  cudaGraphNodeParams parameters;  // As the program can read them back.
  std::shared_ptr<void> storage;   // What those point to.
  GraphNode::Submit submit;
  bool is_cooperative = false;
};

struct NodeState {
  cudaGraph_t owner;
  NodeAction action;
  std::vector<cudaGraphNode_t> after;
  cudaGraphNode_t original = nullptr;  // Of a clone.
  std::map<cudaLaunchAttributeID, cudaLaunchAttributeValue> hints{};
};

struct GraphState {
  [[nodiscard]] bool has(cudaGraphNodeType type) const;
  [[nodiscard]] bool has_memory_nodes() const {
    return has(cudaGraphNodeTypeMemAlloc) || has(cudaGraphNodeTypeMemFree);
  }
  // Whether it has nodes that cannot be copied.
  [[nodiscard]] bool is_unique() const { return has_memory_nodes() || has(cudaGraphNodeTypeConditional); }

  cudaGraph_t parent = nullptr;  // The graph with the node that it is inside.
  std::vector<cudaGraphNode_t> nodes{};
  decltype(Graph::preparations) preparations{};
  std::weak_ptr<void> executable{};  // The latest.
};

Handles<cudaGraph_t, GraphState>& graphs();
Handles<cudaGraphNode_t, NodeState>& nodes();

cudaGraph_t create_graph(cudaGraph_t parent = nullptr);
void destroy_graph(cudaGraph_t graph);

std::span<const cudaGraphNode_t> node_list(const cudaGraphNode_t* list, std::size_t count,
                                           const cudaGraphEdgeData* edges = nullptr);
// Fails unless it belongs to `graph`.
NodeState& node_in(cudaGraph_t graph, cudaGraphNode_t node);

// Both take a clone of a child graph.
cudaGraphNode_t add_node(cudaGraph_t graph, std::span<const cudaGraphNode_t> after, NodeAction action);
void replace_action(cudaGraphNode_t node, NodeAction action);

cudaGraph_t clone_graph(cudaGraph_t source, cudaGraph_t parent);
void require_no_memory_nodes(cudaGraph_t graph);
void destroy_node(cudaGraphNode_t node);
// Its nodes and edges, in Graphviz's language.
void write_dot(std::ostream& out, cudaGraph_t graph);

}  // namespace warpsan::runtime
