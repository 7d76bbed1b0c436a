// Building, instantiating and launching graphs.
#include "runtime/api_graph.h"

#include <algorithm>
#include <utility>

#include "runtime/api_transfer.h"

namespace warpsan::api {
namespace {

struct Executable {
  Graph graph;
  std::vector<cudaGraphNode_t> origins;  // The nodes that it was instantiated from.
  StreamClock last_launch{};             // Launches of one executable never overlap.
};

Handles<cudaGraphExec_t, Executable>& executables() {
  static auto* const table =
      new Handles<cudaGraphExec_t, Executable>("executable graph", cudaErrorInvalidValue);
  return *table;
}

template <class Parameters>
Parameters& given(Parameters* parameters) {
  return deref(parameters, "the pointer to the parameters");
}

LaunchRequest request_of(const cudaKernelNodeParams& p) {
  if (p.extra) unsupported("arguments passed through `extra`");
  return {p.func, p.gridDim, p.blockDim, p.kernelParams, p.sharedMemBytes};
}

GraphNode kernel_node(LaunchConfig config) {
  return node_for(launch_work(std::move(config)), cudaGraphNodeTypeKernel);
}

GraphNode copy_node(const Copy& copy) { return node_for(work_for(copy), cudaGraphNodeTypeMemcpy); }

GraphNode fill_node(const cudaMemsetParams& p) {
  require(p.elementSize == 1 || p.elementSize == 2 || p.elementSize == 4, "elementSize is {}, not 1, 2 or 4",
          p.elementSize);
  const Fill fill{{p.dst, p.pitch}, {p.width * p.elementSize, p.height, 1}, p.value, p.elementSize};
  return node_for(work_for(fill), cudaGraphNodeTypeMemset);
}

GraphNode host_node(const cudaHostNodeParams& p) {
  return node_for(host_function_work(p.fn, p.userData), cudaGraphNodeTypeHost);
}

GraphNode child_node(const Graph& child) {
  return {cudaGraphNodeTypeGraph, [child = acyclic(child)](Position& position, const StreamName& name) {
            child.submit(position, name);
          }};
}

GraphNode node_of(cudaGraph_t owner, cudaGraphNodeParams& p) {
  switch (p.type) {
    case cudaGraphNodeTypeConditional:
      return conditional_node(owner, p.conditional);
    case cudaGraphNodeTypeMemcpy:
      return copy_node(copy_of(p.memcpy.copyParams));
    case cudaGraphNodeTypeMemset:
      return fill_node(p.memset);
    case cudaGraphNodeTypeHost:
      return host_node(p.host);
    case cudaGraphNodeTypeGraph:
      return child_node(graphs()[p.graph.graph]->graph);
    case cudaGraphNodeTypeEmpty:
      return {cudaGraphNodeTypeEmpty};
    case cudaGraphNodeTypeWaitEvent:
      return event_wait_node(state().events[p.eventWait.event]);
    case cudaGraphNodeTypeEventRecord:
      return event_record_node(state().events[p.eventRecord.event]);
    case cudaGraphNodeTypeMemAlloc:
      return allocation_node(p.alloc);
    case cudaGraphNodeTypeMemFree:
      return free_node(p.free.dptr);
    default:
      unsupported(fmt::format("nodes of type {}", static_cast<int>(p.type)));
  }
}

// Keeps the node's dependencies.
void replace(GraphNode& node, GraphNode replacement) {
  require(node.type == replacement.type, "the node is of another type");
  node.submit = std::move(replacement.submit);
}

void replace(cudaGraphExec_t handle, cudaGraphNode_t origin, GraphNode replacement) {
  Executable& executable = *executables()[handle];
  const auto found = std::ranges::find(executable.origins, origin);
  require(found != executable.origins.end(), "the executable graph was not instantiated with this node");
  replace(executable.graph.nodes[found - executable.origins.begin()], std::move(replacement));
}

void list_nodes(const std::vector<cudaGraphNode_t>& all, cudaGraphNode_t* list, std::size_t* count) {
  const std::size_t room = list ? deref(count) : SIZE_MAX;
  deref(count) = std::min(room, all.size());
  for (std::size_t i = 0; list && i < room; ++i) list[i] = i < all.size() ? all[i] : nullptr;
}

void instantiate(cudaGraphExec_t* executable, cudaGraph_t handle, unsigned long long flags) {
  cudaGraphExec_t& result = deref(executable);
  if ((flags & cudaGraphInstantiateFlagDeviceLaunch) != 0) unsupported("graphs launched from the device");
  require_flags(flags, cudaGraphInstantiateFlagAutoFreeOnLaunch | cudaGraphInstantiateFlagUseNodePriority);
  const GraphState& source = *graphs()[handle];
  result = executables().add(std::make_shared<Executable>(Executable{acyclic(source.graph), source.handles}));
}

cudaGraphExecUpdateResultInfo compare(const Graph& old, const GraphState& update) {
  if (old.nodes.size() != update.handles.size())
    return {cudaGraphExecUpdateErrorTopologyChanged, nullptr, nullptr};
  for (std::size_t i = 0; i < old.nodes.size(); ++i) {
    const GraphNode& node = update.graph.nodes[i];
    if (node.after != old.nodes[i].after)
      return {cudaGraphExecUpdateErrorTopologyChanged, update.handles[i], nullptr};
    if (node.type != old.nodes[i].type)
      return {cudaGraphExecUpdateErrorNodeTypeChanged, update.handles[i], nullptr};
  }
  return {};
}

}  // namespace

KernelCall::KernelCall(const LaunchRequest& given) : request(given), config(accept(given)) {
  for (const abi::Parameter& parameter : config.kernel->parameters)
    arguments.push_back(config.parameters.data() + parameter.offset);
  request.arguments = arguments.data();
}

Handles<cudaGraph_t, GraphState>& graphs() {
  static auto* const table = new Handles<cudaGraph_t, GraphState>("graph", cudaErrorInvalidValue);
  return *table;
}

Handles<cudaGraphNode_t, NodeState>& nodes() {
  static auto* const table = new Handles<cudaGraphNode_t, NodeState>("node", cudaErrorInvalidValue);
  return *table;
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

std::size_t index_in(const GraphState& graph, cudaGraphNode_t handle) {
  const NodeState& node = *nodes()[handle];
  require(node.owner.get() == &graph, "a node belongs to another graph");
  return node.index;
}

cudaGraphNode_t add_node(cudaGraph_t graph, std::span<const cudaGraphNode_t> after, GraphNode node) {
  const auto& owner = graphs()[graph];
  for (const cudaGraphNode_t before : after) node.after.push_back(index_in(*owner, before));
  owner->graph.nodes.push_back(std::move(node));
  return owner->handles.emplace_back(
      nodes().add(std::make_shared<NodeState>(NodeState{owner, owner->handles.size()})));
}

cudaGraphNode_t add_kernel_node(cudaGraph_t graph, std::span<const cudaGraphNode_t> after,
                                const LaunchRequest& request) {
  auto kernel = std::make_shared<KernelCall>(request);
  const cudaGraphNode_t node = add_node(graph, after, kernel_node(kernel->config));
  nodes()[node]->kernel = std::move(kernel);
  return node;
}

void destroy_graph(cudaGraph_t handle) {
  const auto graph = graphs().remove(handle);
  for (const cudaGraphNode_t node : graph->handles) nodes().remove(node);
}

const Graph& acyclic(const Graph& graph) {
  require(graph.order().size() == graph.nodes.size(), "the graph has a cycle");
  return graph;
}

GraphNode node_for(Work work, cudaGraphNodeType type) {
  return {type, [work = std::move(work)](Position& position, const StreamName& name) {
            Work copy = work;
            copy.actor.stream = name;
            state().scheduler.submit(std::move(copy), position);
          }};
}

GraphNode event_record_node(const std::shared_ptr<Event>& event) {
  return {cudaGraphNodeTypeEventRecord,
          [event](Position& position, const StreamName&) { event->record(position); }};
}

GraphNode event_wait_node(const std::shared_ptr<Event>& event) {
  return {cudaGraphNodeTypeWaitEvent,
          [event](Position& position, const StreamName&) { position.clock.join(event->clock); }};
}

}  // namespace warpsan::api

using namespace warpsan;
using namespace warpsan::api;

cudaError_t cudaGraphCreate(cudaGraph_t* graph, unsigned flags) {
  return call([&] {
    cudaGraph_t& result = deref(graph);
    require_flags(flags, 0);
    result = graphs().add(std::make_shared<GraphState>());
  });
}

cudaError_t cudaGraphClone(cudaGraph_t* clone, cudaGraph_t graph) {
  return call([&] {
    cudaGraph_t& result = deref(clone);
    const auto source = graphs()[graph];
    require(std::ranges::count(source->graph.nodes, cudaGraphNodeTypeConditional, &GraphNode::type) == 0,
            cudaErrorNotSupported, "a graph with conditional nodes cannot be cloned");
    result = graphs().add(std::make_shared<GraphState>());
    for (const cudaGraphNode_t original : source->handles) {
      const NodeState& node = *nodes()[original];
      nodes()[add_node(result, {}, node.node())]->kernel = node.kernel;
    }
  });
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
  return call([&] { destroy_graph(graph); });
}

cudaError_t cudaGraphAddNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                             const cudaGraphEdgeData* edges, size_t count, cudaGraphNodeParams* parameters) {
  return call([&] {
    cudaGraphNode_t& result = deref(node);
    const auto list = node_list(after, count, edges);
    result = given(parameters).type == cudaGraphNodeTypeKernel
                 ? add_kernel_node(graph, list, request_of(parameters->kernel))
                 : add_node(graph, list, node_of(graph, *parameters));
  });
}

