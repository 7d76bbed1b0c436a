// Graphs, their nodes and their executables.
#include "api/driver/contexts.h"
#include "api/driver/copies.h"
#include "api/driver/forwarding.h"
#include "api/driver/launch.h"
#include "api/library/device_scope.h"
#include "runtime/context/devices.h"

using namespace warpsan;
using namespace warpsan::driver;
using runtime::deref;
using runtime::require;

namespace {

// Each of these holds a node's parameters in the runtime API's form, and passes for a pointer to them.

class Kernel {
 public:
  template <class Parameters>
  explicit Kernel(const Parameters* given)
      : Kernel(deref(given, "the pointer to the parameters"), function_of(given)) {}
  operator const cudaKernelNodeParams*() const { return &parameters_; }

 private:
  template <class Parameters>
  Kernel(const Parameters& p, CUfunction function)
      : arguments_(function, p.kernelParams, p.extra),
        parameters_{function,
                    {p.gridDimX, p.gridDimY, p.gridDimZ},
                    {p.blockDimX, p.blockDimY, p.blockDimZ},
                    p.sharedMemBytes,
                    arguments_.pointers(),
                    nullptr} {}

  template <class Parameters>
  static CUfunction function_of(const Parameters* p) {
    if constexpr (requires { p->kern; })
      if (p && !p->func) return as<CUfunction>(p->kern);
    return p ? p->func : nullptr;
  }

  Arguments arguments_;
  cudaKernelNodeParams parameters_;
};

class Copy {
 public:
  explicit Copy(const CUDA_MEMCPY3D* given) {
    pass_on(
        runtime::call([&] { parameters_ = runtime_form_of(deref(given, "the pointer to the parameters")); }));
  }
  operator const cudaMemcpy3DParms*() const { return &parameters_; }

 private:
  cudaMemcpy3DParms parameters_{};
};

// Only kernels and copies are laid out differently in the two APIs.
template <class Use>
cudaError_t with_runtime_form(CUgraphNodeParams* given, const Use& use) {
  auto same = as<cudaGraphNodeParams>(deref(given, "the pointer to the parameters"));
  if (given->type == CU_GRAPH_NODE_TYPE_KERNEL) {
    const Kernel kernel(&given->kernel);
    same.kernel = *static_cast<const cudaKernelNodeParams*>(kernel);
    return use(&same);
  }
  if (given->type == CU_GRAPH_NODE_TYPE_MEMCPY)
    same.memcpy.copyParams = *static_cast<const cudaMemcpy3DParms*>(Copy(&given->memcpy.copyParams));
  const cudaError_t error = use(&same);
  if (given->type == CU_GRAPH_NODE_TYPE_MEM_ALLOC) given->alloc.dptr = address_of(same.alloc.dptr);
  if (given->type == CU_GRAPH_NODE_TYPE_CONDITIONAL)
    given->conditional.phGraph_out = same.conditional.phGraph_out;
  return error;
}

template <class Parameters>
void read_kernel_node(CUgraphNode node, Parameters& p) {
  cudaKernelNodeParams k;
  pass_on(cudaGraphKernelNodeGetParams(node, &k));
  p = {};
  pass_on(cudaGetFuncBySymbol(&p.func, k.func));
  std::tie(p.gridDimX, p.gridDimY, p.gridDimZ) = std::tie(k.gridDim.x, k.gridDim.y, k.gridDim.z);
  std::tie(p.blockDimX, p.blockDimY, p.blockDimZ) = std::tie(k.blockDim.x, k.blockDim.y, k.blockDim.z);
  p.sharedMemBytes = k.sharedMemBytes;
  p.kernelParams = k.kernelParams;
}

// A node belongs to the device of the context that it is given, or else to the current one.
template <class Body>
CUresult in_context(CUcontext context, const Body& body, const char* symbol = __builtin_FUNCTION()) {
  const auto on_its_device = [&] {
    int device = runtime::current_device();
    if (context) pass_on(runtime::call([&] { device = device_of(context); }));
    const api::library::DeviceScope there(device);
    return body();
  };
  return forward<Needs::init>(on_its_device, symbol);
}

}  // namespace

