// A captured graph forks and joins. Without the fork's event the two branches' common input is a race.
// expect: stream-race
// says: no path in the graph
#include <initializer_list>

#include "../api/check.h"

__global__ void add(const int* in, int* out, int amount) { *out = *in + amount; }  // <- here
__global__ void sum(const int* in, int* out) { *out += in[0] + in[1]; }

void captured(cudaStream_t stream, cudaStream_t side) {
  int *data = managed<int>(2), *branches;
  cudaGraph_t graph;
  cudaGraphExec_t executable;
  OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  OK(cudaMallocAsync(&branches, 8, stream));
  follow(side, stream);
  add<<<1, 1, 0, stream>>>(data, data, 1);
#ifdef FIXED
  follow(side, stream);
#endif
  add<<<1, 1, 0, stream>>>(data, branches, 10);
  add<<<1, 1, 0, side>>>(data, branches + 1, 100);
  follow(stream, side);
  sum<<<1, 1, 0, stream>>>(branches, data + 1);
  OK(cudaFreeAsync(branches, stream));
  OK(cudaStreamEndCapture(stream, &graph));
  CHECK(data[0] == 0);

  size_t count = 0;
  OK(cudaGraphGetNodes(graph, nullptr, &count));
  CHECK(count == 6);
  OK(cudaGraphInstantiate(&executable, graph, nullptr, nullptr, 0));
  OK(cudaGraphDestroy(graph));
  OK(cudaGraphLaunch(executable, stream));
  OK(cudaGraphLaunch(executable, side));  // It waits for the launch before it.
  OK(cudaGraphExecDestroy(executable));
  OK(cudaStreamSynchronize(side));
  CHECK(data[1] == 112 + 114);
}

void built(cudaStream_t stream) {
  int *data = managed<int>(1), amount = 1, copy = 0;
  void* arguments[] = {&data, &data, &amount};
  const cudaMemsetParams fill = {data, 0, 1000, 4, 1, 1};
  const cudaKernelNodeParams kernel = {(void*)add, dim3(1), dim3(1), 0, arguments, nullptr};
  cudaGraph_t graph;
  cudaGraphNode_t nodes[3];
  cudaGraphExec_t executable;
  OK(cudaGraphCreate(&graph, 0));
  OK(cudaGraphAddKernelNode(&nodes[1], graph, nullptr, 0, &kernel));
  OK(cudaGraphAddMemsetNode(&nodes[0], graph, nullptr, 0, &fill));
  OK(cudaGraphAddMemcpyNode1D(&nodes[2], graph, &nodes[1], 1, &copy, data, 4, cudaMemcpyDefault));
  OK(cudaGraphAddDependencies(graph, &nodes[0], &nodes[1], 1));
  OK(cudaGraphInstantiate(&executable, graph));
  for (amount = 1; amount <= 2; ++amount) {
    OK(cudaGraphExecKernelNodeSetParams(executable, nodes[1], &kernel));
    OK(cudaGraphLaunch(executable, stream));
    OK(cudaStreamSynchronize(stream));
    CHECK(copy == 1000 + amount);
  }

  cudaGraphNode_t from[3], to[3];
  size_t count = 3;
  OK(cudaGraphGetEdges(graph, from, to, nullptr, &count));
  CHECK(count == 2 && from[0] == nodes[0] && to[0] == nodes[1] && to[1] == nodes[2] && to[2] == nullptr);
  OK(cudaGraphNodeGetDependencies(nodes[2], from, nullptr, &count));
  CHECK(count == 1 && from[0] == nodes[1]);

  const cudaMemsetParams refill = {data, 0, 2000, 4, 1, 1};
  int other_copy = 0;
  OK(cudaGraphMemsetNodeSetParams(nodes[0], &refill));
  OK(cudaGraphInstantiate(&executable, graph));
  OK(cudaGraphExecMemcpyNodeSetParams1D(executable, nodes[2], &other_copy, data, 4, cudaMemcpyDefault));
  OK(cudaGraphLaunch(executable, stream));
  OK(cudaStreamSynchronize(stream));
  CHECK(other_copy == 2001);
}

__global__ void count_down(int* left, cudaGraphConditionalHandle more, cudaGraphConditionalHandle is_odd) {
  cudaGraphSetConditional(more, --*left > 0);
  cudaGraphSetConditional(is_odd, *left % 2);
}

cudaGraph_t* add_conditional(cudaGraph_t graph, cudaGraphConditionalHandle handle,
                             cudaGraphConditionalNodeType type, unsigned bodies) {
  cudaGraphNode_t before, node;
  size_t count = 1;
  OK(cudaGraphGetNodes(graph, &before, &count));
  cudaGraphNodeParams parameters = {cudaGraphNodeTypeConditional};
  parameters.conditional = {handle, type, bodies};
  OK(cudaGraphAddNode(&node, graph, &before, nullptr, count, &parameters));
  return parameters.conditional.phGraph_out;
}

// do { --left; total += left is odd ? 10 : 1; } while (left > 0);
void conditional(cudaStream_t stream) {
  int* data = managed<int>(2);
  cudaGraph_t graph;
  cudaGraphExec_t executable;
  cudaGraphConditionalHandle more, is_odd;
  OK(cudaGraphCreate(&graph, 0));
  OK(cudaGraphConditionalHandleCreate(&more, graph, 1, cudaGraphCondAssignDefault));
  const cudaGraph_t loop = *add_conditional(graph, more, cudaGraphCondTypeWhile, 1);
  OK(cudaGraphConditionalHandleCreate(&is_odd, loop));
  OK(cudaStreamBeginCaptureToGraph(stream, loop, nullptr, nullptr, 0, cudaStreamCaptureModeGlobal));
  count_down<<<1, 1, 0, stream>>>(data, more, is_odd);
  OK(cudaStreamEndCapture(stream, nullptr));
  const cudaGraph_t* branches = add_conditional(loop, is_odd, cudaGraphCondTypeIf, 2);
  for (int n = 0; n < 2; ++n) {
    OK(cudaStreamBeginCaptureToGraph(stream, branches[n], nullptr, nullptr, 0, cudaStreamCaptureModeGlobal));
    add<<<1, 1, 0, stream>>>(data + 1, data + 1, n == 0 ? 10 : 1);
    OK(cudaStreamEndCapture(stream, nullptr));
  }
  OK(cudaGraphInstantiate(&executable, graph));
  for (const int left : {5, 2}) {
    add<<<1, 1, 0, stream>>>(data, data, left);
    OK(cudaGraphLaunch(executable, stream));
  }
  OK(cudaStreamSynchronize(stream));
  CHECK(data[0] == 0 && data[1] == 23 + 11);
}

int main() {
  const cudaStream_t stream = new_stream();
  captured(stream, new_stream());
  built(stream);
  conditional(stream);
  return report();
}