// Defines a function that adds one kind of node with `add`, which is given `made` last.
#define WARPSAN_ADD_NODE(name, add, made, ...)                                             \
  cudaError_t name(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after, \
                   size_t count __VA_OPT__(, ) __VA_ARGS__) {                              \
    return call([&] {                                                                      \
      cudaGraphNode_t& result = deref(node);                                               \
      result = add(graph, node_list(after, count), made);                                  \
    });                                                                                    \
  }

// clang-format off
WARPSAN_ADD_NODE(cudaGraphAddEmptyNode, add_node, GraphNode{cudaGraphNodeTypeEmpty})
WARPSAN_ADD_NODE(cudaGraphAddKernelNode, add_kernel_node, request_of(given(p)), const cudaKernelNodeParams* p)
WARPSAN_ADD_NODE(cudaGraphAddMemcpyNode, add_node, copy_node(copy_of(given(p))), const cudaMemcpy3DParms* p)
WARPSAN_ADD_NODE(cudaGraphAddMemcpyNode1D, add_node, copy_node(linear_copy(to, from, size, kind)),
                 void* to, const void* from, size_t size, cudaMemcpyKind kind)
WARPSAN_ADD_NODE(cudaGraphAddMemsetNode, add_node, fill_node(given(p)), const cudaMemsetParams* p)
WARPSAN_ADD_NODE(cudaGraphAddHostNode, add_node, host_node(given(p)), const cudaHostNodeParams* p)
WARPSAN_ADD_NODE(cudaGraphAddChildGraphNode, add_node, child_node(graphs()[child]->graph), cudaGraph_t child)
WARPSAN_ADD_NODE(cudaGraphAddEventRecordNode, add_node, event_record_node(state().events[e]), cudaEvent_t e)
WARPSAN_ADD_NODE(cudaGraphAddEventWaitNode, add_node, event_wait_node(state().events[e]), cudaEvent_t e)
WARPSAN_ADD_NODE(cudaGraphAddMemAllocNode, add_node, allocation_node(given(p)), cudaMemAllocNodeParams* p)
WARPSAN_ADD_NODE(cudaGraphAddMemFreeNode, add_node, free_node(pointer), void* pointer)
// clang-format on

