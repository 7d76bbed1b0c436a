// A captured graph forks and joins. Without the fork's event the two branches' common input is a race.
// expect: stream-race
// says: no path in the graph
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

int main() {
  const cudaStream_t stream = new_stream();
  captured(stream, new_stream());
  built(stream);
  return report();
}