#define WARPSAN_KERNEL_NODES(suffix, Given)                                                         \
  CUresult cuGraphAddKernelNode##suffix(CUgraphNode* node, CUgraph graph, const CUgraphNode* after, \
                                        size_t count, const Given* p) {                             \
    return forward<Needs::init>(                                                                    \
        [&] { return cudaGraphAddKernelNode(node, graph, after, count, Kernel(p)); });              \
  }                                                                                                 \
  CUresult cuGraphKernelNodeSetParams##suffix(CUgraphNode node, const Given* p) {                   \
    return forward<Needs::init>([&] { return cudaGraphKernelNodeSetParams(node, Kernel(p)); });     \
  }                                                                                                 \
  CUresult cuGraphExecKernelNodeSetParams##suffix(CUgraphExec executable, CUgraphNode node,         \
                                                  const Given* p) {                                 \
    return forward<Needs::init>(                                                                    \
        [&] { return cudaGraphExecKernelNodeSetParams(executable, node, Kernel(p)); });             \
  }                                                                                                 \
  CUresult cuGraphKernelNodeGetParams##suffix(CUgraphNode node, std::add_pointer_t<Given> p) {      \
    return forward<Needs::init>([&] { read_kernel_node(node, deref(p)); });                         \
  }

WARPSAN_KERNEL_NODES(, CUDA_KERNEL_NODE_PARAMS_v1)
WARPSAN_KERNEL_NODES(_v2, CUDA_KERNEL_NODE_PARAMS)

CUresult cuGraphAddMemcpyNode(CUgraphNode* node, CUgraph graph, const CUgraphNode* after, size_t count,
                              const CUDA_MEMCPY3D* p, CUcontext context) {
  return in_context(context, [&] { return cudaGraphAddMemcpyNode(node, graph, after, count, Copy(p)); });
}

CUresult cuGraphMemcpyNodeSetParams(CUgraphNode node, const CUDA_MEMCPY3D* p) {
  return forward<Needs::init>([&] { return cudaGraphMemcpyNodeSetParams(node, Copy(p)); });
}

CUresult cuGraphExecMemcpyNodeSetParams(CUgraphExec executable, CUgraphNode node, const CUDA_MEMCPY3D* p,
                                        CUcontext context) {
  return in_context(context, [&] { return cudaGraphExecMemcpyNodeSetParams(executable, node, Copy(p)); });
}

CUresult cuGraphAddMemsetNode(CUgraphNode* node, CUgraph graph, const CUgraphNode* after, size_t count,
                              const CUDA_MEMSET_NODE_PARAMS* p, CUcontext context) {
  return in_context(context, [&] { return call_twin(cudaGraphAddMemsetNode, node, graph, after, count, p); });
}

CUresult cuGraphExecMemsetNodeSetParams(CUgraphExec executable, CUgraphNode node,
                                        const CUDA_MEMSET_NODE_PARAMS* p, CUcontext context) {
  return in_context(context,
                    [&] { return call_twin(cudaGraphExecMemsetNodeSetParams, executable, node, p); });
}

CUresult cuGraphConditionalHandleCreate(CUgraphConditionalHandle* handle, CUgraph graph, CUcontext context,
                                        unsigned initial, unsigned flags) {
  return in_context(
      context, [&] { return call_twin(cudaGraphConditionalHandleCreate, handle, graph, initial, flags); });
}

CUresult cuGraphAddNode_v2(CUgraphNode* node, CUgraph graph, const CUgraphNode* after,
                           const CUgraphEdgeData* edges, size_t count, CUgraphNodeParams* p) {
  return forward<Needs::init>([&] {
    return with_runtime_form(
        p, [&](auto* same) { return call_twin(cudaGraphAddNode, node, graph, after, edges, count, same); });
  });
}

CUresult cuGraphNodeSetParams(CUgraphNode node, CUgraphNodeParams* p) {
  return forward<Needs::init>(
      [&] { return with_runtime_form(p, [&](auto* same) { return cudaGraphNodeSetParams(node, same); }); });
}

CUresult cuGraphExecNodeSetParams(CUgraphExec executable, CUgraphNode node, CUgraphNodeParams* p) {
  return forward<Needs::init>([&] {
    return with_runtime_form(p,
                             [&](auto* same) { return cudaGraphExecNodeSetParams(executable, node, same); });
  });
}

