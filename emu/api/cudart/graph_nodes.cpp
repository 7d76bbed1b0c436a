// Each kind of graph node: making it from its parameters, reading those back and changing them.
#include <utility>

#include "api/cudart/graph.h"

namespace warpsan::api {
namespace {

template <class Parameters>
Parameters& given(Parameters* parameters) {
  return deref(parameters, "the pointer to the parameters");
}

struct KernelArguments {
  std::vector<std::byte> bytes;
  std::vector<void*> pointers{};
};

NodeAction kernel_action(const cudaKernelNodeParams& p, bool is_cooperative = false) {
  if (p.extra) unsupported("arguments passed through `extra`");
  return kernel_action(
      LaunchRequest{p.func, p.gridDim, p.blockDim, p.kernelParams, p.sharedMemBytes, is_cooperative});
}

NodeAction copy_action(const cudaMemcpy3DParms& parameters) {
  NodeAction action = copy_action(copy_of(parameters));
  action.parameters.memcpy.copyParams = parameters;
  return action;
}

NodeAction fill_action(const cudaMemsetParams& p) {
  require(p.elementSize == 1 || p.elementSize == 2 || p.elementSize == 4, "elementSize is {}, not 1, 2 or 4",
          p.elementSize);
  return fill_action(Fill{{p.dst, p.pitch}, {p.width * p.elementSize, p.height, 1}, p.value, p.elementSize});
}

NodeAction child_action(cudaGraph_t child) {
  NodeAction action(cudaGraphNodeTypeGraph,
                    [](const std::vector<Graph>& bodies, Position& position, const StreamName& name) {
                      bodies.front().submit(position, name);
                    });
  action.parameters.graph.graph = child;
  return action;
}

// For the types whose parameters can be changed.
NodeAction changeable_action(const cudaGraphNodeParams& p) {
  switch (p.type) {
    case cudaGraphNodeTypeKernel:
      return kernel_action(p.kernel);
    case cudaGraphNodeTypeMemcpy:
      return copy_action(p.memcpy.copyParams);
    case cudaGraphNodeTypeMemset:
      return fill_action(p.memset);
    case cudaGraphNodeTypeHost:
      return host_action(p.host);
    case cudaGraphNodeTypeGraph:
      return child_action(p.graph.graph);
    case cudaGraphNodeTypeEmpty:
      return NodeAction(cudaGraphNodeTypeEmpty);
    case cudaGraphNodeTypeWaitEvent:
      return wait_action(p.eventWait.event);
    case cudaGraphNodeTypeEventRecord:
      return record_action(p.eventRecord.event);
    default:
      unsupported(fmt::format("nodes of type {}", static_cast<int>(p.type)));
  }
}

NodeAction action_of(cudaGraph_t owner, cudaGraphNodeParams& p) {
  if (p.type == cudaGraphNodeTypeConditional) return conditional_action(owner, p.conditional);
  if (p.type == cudaGraphNodeTypeMemAlloc) return allocation_action(p.alloc);
  return p.type == cudaGraphNodeTypeMemFree ? free_action(p.free.dptr) : changeable_action(p);
}

NodeState& node_of_type(cudaGraphNode_t handle, cudaGraphNodeType type) {
  NodeState& node = *nodes()[handle];
  require(node.action.type() == type, "the node is of another type");
  return node;
}

NodeState& kernel_node(cudaGraphNode_t handle) {
  NodeState& node = node_of_type(handle, cudaGraphNodeTypeKernel);
  if (node.action.parameters.kernel.func == nullptr) unsupported("the kernels of a library routine");
  return node;
}

// Whether a kernel is cooperative is not among its parameters, so that stays.
NodeAction replacement_for(cudaGraphNode_t node, NodeAction action) {
  if (!node_of_type(node, action.type()).action.is_cooperative) return action;
  return kernel_action(action.parameters.kernel, true);
}

void set_cooperative(NodeState& node, bool is_cooperative) {
  if (node.action.is_cooperative != is_cooperative)
    node.action = kernel_action(node.action.parameters.kernel, is_cooperative);
}

}  // namespace

NodeAction::NodeAction(cudaGraphNodeType type, Work work)
    : NodeAction(type, [work = std::move(work)](const auto&, Position& position, const StreamName& name) {
        Work copy = work;
        copy.actor.stream = name;
        state().scheduler.submit(std::move(copy), position);
      }) {}

std::span<const cudaGraph_t> NodeAction::bodies() const {
  if (type() == cudaGraphNodeTypeGraph) return {&parameters.graph.graph, 1};
  if (type() != cudaGraphNodeTypeConditional) return {};
  return {parameters.conditional.phGraph_out, parameters.conditional.size};
}

NodeAction kernel_action(const LaunchRequest& request) {
  const LaunchConfig config = accept(request);
  const auto arguments = std::make_shared<KernelArguments>(KernelArguments{config.parameters});
  for (const abi::Parameter& parameter : config.kernel->parameters)
    arguments->pointers.push_back(arguments->bytes.data() + parameter.offset);

  NodeAction action(cudaGraphNodeTypeKernel, launch_work(config));
  action.parameters.kernel = {const_cast<void*>(request.function),
                              request.grid,
                              request.block,
                              static_cast<unsigned>(request.shared_bytes),
                              arguments->pointers.data(),
                              nullptr};
  action.storage = arguments;
  action.is_cooperative = request.cooperative;
  return action;
}

NodeAction copy_action(const Copy& copy) {
  const auto pitched = [&](const Rows& rows) {
    return cudaPitchedPtr{const_cast<void*>(rows.first), rows.pitch, copy.extent.width,
                          rows.slice_pitch != 0 ? rows.slice_pitch / rows.pitch : copy.extent.height};
  };
  NodeAction action(cudaGraphNodeTypeMemcpy, work_for(copy));
  action.parameters.memcpy.copyParams = {nullptr,          {},          pitched(copy.from), nullptr, {},
                                         pitched(copy.to), copy.extent, copy.kind};
  return action;
}

NodeAction fill_action(const Fill& fill) {
  NodeAction action(cudaGraphNodeTypeMemset, work_for(fill));
  action.parameters.memset = {const_cast<void*>(fill.to.first),
                              fill.to.pitch,
                              fill.value,
                              fill.value_size,
                              fill.extent.width / fill.value_size,
                              fill.extent.height * fill.extent.depth};
  return action;
}

NodeAction host_action(const cudaHostNodeParams& parameters) {
  NodeAction action(cudaGraphNodeTypeHost, host_function_work(parameters.fn, parameters.userData));
  action.parameters.host = parameters;
  return action;
}

NodeAction record_action(cudaEvent_t handle) {
  NodeAction action(cudaGraphNodeTypeEventRecord,
                    [event = state().events[handle]](const auto&, Position& position, const StreamName&) {
                      event->record(position);
                    });
  action.parameters.eventRecord.event = handle;
  return action;
}

NodeAction wait_action(cudaEvent_t handle) {
  NodeAction action(cudaGraphNodeTypeWaitEvent,
                    [event = state().events[handle]](const auto&, Position& position, const StreamName&) {
                      position.clock.join(event->clock);
                    });
  action.parameters.eventWait.event = handle;
  return action;
}

}  // namespace warpsan::api

