// Each kind of graph node: adding it, reading its parameters back and changing them.
#include "runtime/context/graphs/conditions.h"
#include "runtime/context/graphs/executables.h"
#include "runtime/context/graphs/nodes.h"

using namespace warpsan;
using namespace warpsan::runtime;

namespace {

template <class Parameters>
Parameters& given(Parameters* parameters) {
  return deref(parameters, "the pointer to the parameters");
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

cudaError_t cudaGraphConditionalHandleCreate(cudaGraphConditionalHandle* handle, cudaGraph_t graph,
                                             unsigned initial, unsigned flags) {
  return call([&] { create_condition(handle, graph, initial, flags); });
}