// The forms from before edges had data.

CUresult cuGraphAddNode(CUgraphNode* node, CUgraph graph, const CUgraphNode* after, size_t count,
                        CUgraphNodeParams* p) {
  return cuGraphAddNode_v2(node, graph, after, nullptr, count, p);
}

CUresult cuGraphAddDependencies(CUgraph graph, const CUgraphNode* from, const CUgraphNode* to, size_t count) {
  return cuGraphAddDependencies_v2(graph, from, to, nullptr, count);
}

CUresult cuGraphRemoveDependencies(CUgraph graph, const CUgraphNode* from, const CUgraphNode* to,
                                   size_t count) {
  return cuGraphRemoveDependencies_v2(graph, from, to, nullptr, count);
}

CUresult cuGraphGetEdges(CUgraph graph, CUgraphNode* from, CUgraphNode* to, size_t* count) {
  return cuGraphGetEdges_v2(graph, from, to, nullptr, count);
}

CUresult cuGraphNodeGetDependencies(CUgraphNode node, CUgraphNode* list, size_t* count) {
  return cuGraphNodeGetDependencies_v2(node, list, nullptr, count);
}

CUresult cuGraphNodeGetDependentNodes(CUgraphNode node, CUgraphNode* list, size_t* count) {
  return cuGraphNodeGetDependentNodes_v2(node, list, nullptr, count);
}

CUresult cuGraphExecUpdate(CUgraphExec executable, CUgraph graph, CUgraphNode* failed_node,
                           CUgraphExecUpdateResult* result) {
  CUgraphExecUpdateResultInfo outcome{CU_GRAPH_EXEC_UPDATE_ERROR, nullptr, nullptr};
  const CUresult status = cuGraphExecUpdate_v2(executable, graph, &outcome);
  if (failed_node) *failed_node = outcome.errorNode;
  if (result) *result = outcome.result;
  return status;
}

