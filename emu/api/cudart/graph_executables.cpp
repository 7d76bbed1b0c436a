// Instantiating graphs, and updating and launching the result.
#include <algorithm>
#include <unordered_map>
#include <utility>

#include "api/cudart/graph.h"

namespace warpsan::api {
namespace {

struct Executable {
  Graph graph;
  unsigned long long flags;
  std::vector<void*> allocations;
  StreamClock last_launch{};  // Launches of one executable never overlap.
};

Handles<cudaGraphExec_t, Executable>& executables() {
  static auto* const table =
      new Handles<cudaGraphExec_t, Executable>("executable graph", cudaErrorInvalidValue);
  return *table;
}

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
  result = executables().add(executable);
  how.result_out = cudaGraphInstantiateSuccess;
}

void instantiate(cudaGraphExec_t* handle, cudaGraph_t graph, unsigned long long flags) {
  require((flags & cudaGraphInstantiateFlagUpload) == 0, "an upload needs cudaGraphInstantiateWithParams");
  cudaGraphInstantiateParams how{};
  how.flags = flags;
  instantiate(handle, graph, how);
}

GraphNode* find_instance(Graph& graph, cudaGraphNode_t origin) {
  for (GraphNode& node : graph.nodes) {
    if (node.origin == origin) return &node;
    for (Graph& body : node.bodies)
      if (GraphNode* found = find_instance(body, origin)) return found;
  }
  return nullptr;
}

GraphNode& instance_of(cudaGraphExec_t executable, cudaGraphNode_t origin) {
  GraphNode* node = find_instance(executables()[executable]->graph, origin);
  require(node != nullptr, "the executable graph was not instantiated with this node");
  return *node;
}

bool& switch_of(cudaGraphExec_t executable, cudaGraphNode_t origin) {
  GraphNode& node = instance_of(executable, origin);
  require(node.type <= cudaGraphNodeTypeMemset, "only kernels, copies and fills can be disabled");
  return node.is_enabled;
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

}  // namespace warpsan::api

using namespace warpsan;
using namespace warpsan::api;

cudaError_t cudaGraphInstantiate(cudaGraphExec_t* executable, cudaGraph_t graph, unsigned long long flags) {
  return device_call([&] { instantiate(executable, graph, flags); });
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* executable, cudaGraph_t graph,
                                          unsigned long long flags) {
  return device_call([&] { instantiate(executable, graph, flags); });
}

cudaError_t cudaGraphInstantiateWithParams(cudaGraphExec_t* executable, cudaGraph_t graph,
                                           cudaGraphInstantiateParams* parameters) {
  return device_call(
      [&] { instantiate(executable, graph, deref(parameters, "the pointer to the parameters")); });
}

cudaError_t cudaGraphExecGetFlags(cudaGraphExec_t executable, unsigned long long* flags) {
  return call([&] { deref(flags) = executables()[executable]->flags; });
}

cudaError_t cudaGraphNodeSetEnabled(cudaGraphExec_t executable, cudaGraphNode_t node, unsigned is_enabled) {
  return call([&] { switch_of(executable, node) = is_enabled != 0; });
}

cudaError_t cudaGraphNodeGetEnabled(cudaGraphExec_t executable, cudaGraphNode_t node, unsigned* is_enabled) {
  return call([&] { deref(is_enabled) = switch_of(executable, node) ? 1 : 0; });
}

cudaError_t cudaGraphExecUpdate(cudaGraphExec_t handle, cudaGraph_t graph,
                                cudaGraphExecUpdateResultInfo* outcome) {
  return call([&] {
    Executable& executable = *executables()[handle];
    update(executable.graph, graph, deref(outcome));
    executable.allocations = allocations_of(graph);
  });
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t executable) {
  return call([&] { executables().remove(executable); });
}

// There is nothing to upload, but the graph's next launch follows the call's place in the stream.
cudaError_t cudaGraphUpload(cudaGraphExec_t executable, cudaStream_t stream) {
  return device_call(
      [&] { executables()[executable]->last_launch.join(stream_of(stream)->queue.end().clock); });
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t executable_handle, cudaStream_t stream_handle) {
  return device_call([&] {
    static std::uint64_t launches = 0;
    const auto held = executables()[executable_handle];  // A conditional node waits.
    Executable& executable = *held;
    const auto stream = stream_of(stream_handle);
    require_not_capturing(*stream);
    require((executable.flags & cudaGraphInstantiateFlagAutoFreeOnLaunch) != 0 ||
                std::ranges::none_of(executable.allocations, awaits_free),
            "memory that the graph's last launch allocated has not been freed");
    Position position = stream->queue.end();
    position.clock.join(executable.last_launch);
    executable.graph.submit(position,
                            {StreamName::Type::graph, ++launches, stream->queue.name().device, call_site()});
    stream->queue.follow(position);
    executable.last_launch = position.clock;
    state().scheduler.limit_backlog();
  });
}
