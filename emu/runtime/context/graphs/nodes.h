// What each kind of graph node does, made from its parameters.
#pragma once

#include <cstddef>

#include "runtime/context/graphs/graph.h"
#include "runtime/context/kernels.h"
#include "runtime/context/transfer.h"

namespace warpsan::runtime {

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

// From the structures that the program fills in.
NodeAction kernel_action(const cudaKernelNodeParams& p, bool is_cooperative = false);
NodeAction copy_action(const cudaMemcpy3DParms& parameters);
NodeAction fill_action(const cudaMemsetParams& p);
NodeAction child_action(cudaGraph_t child);
// For the types whose parameters can be changed.
NodeAction changeable_action(const cudaGraphNodeParams& p);
NodeAction action_of(cudaGraph_t owner, cudaGraphNodeParams& p);

}  // namespace warpsan::runtime