// clang-format off
WARPSAN_TWIN(init, 2, cuGraphCreate, cudaGraphCreate)
WARPSAN_TWIN(init, 2, cuGraphClone, cudaGraphClone)
WARPSAN_TWIN(init, 1, cuGraphDestroy, cudaGraphDestroy)
WARPSAN_TWIN(init, 1, cuGraphDestroyNode, cudaGraphDestroyNode)
WARPSAN_TWIN(init, 3, cuGraphNodeFindInClone, cudaGraphNodeFindInClone)
WARPSAN_TWIN(init, 2, cuGraphNodeGetType, cudaGraphNodeGetType)
WARPSAN_TWIN(init, 3, cuGraphGetNodes, cudaGraphGetNodes)
WARPSAN_TWIN(init, 3, cuGraphGetRootNodes, cudaGraphGetRootNodes)
WARPSAN_TWIN(init, 5, cuGraphGetEdges_v2, cudaGraphGetEdges)
WARPSAN_TWIN(init, 5, cuGraphAddDependencies_v2, cudaGraphAddDependencies)
WARPSAN_TWIN(init, 5, cuGraphRemoveDependencies_v2, cudaGraphRemoveDependencies)
WARPSAN_TWIN(init, 4, cuGraphNodeGetDependencies_v2, cudaGraphNodeGetDependencies)
WARPSAN_TWIN(init, 4, cuGraphNodeGetDependentNodes_v2, cudaGraphNodeGetDependentNodes)
WARPSAN_TWIN(init, 3, cuGraphDebugDotPrint, cudaGraphDebugDotPrint)
WARPSAN_TWIN(init, 4, cuGraphAddEmptyNode, cudaGraphAddEmptyNode)
WARPSAN_TWIN(init, 5, cuGraphAddHostNode, cudaGraphAddHostNode)
WARPSAN_TWIN(init, 5, cuGraphAddChildGraphNode, cudaGraphAddChildGraphNode)
WARPSAN_TWIN(init, 5, cuGraphAddEventRecordNode, cudaGraphAddEventRecordNode)
WARPSAN_TWIN(init, 5, cuGraphAddEventWaitNode, cudaGraphAddEventWaitNode)
WARPSAN_TWIN(init, 5, cuGraphAddMemAllocNode, cudaGraphAddMemAllocNode)
WARPSAN_TWIN(init, 5, cuGraphAddMemFreeNode, cudaGraphAddMemFreeNode)
WARPSAN_TWIN(init, 2, cuGraphMemsetNodeGetParams, cudaGraphMemsetNodeGetParams)
WARPSAN_TWIN(init, 2, cuGraphMemsetNodeSetParams, cudaGraphMemsetNodeSetParams)
WARPSAN_TWIN(init, 2, cuGraphHostNodeGetParams, cudaGraphHostNodeGetParams)
WARPSAN_TWIN(init, 2, cuGraphHostNodeSetParams, cudaGraphHostNodeSetParams)
WARPSAN_TWIN(init, 2, cuGraphChildGraphNodeGetGraph, cudaGraphChildGraphNodeGetGraph)
WARPSAN_TWIN(init, 2, cuGraphEventRecordNodeGetEvent, cudaGraphEventRecordNodeGetEvent)
WARPSAN_TWIN(init, 2, cuGraphEventRecordNodeSetEvent, cudaGraphEventRecordNodeSetEvent)
WARPSAN_TWIN(init, 2, cuGraphEventWaitNodeGetEvent, cudaGraphEventWaitNodeGetEvent)
WARPSAN_TWIN(init, 2, cuGraphEventWaitNodeSetEvent, cudaGraphEventWaitNodeSetEvent)
WARPSAN_TWIN(init, 2, cuGraphMemAllocNodeGetParams, cudaGraphMemAllocNodeGetParams)
WARPSAN_TWIN(init, 2, cuGraphMemFreeNodeGetParams, cudaGraphMemFreeNodeGetParams)
WARPSAN_TWIN(init, 3, cuGraphKernelNodeGetAttribute, cudaGraphKernelNodeGetAttribute)
WARPSAN_TWIN(init, 3, cuGraphKernelNodeSetAttribute, cudaGraphKernelNodeSetAttribute)
WARPSAN_TWIN(init, 2, cuGraphKernelNodeCopyAttributes, cudaGraphKernelNodeCopyAttributes)
WARPSAN_TWIN(init, 3, cuGraphInstantiateWithFlags, cudaGraphInstantiateWithFlags)
WARPSAN_TWIN(init, 3, cuGraphInstantiateWithParams, cudaGraphInstantiateWithParams)
WARPSAN_TWIN(init, 2, cuGraphExecGetFlags, cudaGraphExecGetFlags)
WARPSAN_TWIN(init, 3, cuGraphExecHostNodeSetParams, cudaGraphExecHostNodeSetParams)
WARPSAN_TWIN(init, 3, cuGraphExecChildGraphNodeSetParams, cudaGraphExecChildGraphNodeSetParams)
WARPSAN_TWIN(init, 3, cuGraphExecEventRecordNodeSetEvent, cudaGraphExecEventRecordNodeSetEvent)
WARPSAN_TWIN(init, 3, cuGraphExecEventWaitNodeSetEvent, cudaGraphExecEventWaitNodeSetEvent)
WARPSAN_TWIN(init, 3, cuGraphNodeSetEnabled, cudaGraphNodeSetEnabled)
WARPSAN_TWIN(init, 3, cuGraphNodeGetEnabled, cudaGraphNodeGetEnabled)
WARPSAN_TWIN(init, 3, cuGraphExecUpdate_v2, cudaGraphExecUpdate)
WARPSAN_TWIN(init, 1, cuGraphExecDestroy, cudaGraphExecDestroy)
WARPSAN_TWIN(init, 2, cuGraphUpload, cudaGraphUpload)
WARPSAN_TWIN(init, 2, cuGraphLaunch, cudaGraphLaunch)
WARPSAN_TWIN(init, 3, cuDeviceGetGraphMemAttribute, cudaDeviceGetGraphMemAttribute)
WARPSAN_TWIN(init, 3, cuDeviceSetGraphMemAttribute, cudaDeviceSetGraphMemAttribute)
WARPSAN_TWIN(init, 1, cuDeviceGraphMemTrim, cudaDeviceGraphMemTrim)
// clang-format on