using namespace warpsan;
using namespace warpsan::api;

cudaError_t cudaGraphAddNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                             const cudaGraphEdgeData* edges, size_t count, cudaGraphNodeParams* parameters) {
  return call([&] {
    cudaGraphNode_t& result = deref(node);
    const auto list = node_list(after, count, edges);
    result = add_node(graph, list, action_of(graph, given(parameters)));
  });
}

// The function that adds a node with this action.
#define WARPSAN_ADD(name, action, ...)                                                                   \
  cudaError_t cudaGraphAdd##name(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after, \
                                 size_t count __VA_OPT__(, ) __VA_ARGS__) {                              \
    return call([&] {                                                                                    \
      cudaGraphNode_t& result = deref(node);                                                             \
      result = add_node(graph, node_list(after, count), action);                                         \
    });                                                                                                  \
  }

// The two that give it to a node: in its graph, and in an executable.
#define WARPSAN_SET(name, action, ...)                                                             \
  cudaError_t cudaGraph##name(cudaGraphNode_t node, __VA_ARGS__) {                                 \
    return call([&] { replace_action(node, replacement_for(node, action)); });                     \
  }                                                                                                \
  cudaError_t cudaGraphExec##name(cudaGraphExec_t executable, cudaGraphNode_t node, __VA_ARGS__) { \
    return call([&] { replace_action(executable, node, replacement_for(node, action)); });         \
  }

#define WARPSAN_ADD_AND_SET(add, set, ...) WARPSAN_ADD(add, __VA_ARGS__) WARPSAN_SET(set, __VA_ARGS__)