cudaError_t cudaGraphAddDependencies(cudaGraph_t handle, const cudaGraphNode_t* from,
                                     const cudaGraphNode_t* to, const cudaGraphEdgeData* edges,
                                     size_t count) {
  return call([&] {
    GraphState& graph = *graphs()[handle];
    node_list(from, count, edges);
    node_list(to, count);
    for (std::size_t i = 0; i < count; ++i) {
      const std::size_t before = index_in(graph, from[i]);
      auto& after = graph.graph.nodes[index_in(graph, to[i])].after;
      require(from[i] != to[i] && std::ranges::count(after, before) == 0,
              "dependency {} exists already, or joins a node to itself", i);
      after.push_back(before);
    }
  });
}

cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t* list, size_t* count) {
  return call([&] { list_nodes(graphs()[graph]->handles, list, count); });
}

cudaError_t cudaGraphGetRootNodes(cudaGraph_t graph, cudaGraphNode_t* list, size_t* count) {
  return call([&] {
    std::vector<cudaGraphNode_t> roots = graphs()[graph]->handles;
    std::erase_if(roots, [](cudaGraphNode_t node) { return !nodes()[node]->node().after.empty(); });
    list_nodes(roots, list, count);
  });
}

cudaError_t cudaGraphGetEdges(cudaGraph_t handle, cudaGraphNode_t* from, cudaGraphNode_t* to,
                              cudaGraphEdgeData* edges, size_t* count) {
  return call([&] {
    const GraphState& graph = *graphs()[handle];
    require((from == nullptr) == (to == nullptr), "only one of the two lists is null");
    std::vector<cudaGraphNode_t> sources, targets;
    for (const cudaGraphNode_t node : graph.handles) {
      for (const std::size_t before : nodes()[node]->node().after) sources.push_back(graph.handles[before]);
      targets.resize(sources.size(), node);
    }
    std::size_t room = deref(count);
    list_nodes(sources, from, &room);
    list_nodes(targets, to, count);
    if (edges && from) std::fill_n(edges, *count, cudaGraphEdgeData{});
  });
}

