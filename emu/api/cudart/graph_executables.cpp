// Instantiating graphs, and updating and launching the result.
#include "runtime/context/context.h"

using namespace warpsan;
using namespace warpsan::runtime;

namespace {

bool& switch_of(cudaGraphExec_t executable, cudaGraphNode_t origin) {
  GraphNode& node = instance_of(executable, origin);
  require(node.type <= cudaGraphNodeTypeMemset, "only kernels, copies and fills can be disabled");
  return node.is_enabled;
}

void instantiate_with_flags(cudaGraphExec_t* handle, cudaGraph_t graph, unsigned long long flags) {
  require((flags & cudaGraphInstantiateFlagUpload) == 0, "an upload needs cudaGraphInstantiateWithParams");
  cudaGraphInstantiateParams how{};
  how.flags = flags;
  instantiate(handle, graph, how);
}

}  // namespace

cudaError_t cudaGraphInstantiate(cudaGraphExec_t* executable, cudaGraph_t graph, unsigned long long flags) {
  return device_call([&] { instantiate_with_flags(executable, graph, flags); });
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* executable, cudaGraph_t graph,
                                          unsigned long long flags) {
  return device_call([&] { instantiate_with_flags(executable, graph, flags); });
}

cudaError_t cudaGraphInstantiateWithParams(cudaGraphExec_t* executable, cudaGraph_t graph,
                                           cudaGraphInstantiateParams* parameters) {
  return device_call(
      [&] { instantiate(executable, graph, deref(parameters, "the pointer to the parameters")); });
}

cudaError_t cudaGraphExecGetFlags(cudaGraphExec_t executable, unsigned long long* flags) {
  return call([&] { deref(flags) = context().executables[executable]->flags; });
}

cudaError_t cudaGraphNodeSetEnabled(cudaGraphExec_t executable, cudaGraphNode_t node, unsigned is_enabled) {
  return call([&] { switch_of(executable, node) = is_enabled != 0; });
}

cudaError_t cudaGraphNodeGetEnabled(cudaGraphExec_t executable, cudaGraphNode_t node, unsigned* is_enabled) {
  return call([&] { deref(is_enabled) = switch_of(executable, node) ? 1 : 0; });
}

cudaError_t cudaGraphExecUpdate(cudaGraphExec_t handle, cudaGraph_t graph,
                                cudaGraphExecUpdateResultInfo* outcome) {
  return call([&] { update_executable(handle, graph, outcome); });
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t executable) {
  return call([&] { context().executables.remove(executable); });
}

// There is nothing to upload, but the graph's next launch follows the call's place in the stream.
cudaError_t cudaGraphUpload(cudaGraphExec_t executable, cudaStream_t stream) {
  return device_call(
      [&] { context().executables[executable]->last_launch.join(stream_of(stream)->queue.end().clock); });
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t executable_handle, cudaStream_t stream_handle) {
  return device_call([&] { launch_graph(executable_handle, stream_handle); });
}
