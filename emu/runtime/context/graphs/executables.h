// Graphs that have been instantiated, and so can be launched.
#pragma once

#include <vector>

#include "runtime/context/graphs/graph.h"

namespace warpsan::runtime {

struct Executable {
  Graph graph;
  unsigned long long flags;
  std::vector<void*> allocations;
  StreamClock last_launch{};  // Launches of one executable never overlap.
};

void instantiate(cudaGraphExec_t* handle, cudaGraph_t graph, cudaGraphInstantiateParams& how);
// The executable's own node that was made of `origin`.
GraphNode& instance_of(cudaGraphExec_t executable, cudaGraphNode_t origin);
void update_executable(cudaGraphExec_t handle, cudaGraph_t graph, cudaGraphExecUpdateResultInfo* outcome);
void launch_graph(cudaGraphExec_t executable_handle, cudaStream_t stream_handle);
// Changes only what the executable made of that node.
void replace_action(cudaGraphExec_t executable, cudaGraphNode_t node, const NodeAction& action);

}  // namespace warpsan::runtime
