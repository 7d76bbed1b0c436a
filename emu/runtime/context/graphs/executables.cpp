#include "runtime/context/graphs/executables.h"

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "runtime/context/context.h"
#include "runtime/context/graphs/capture.h"
#include "runtime/context/graphs/nodes.h"

namespace warpsan::runtime {
namespace {

Graph compile(cudaGraph_t handle) {
  const GraphState& source = *graphs()[handle];
  std::unordered_map<cudaGraphNode_t, std::size_t> indices;
  for (const cudaGraphNode_t node : source.nodes) indices.emplace(node, indices.size());

  Graph graph{{}, source.preparations};
  for (const cudaGraphNode_t origin : source.nodes) {
    const NodeState& node = *nodes()[origin];
    GraphNode made{.submit = node.action.submit,
                   .after = {},
                   .bodies = {},
                   .type = node.action.type(),
                   .origin = origin};
    for (const cudaGraphNode_t before : node.after) made.after.push_back(indices[before]);
    for (const cudaGraph_t body : node.action.bodies()) made.bodies.push_back(compile(body));
    graph.nodes.push_back(std::move(made));
  }
  require(graph.order().size() == graph.nodes.size(), "the graph has a cycle");
  return graph;
}

std::vector<void*> allocations_of(cudaGraph_t graph) {
  std::vector<void*> pointers;
  for (const cudaGraphNode_t node : graphs()[graph]->nodes) {
    const NodeAction& action = nodes()[node]->action;
    if (action.type() == cudaGraphNodeTypeMemAlloc) pointers.push_back(action.parameters.alloc.dptr);
  }
  return pointers;
}

GraphNode* find_instance(Graph& graph, cudaGraphNode_t origin) {
  for (GraphNode& node : graph.nodes) {
    if (node.origin == origin) return &node;
    for (Graph& body : node.bodies)
      if (GraphNode* found = find_instance(body, origin)) return found;
  }
  return nullptr;
}

// Gives the nodes of `update` the identities and switches of their counterparts.
cudaGraphExecUpdateResultInfo inherit(Graph& update, const Graph& old) {
  if (old.nodes.size() != update.nodes.size())
    return {cudaGraphExecUpdateErrorTopologyChanged, nullptr, nullptr};
  for (std::size_t i = 0; i < old.nodes.size(); ++i) {
    GraphNode& node = update.nodes[i];
    const GraphNode& counterpart = old.nodes[i];
    const auto handle = static_cast<cudaGraphNode_t>(std::exchange(node.origin, counterpart.origin));
    node.is_enabled = counterpart.is_enabled;
    if (node.after != counterpart.after) return {cudaGraphExecUpdateErrorTopologyChanged, handle, nullptr};
    if (node.type != counterpart.type) return {cudaGraphExecUpdateErrorNodeTypeChanged, handle, nullptr};
    if (node.bodies.size() != counterpart.bodies.size())
      return {cudaGraphExecUpdateErrorParametersChanged, handle, nullptr};
    for (std::size_t body = 0; body < node.bodies.size(); ++body) {
      const auto outcome = inherit(node.bodies[body], counterpart.bodies[body]);
      if (outcome.result != cudaGraphExecUpdateSuccess) return outcome;
    }
  }
  return {};
}

void update(Graph& graph, cudaGraph_t source, cudaGraphExecUpdateResultInfo& outcome) {
  Graph updated = compile(source);
  outcome = inherit(updated, graph);
  // Programs try an update and instantiate afresh if it fails, so this is no finding.
  if (outcome.result != cudaGraphExecUpdateSuccess) throw ApiError{cudaErrorGraphExecUpdateFailure, {}};
  graph = std::move(updated);
}

}  // namespace

void replace_action(cudaGraphExec_t executable, cudaGraphNode_t origin, const NodeAction& action) {
  GraphNode& node = instance_of(executable, origin);
  cudaGraphExecUpdateResultInfo outcome{};
  if (action.type() == cudaGraphNodeTypeGraph)
    update(node.bodies.front(), action.parameters.graph.graph, outcome);
  node.submit = action.submit;
}

void instantiate(cudaGraphExec_t* handle, cudaGraph_t graph, cudaGraphInstantiateParams& how) {
  how.errNode_out = nullptr;
  how.result_out = cudaGraphInstantiateError;
  cudaGraphExec_t& result = deref(handle);
  if ((how.flags & cudaGraphInstantiateFlagDeviceLaunch) != 0) unsupported("graphs launched from the device");
  const unsigned long long flags = how.flags & ~std::uint64_t{cudaGraphInstantiateFlagUpload};
  require_flags(flags, cudaGraphInstantiateFlagAutoFreeOnLaunch | cudaGraphInstantiateFlagUseNodePriority);
  const StreamClock upload =
      flags != how.flags ? stream_of(how.uploadStream)->queue.end().clock : StreamClock();
  GraphState& source = *graphs()[graph];
  require(source.executable.expired() || !source.is_unique(), cudaErrorNotSupported,
          "a graph with memory nodes or conditional nodes can have only one executable at a time");

  how.result_out = cudaGraphInstantiateInvalidStructure;
  const auto executable =
      std::make_shared<Executable>(Executable{compile(graph), flags, allocations_of(graph), upload});
  source.executable = executable;
  result = context().executables.add(executable);
  how.result_out = cudaGraphInstantiateSuccess;
}

GraphNode& instance_of(cudaGraphExec_t executable, cudaGraphNode_t origin) {
  GraphNode* node = find_instance(context().executables[executable]->graph, origin);
  require(node != nullptr, "the executable graph was not instantiated with this node");
  return *node;
}

void update_executable(cudaGraphExec_t handle, cudaGraph_t graph, cudaGraphExecUpdateResultInfo* outcome) {
  Executable& executable = *context().executables[handle];
  update(executable.graph, graph, deref(outcome));
  executable.allocations = allocations_of(graph);
}

void launch_graph(cudaGraphExec_t executable_handle, cudaStream_t stream_handle) {
  const auto held = context().executables[executable_handle];  // A conditional node waits.
  Executable& executable = *held;
  const auto stream = stream_of(stream_handle);
  require_not_capturing(*stream);
  require((executable.flags & cudaGraphInstantiateFlagAutoFreeOnLaunch) != 0 ||
              std::ranges::none_of(executable.allocations, awaits_free),
          "memory that the graph's last launch allocated has not been freed");
  Position position = stream->queue.end();
  position.clock.join(executable.last_launch);
  executable.graph.submit(position, {StreamName::Type::graph, ++context().graph_launch_count,
                                     stream->queue.name().device, call_site()});
  stream->queue.follow(position);
  executable.last_launch = position.clock;
  context().scheduler.limit_backlog();
}

}  // namespace warpsan::runtime