cudaError_t cudaGraphNodeGetDependencies(cudaGraphNode_t handle, cudaGraphNode_t* list,
                                         cudaGraphEdgeData* edges, size_t* count) {
  return call([&] {
    const NodeState& node = *nodes()[handle];
    std::vector<cudaGraphNode_t> all;
    for (const std::size_t before : node.node().after) all.push_back(node.owner->handles[before]);
    list_nodes(all, list, count);
    if (edges && list) std::fill_n(edges, *count, cudaGraphEdgeData{});
  });
}

cudaError_t cudaGraphNodeGetType(cudaGraphNode_t node, cudaGraphNodeType* type) {
  return call([&] { deref(type) = static_cast<cudaGraphNodeType>(nodes()[node]->node().type); });
}

cudaError_t cudaGraphKernelNodeGetParams(cudaGraphNode_t node, cudaKernelNodeParams* parameters) {
  return call([&] {
    require(nodes()[node]->kernel != nullptr, "the node is not a kernel");
    const LaunchRequest& r = nodes()[node]->kernel->request;
    deref(parameters) = {const_cast<void*>(r.function),         r.grid,      r.block,
                         static_cast<unsigned>(r.shared_bytes), r.arguments, nullptr};
  });
}

cudaError_t cudaGraphKernelNodeSetParams(cudaGraphNode_t handle, const cudaKernelNodeParams* parameters) {
  return call([&] {
    NodeState& node = *nodes()[handle];
    auto kernel = std::make_shared<KernelCall>(request_of(given(parameters)));
    replace(node.node(), kernel_node(kernel->config));
    node.kernel = std::move(kernel);
  });
}

cudaError_t cudaGraphMemcpyNodeSetParams(cudaGraphNode_t node, const cudaMemcpy3DParms* parameters) {
  return call([&] { replace(nodes()[node]->node(), copy_node(copy_of(given(parameters)))); });
}

cudaError_t cudaGraphMemsetNodeSetParams(cudaGraphNode_t node, const cudaMemsetParams* parameters) {
  return call([&] { replace(nodes()[node]->node(), fill_node(given(parameters))); });
}

cudaError_t cudaGraphHostNodeSetParams(cudaGraphNode_t node, const cudaHostNodeParams* parameters) {
  return call([&] { replace(nodes()[node]->node(), host_node(given(parameters))); });
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t* executable, cudaGraph_t graph, unsigned long long flags) {
  return device_call([&] { instantiate(executable, graph, flags); });
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* executable, cudaGraph_t graph,
                                          unsigned long long flags) {
  return device_call([&] { instantiate(executable, graph, flags); });
}

cudaError_t cudaGraphExecKernelNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                             const cudaKernelNodeParams* parameters) {
  return call([&] { replace(executable, node, kernel_node(accept(request_of(given(parameters))))); });
}

cudaError_t cudaGraphExecMemcpyNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                             const cudaMemcpy3DParms* parameters) {
  return call([&] { replace(executable, node, copy_node(copy_of(given(parameters)))); });
}

cudaError_t cudaGraphExecMemsetNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                             const cudaMemsetParams* parameters) {
  return call([&] { replace(executable, node, fill_node(given(parameters))); });
}

cudaError_t cudaGraphExecMemcpyNodeSetParams1D(cudaGraphExec_t executable, cudaGraphNode_t node, void* to,
                                               const void* from, size_t size, cudaMemcpyKind kind) {
  return call([&] { replace(executable, node, copy_node(linear_copy(to, from, size, kind))); });
}

cudaError_t cudaGraphExecHostNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                           const cudaHostNodeParams* parameters) {
  return call([&] { replace(executable, node, host_node(given(parameters))); });
}

cudaError_t cudaGraphExecUpdate(cudaGraphExec_t executable, cudaGraph_t graph,
                                cudaGraphExecUpdateResultInfo* outcome) {
  return call([&] {
    Graph& old = executables()[executable]->graph;
    const GraphState& update = *graphs()[graph];
    deref(outcome) = compare(old, update);
    // Programs try an update and instantiate afresh if it fails, so this is no finding.
    if (outcome->result != cudaGraphExecUpdateSuccess) throw ApiError{cudaErrorGraphExecUpdateFailure, {}};
    old = update.graph;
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
    if (is_capturing(*stream)) return capture_node(*stream, child_node(executable.graph));
    Position position = stream->queue.end();
    position.clock.join(executable.last_launch);
    executable.graph.submit(position,
                            {StreamName::Type::graph, ++launches, stream->queue.name().device, call_site()});
    stream->queue.follow(position);
    executable.last_launch = position.clock;
    state().scheduler.limit_backlog();
  });
}