#define WARPSAN_GET(name, type, member, declaration)                                                    \
  cudaError_t cudaGraph##name(cudaGraphNode_t node, declaration) {                                      \
    return call(                                                                                        \
        [&] { deref(result) = node_of_type(node, cudaGraphNodeType##type).action.parameters.member; }); \
  }

// clang-format off
WARPSAN_ADD(EmptyNode, NodeAction(cudaGraphNodeTypeEmpty))
WARPSAN_ADD(ChildGraphNode, child_action(child), cudaGraph_t child)
WARPSAN_ADD(MemAllocNode, allocation_action(given(p)), cudaMemAllocNodeParams* p)
WARPSAN_ADD(MemFreeNode, free_action(pointer), void* pointer)
WARPSAN_SET(NodeSetParams, changeable_action(given(p)), cudaGraphNodeParams* p)
WARPSAN_ADD_AND_SET(KernelNode, KernelNodeSetParams, kernel_action(given(p)), const cudaKernelNodeParams* p)
WARPSAN_ADD_AND_SET(MemcpyNode, MemcpyNodeSetParams, copy_action(given(p)), const cudaMemcpy3DParms* p)
WARPSAN_ADD_AND_SET(MemcpyNode1D, MemcpyNodeSetParams1D, copy_action(linear_copy(to, from, size, kind)),
                    void* to, const void* from, size_t size, cudaMemcpyKind kind)
WARPSAN_ADD_AND_SET(MemcpyNodeToSymbol, MemcpyNodeSetParamsToSymbol,
                    copy_action(copy_to_symbol(symbol, from, size, offset, kind)),
                    const void* symbol, const void* from, size_t size, size_t offset, cudaMemcpyKind kind)
WARPSAN_ADD_AND_SET(MemcpyNodeFromSymbol, MemcpyNodeSetParamsFromSymbol,
                    copy_action(copy_from_symbol(to, symbol, size, offset, kind)),
                    void* to, const void* symbol, size_t size, size_t offset, cudaMemcpyKind kind)
WARPSAN_ADD_AND_SET(MemsetNode, MemsetNodeSetParams, fill_action(given(p)), const cudaMemsetParams* p)
WARPSAN_ADD_AND_SET(HostNode, HostNodeSetParams, host_action(given(p)), const cudaHostNodeParams* p)
WARPSAN_ADD_AND_SET(EventRecordNode, EventRecordNodeSetEvent, record_action(event), cudaEvent_t event)
WARPSAN_ADD_AND_SET(EventWaitNode, EventWaitNodeSetEvent, wait_action(event), cudaEvent_t event)

WARPSAN_GET(MemcpyNodeGetParams, Memcpy, memcpy.copyParams, cudaMemcpy3DParms* result)
WARPSAN_GET(MemsetNodeGetParams, Memset, memset, cudaMemsetParams* result)
WARPSAN_GET(HostNodeGetParams, Host, host, cudaHostNodeParams* result)
WARPSAN_GET(ChildGraphNodeGetGraph, Graph, graph.graph, cudaGraph_t* result)
WARPSAN_GET(EventRecordNodeGetEvent, EventRecord, eventRecord.event, cudaEvent_t* result)
WARPSAN_GET(EventWaitNodeGetEvent, WaitEvent, eventWait.event, cudaEvent_t* result)
WARPSAN_GET(MemAllocNodeGetParams, MemAlloc, alloc, cudaMemAllocNodeParams* result)
// clang-format on

cudaError_t cudaGraphMemFreeNodeGetParams(cudaGraphNode_t node, void* pointer) {
  return call([&] {
    deref(static_cast<void**>(pointer)) =
        node_of_type(node, cudaGraphNodeTypeMemFree).action.parameters.free.dptr;
  });
}

cudaError_t cudaGraphExecChildGraphNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                                 cudaGraph_t child) {
  return call([&] { replace_action(executable, node, replacement_for(node, child_action(child))); });
}

cudaError_t cudaGraphNodeGetType(cudaGraphNode_t node, cudaGraphNodeType* type) {
  return call([&] { deref(type) = nodes()[node]->action.type(); });
}

cudaError_t cudaGraphKernelNodeGetParams(cudaGraphNode_t node, cudaKernelNodeParams* parameters) {
  return call([&] { deref(parameters) = kernel_node(node).action.parameters.kernel; });
}

cudaError_t cudaGraphKernelNodeSetAttribute(cudaGraphNode_t handle, cudaKernelNodeAttrID attribute,
                                            const cudaKernelNodeAttrValue* value) {
  return call([&] {
    NodeState& node = kernel_node(handle);
    LaunchRequest request{};
    request.cooperative = node.action.is_cooperative;
    apply({attribute, {}, deref(value, "the value")}, request);
    set_cooperative(node, request.cooperative);
    node.hints[attribute] = *value;
  });
}

cudaError_t cudaGraphKernelNodeGetAttribute(cudaGraphNode_t handle, cudaKernelNodeAttrID attribute,
                                            cudaKernelNodeAttrValue* value) {
  return call([&] {
    NodeState& node = kernel_node(handle);
    deref(value) = node.hints[attribute];
    if (attribute == cudaKernelNodeAttributeCooperative)
      value->cooperative = node.action.is_cooperative ? 1 : 0;
  });
}

cudaError_t cudaGraphKernelNodeCopyAttributes(cudaGraphNode_t to, cudaGraphNode_t from) {
  return call([&] {
    set_cooperative(kernel_node(to), kernel_node(from).action.is_cooperative);
    kernel_node(to).hints = kernel_node(from).hints;
  });
}
