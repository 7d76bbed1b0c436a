// Graphs behind their handles, and stream capture, for the calls that can add a node.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "runtime/api_launch.h"
#include "streams/graph.h"

namespace warpsan::api {

struct GraphState {
  Graph graph;
  std::vector<cudaGraphNode_t> handles{};  // One for each node.
  std::weak_ptr<GraphState> outermost{};   // For the body of a conditional node.
};

// What a kernel node was made from, for cudaGraphKernelNodeGetParams.
struct KernelCall {
  explicit KernelCall(const LaunchRequest& given);
  KernelCall(const KernelCall&) = delete;

  LaunchRequest request;  // Its arguments are ours.
  LaunchConfig config;
  std::vector<void*> arguments;  // They point into config.parameters.
};

// What a node's handle stands for.
struct NodeState {
  std::shared_ptr<GraphState> owner;
  std::size_t index = 0;
  std::shared_ptr<KernelCall> kernel{};

  [[nodiscard]] GraphNode& node() const { return owner->graph.nodes[index]; }
};

Handles<cudaGraph_t, GraphState>& graphs();
Handles<cudaGraphNode_t, NodeState>& nodes();

std::span<const cudaGraphNode_t> node_list(const cudaGraphNode_t* list, std::size_t count,
                                           const cudaGraphEdgeData* edges = nullptr);
// Of a node that must belong to `graph`.
std::size_t index_in(const GraphState& graph, cudaGraphNode_t node);
cudaGraphNode_t add_node(cudaGraph_t graph, std::span<const cudaGraphNode_t> after, GraphNode node);
cudaGraphNode_t add_kernel_node(cudaGraph_t graph, std::span<const cudaGraphNode_t> after,
                                const LaunchRequest& request);
void destroy_graph(cudaGraph_t graph);
const Graph& acyclic(const Graph& graph);

GraphNode node_for(Work work, cudaGraphNodeType type);
GraphNode event_record_node(const std::shared_ptr<Event>& event);
GraphNode event_wait_node(const std::shared_ptr<Event>& event);
// Sets parameters.dptr.
GraphNode allocation_node(cudaMemAllocNodeParams& parameters);
GraphNode free_node(void* pointer);
// Sets parameters.phGraph_out.
GraphNode conditional_node(cudaGraph_t owner, cudaConditionalNodeParams& parameters);

// Whether new work becomes a node. Fails if its capture is broken, or if it is the legacy stream and would
// wait for a stream that is capturing.
bool is_capturing(const StreamState& stream);
void capture_node(StreamState& stream, GraphNode node);
void capture_kernel(StreamState& stream, const LaunchRequest& request);
// cudaStreamWaitEvent, where the stream or the event is in a capture.
void capture_wait(const std::shared_ptr<StreamState>& waiter, const Event& event);

// For calls that cannot be captured. One that fails breaks the capture, as in CUDA.
void require_not_capturing(const StreamState& stream);
void require_no_capture_on_device();
// For calls, such as cudaMalloc, that only cudaStreamCaptureModeRelaxed allows.
void require_no_strict_capture();

}  // namespace warpsan::api
