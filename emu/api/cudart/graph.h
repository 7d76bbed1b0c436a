// Graphs behind their handles, and stream capture, for the calls that can add a node.
//
// Invariant: a graph is only a description. Instantiating turns it, with the graphs inside its nodes, into
// one Graph that no later edit changes.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "api/cudart/launch.h"
#include "api/cudart/transfer.h"
#include "streams/graph.h"

namespace warpsan::api {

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
// Changes only what the executable made of that node.
void replace_action(cudaGraphExec_t executable, cudaGraphNode_t node, const NodeAction& action);

NodeAction kernel_action(const LaunchRequest& request);
NodeAction copy_action(const Copy& copy);
NodeAction fill_action(const Fill& fill);
NodeAction host_action(const cudaHostNodeParams& parameters);
NodeAction record_action(cudaEvent_t event);
NodeAction wait_action(cudaEvent_t event);
// Sets parameters.dptr.
NodeAction allocation_action(cudaMemAllocNodeParams& parameters);
NodeAction free_action(void* pointer);
// Sets parameters.phGraph_out.
NodeAction conditional_action(cudaGraph_t owner, cudaConditionalNodeParams& parameters);

// Whether a launch has allocated this memory of a graph, and no free has been queued since.
bool awaits_free(const void* pointer);

// Whether new work becomes a node. Fails if its capture is broken, or if it is the legacy stream and would
// wait for a stream that is capturing.
bool is_capturing(const StreamState& stream);
void capture_node(StreamState& stream, NodeAction action);
// cudaStreamWaitEvent, where the stream or the event is in a capture.
void capture_wait(const std::shared_ptr<StreamState>& waiter, const Event& event);

// For calls that cannot be captured. One that fails breaks the capture, as in CUDA.
void require_not_capturing(const StreamState& stream);
void require_not_captured(const Event& event);
void require_no_capture_on_device();
// For calls, such as cudaMalloc, that only cudaStreamCaptureModeRelaxed allows.
void require_no_strict_capture();

}  // namespace warpsan::api
