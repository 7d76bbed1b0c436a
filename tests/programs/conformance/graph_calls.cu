// Reading and editing graphs and their executables, and what each call answers to misuse.
// expect: clean
// may-warn: api-error
// flags: -arch=sm_90
// seeds: 1
#include "show.h"

__device__ int table[4] = {1, 2, 3, 4};
__global__ void add(int* to, int amount) { *to += amount; }
void count(void* counter) { ++*static_cast<int*>(counter); }

int *data, *other, *pinned;
cudaStream_t stream;

cudaGraph_t new_graph() {
  cudaGraph_t graph;
  cudaGraphCreate(&graph, 0);
  return graph;
}

struct Addition {
  explicit Addition(int amount) : amount(amount) {}
  int amount;
  void* arguments[2] = {&data, &amount};
  cudaKernelNodeParams kernel = {(void*)add, dim3(1), dim3(1), 0, arguments, nullptr};
};

cudaGraphNode_t add_to(cudaGraph_t graph, int amount, cudaGraphNode_t after = nullptr) {
  Addition addition(amount);
  cudaGraphNode_t node = nullptr;
  cudaGraphAddKernelNode(&node, graph, &after, after ? 1 : 0, &addition.kernel);
  return node;
}

int run(cudaGraphExec_t executable) {
  int result = -1;
  cudaMemsetAsync(data, 0, 16, stream);
  cudaGraphLaunch(executable, stream);
  cudaMemcpy(&result, data, 4, cudaMemcpyDeviceToHost);
  return result;
}

cudaGraphExec_t instance(cudaGraph_t graph) {
  cudaGraphExec_t executable = nullptr;
  cudaGraphInstantiate(&executable, graph);
  return executable;
}

void structure() {
  const cudaGraph_t graph = new_graph();
  cudaGraphNode_t a = add_to(graph, 1), b = add_to(graph, 10, a), c = add_to(graph, 100, b), list[4], found;
  size_t size = 4;
  SHOW(cudaGraphAddDependencies(graph, &a, &c, nullptr, 1));
  SHOW(cudaGraphAddDependencies(graph, &a, &c, nullptr, 1));
  SHOW(cudaGraphNodeGetDependentNodes(a, list, nullptr, &size));
  VALUE(size == 2 && list[0] == b && list[1] == c);
  const cudaGraphNode_t twice[] = {a, a};
  SHOW(cudaGraphAddEmptyNode(&found, graph, twice, 2));

  cudaGraph_t clone;
  SHOW(cudaGraphClone(&clone, graph));
  const cudaGraphExec_t before = instance(graph);
  SHOW(cudaGraphDestroyNode(b));
  SHOW(cudaGraphGetEdges(graph, nullptr, nullptr, nullptr, &size));
  VALUE(size);
  VALUE(run(before));
  VALUE(run(instance(graph)));
  SHOW(cudaGraphNodeFindInClone(&found, c, clone));
  VALUE(found != c);
  SHOW(cudaGraphNodeFindInClone(&list[0], add_to(graph, 1000, c), clone));
  SHOW(cudaGraphNodeFindInClone(&list[0], a, graph));
  SHOW(cudaGraphDestroyNode(found));
  VALUE(run(instance(clone)));

  SHOW(cudaGraphAddDependencies(graph, &c, &a, nullptr, 1));
  cudaGraphExec_t executable;
  cudaGraphInstantiateParams how = {};
  SHOW(cudaGraphInstantiateWithParams(&executable, graph, &how));
  VALUE(how.result_out);
  SHOW(cudaGraphRemoveDependencies(graph, &a, &c, nullptr, 1));
  SHOW(cudaGraphRemoveDependencies(graph, &a, &c, nullptr, 1));
  how = {cudaGraphInstantiateFlagUpload | cudaGraphInstantiateFlagAutoFreeOnLaunch, stream};
  SHOW(cudaGraphInstantiateWithParams(&executable, graph, &how));
  unsigned long long flags = 0;
  SHOW(cudaGraphExecGetFlags(executable, &flags));
  VALUE(how.result_out);
  VALUE(flags);
  SHOW(cudaGraphInstantiate(&executable, graph, cudaGraphInstantiateFlagUpload));
}

void switches_and_updates() {
  const cudaGraph_t graph = new_graph(), update = new_graph();
  cudaGraphNode_t a = add_to(graph, 1), b = add_to(graph, 10, a), empty;
  cudaGraphAddEmptyNode(&empty, graph, &b, 1);
  const cudaGraphExec_t executable = instance(graph);
  unsigned enabled = 7;
  SHOW(cudaGraphNodeSetEnabled(executable, a, 0));
  SHOW(cudaGraphNodeGetEnabled(executable, a, &enabled));
  VALUE(enabled);
  VALUE(run(executable));
  SHOW(cudaGraphNodeSetEnabled(executable, empty, 0));
  SHOW(cudaGraphNodeGetEnabled(executable, empty, &enabled));

  cudaGraphExecUpdateResultInfo outcome;
  cudaGraphNode_t last = add_to(update, 20, add_to(update, 2));
  SHOW(cudaGraphExecUpdate(executable, update, &outcome));
  VALUE(outcome.result);
  SHOW(cudaGraphNodeSetEnabled(executable, last, 1));
  cudaGraphAddEmptyNode(&empty, update, &last, 1);
  SHOW(cudaGraphExecUpdate(executable, update, &outcome));
  VALUE(run(executable));
  Addition three(3);
  cudaGraphNodeParams any = {cudaGraphNodeTypeKernel};
  any.kernel = {(void*)add, dim3(1), dim3(1), 0, three.arguments, nullptr};
  SHOW(cudaGraphExecNodeSetParams(executable, a, &any));
  VALUE(run(executable));
  SHOW(cudaGraphNodeSetEnabled(executable, a, 1));
  VALUE(run(executable));
  SHOW(cudaGraphExecNodeSetParams(executable, last, &any));
  SHOW(cudaGraphNodeSetParams(b, &any));
  VALUE(run(instance(graph)));
  SHOW(cudaGraphNodeSetParams(empty, &any));

  cudaKernelNodeAttrValue value = {};
  value.priority = -1;
  SHOW(cudaGraphKernelNodeSetAttribute(a, cudaKernelNodeAttributePriority, &value));
  SHOW(cudaGraphKernelNodeSetAttribute(empty, cudaKernelNodeAttributePriority, &value));
  value.cooperative = 1;
  SHOW(cudaGraphKernelNodeSetAttribute(a, cudaKernelNodeAttributeCooperative, &value));
  SHOW(cudaGraphKernelNodeSetParams(a, &three.kernel));
  SHOW(cudaGraphKernelNodeGetAttribute(a, cudaKernelNodeAttributeCooperative, &value));
  VALUE(value.cooperative);
  SHOW(cudaGraphKernelNodeGetAttribute(a, cudaKernelNodeAttributePriority, &value));
  VALUE(value.priority);
  SHOW(cudaGraphKernelNodeCopyAttributes(a, b));
  cudaGraphKernelNodeGetAttribute(a, cudaKernelNodeAttributePriority, &value);
  VALUE(value.priority);
  cudaGraphKernelNodeGetAttribute(b, cudaKernelNodeAttributePriority, &value);
  VALUE(value.priority);
}

void children() {
  cudaGraph_t graph = new_graph(), child = new_graph(), embedded = nullptr;
  cudaGraphNode_t node, inner;
  const cudaGraphNode_t original = add_to(child, 1);
  SHOW(cudaGraphAddChildGraphNode(&node, graph, nullptr, 0, child));
  SHOW(cudaGraphChildGraphNodeGetGraph(node, &embedded));
  VALUE(embedded != child);
  const cudaGraphExec_t executable = instance(graph);
  size_t size = 1;
  cudaGraphGetNodes(embedded, &inner, &size);
  Addition five(5), six(6);
  SHOW(cudaGraphExecKernelNodeSetParams(executable, inner, &five.kernel));
  VALUE(run(executable));
  SHOW(cudaGraphKernelNodeSetParams(original, &six.kernel));
  VALUE(run(instance(graph)));
  SHOW(cudaGraphExecChildGraphNodeSetParams(executable, node, child));
  VALUE(run(executable));
  add_to(embedded, 10, inner);
  VALUE(run(instance(graph)));
  VALUE(run(executable));
  SHOW(cudaGraphExecChildGraphNodeSetParams(executable, node, embedded));
  cudaGraphExecUpdateResultInfo outcome;
  SHOW(cudaGraphExecUpdate(executable, graph, &outcome));
  VALUE(outcome.result);
  SHOW(cudaGraphChildGraphNodeGetGraph(inner, &embedded));
}

void captured_parameters() {
  cudaGraph_t graph;
  cudaEvent_t first, second, event;
  cudaEventCreate(&first);
  cudaEventCreate(&second);
  int calls = 0;
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  cudaMemsetAsync(other, 1, 16, stream);
  cudaMemcpyAsync(data, other, 4, cudaMemcpyDeviceToDevice, stream);
  cudaLaunchHostFunc(stream, count, &calls);
  cudaEventRecordWithFlags(first, stream, cudaEventRecordExternal);
  cudaStreamWaitEvent(stream, first, cudaEventWaitExternal);
  cudaMemset2DAsync(other, 8, 2, 4, 2, stream);
  SHOW(cudaStreamEndCapture(stream, &graph));
  cudaGraphNode_t nodes[6];
  size_t size = 6;
  cudaGraphGetNodes(graph, nodes, &size);

  cudaMemsetParams fill;
  for (const int n : {5, 0}) {
    SHOW(cudaGraphMemsetNodeGetParams(nodes[n], &fill));
    printf("%d %zu %u %u %zu %zu\n", fill.dst == other, fill.pitch, fill.value & 255, fill.elementSize, fill.width,
           fill.height);
  }
  cudaMemcpy3DParms copy;
  SHOW(cudaGraphMemcpyNodeGetParams(nodes[1], &copy));
  printf("%d %d %zu %zu %zu %d\n", copy.dstPtr.ptr == data, copy.srcPtr.ptr == other, copy.extent.width,
         copy.extent.height, copy.extent.depth, copy.kind);
  copy.extent.width = 2;
  SHOW(cudaGraphMemcpyNodeSetParams(nodes[1], &copy));
  cudaHostNodeParams host;
  SHOW(cudaGraphHostNodeGetParams(nodes[2], &host));
  VALUE(host.fn == count && host.userData == &calls);
  SHOW(cudaGraphHostNodeGetParams(nodes[0], &host));
  SHOW(cudaGraphMemsetNodeSetParams(nodes[1], &fill));
  SHOW(cudaGraphEventRecordNodeSetEvent(nodes[3], second));
  SHOW(cudaGraphEventRecordNodeGetEvent(nodes[3], &event));
  VALUE(event == second);
  SHOW(cudaGraphEventWaitNodeGetEvent(nodes[4], &event));
  VALUE(event == first);
  SHOW(cudaGraphEventWaitNodeSetEvent(nodes[4], second));
  const cudaGraphExec_t executable = instance(graph);
  VALUE(run(executable));
  VALUE(calls);
  float time;
  SHOW(cudaEventElapsedTime(&time, first, second));
  SHOW(cudaGraphExecEventRecordNodeSetEvent(executable, nodes[3], first));
  SHOW(cudaGraphExecEventWaitNodeSetEvent(executable, nodes[4], first));
  run(executable);
  SHOW(cudaEventElapsedTime(&time, second, first));
  SHOW(cudaGraphMemcpyNodeSetParams1D(nodes[1], data, other, 1, cudaMemcpyDeviceToDevice));
  VALUE(run(instance(graph)));
}

void symbols() {
  const cudaGraph_t graph = new_graph();
  const cudaMemcpyKind up = cudaMemcpyHostToDevice, across = cudaMemcpyDeviceToDevice;
  cudaGraphNode_t store, load;
  pinned[0] = 50, pinned[1] = 60, pinned[2] = 70;
  SHOW(cudaGraphAddMemcpyNodeToSymbol(&store, graph, nullptr, 0, table, pinned, 4, 16, up));
  SHOW(cudaGraphAddMemcpyNodeToSymbol(&store, graph, nullptr, 0, table, pinned, 4, 4, up));
  SHOW(cudaGraphAddMemcpyNodeFromSymbol(&load, graph, &store, 1, data, table, 4, 4, across));
  const cudaGraphExec_t executable = instance(graph);
  VALUE(run(executable));
  SHOW(cudaGraphExecMemcpyNodeSetParamsToSymbol(executable, store, table, pinned + 1, 4, 8, up));
  SHOW(cudaGraphExecMemcpyNodeSetParamsFromSymbol(executable, load, data, table, 4, 8, across));
  VALUE(run(executable));
  SHOW(cudaGraphMemcpyNodeSetParamsToSymbol(store, table, pinned + 2, 4, 0, up));
  SHOW(cudaGraphMemcpyNodeSetParamsFromSymbol(load, data, table, 4, 0, across));
  VALUE(run(instance(graph)));
}

// A graph that allocates and does not free.
void memory() {
  cudaGraph_t graph, clone;
  cudaGraphExec_t executable, second;
  cudaGraphNode_t node, child;
  void *pointer, *freed;
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  cudaMallocAsync(&pointer, 100, stream);
  cudaStreamEndCapture(stream, &graph);
  size_t size = 1;
  cudaGraphGetNodes(graph, &node, &size);
  cudaMemAllocNodeParams allocation;
  SHOW(cudaGraphMemAllocNodeGetParams(node, &allocation));
  VALUE(allocation.dptr == pointer && allocation.bytesize == 100);
  SHOW(cudaGraphClone(&clone, graph));
  SHOW(cudaGraphDestroyNode(node));
  SHOW(cudaGraphAddChildGraphNode(&child, new_graph(), nullptr, 0, graph));
  SHOW(cudaGraphInstantiate(&executable, graph));
  SHOW(cudaGraphInstantiate(&second, graph));
  SHOW(cudaGraphLaunch(executable, stream));
  SHOW(cudaGraphLaunch(executable, stream));
  SHOW(cudaFreeAsync(pointer, stream));
  SHOW(cudaGraphLaunch(executable, stream));
  SHOW(cudaGraphExecDestroy(executable));
  SHOW(cudaGraphInstantiate(&executable, graph, cudaGraphInstantiateFlagAutoFreeOnLaunch));
  SHOW(cudaGraphLaunch(executable, stream));
  SHOW(cudaGraphLaunch(executable, stream));

  const cudaGraph_t freeing = new_graph();
  SHOW(cudaGraphAddMemFreeNode(&node, freeing, nullptr, 0, pointer));
  SHOW(cudaGraphMemFreeNodeGetParams(node, &freed));
  VALUE(freed == pointer);
  SHOW(cudaGraphLaunch(instance(freeing), stream));
  SHOW(cudaStreamSynchronize(stream));
  unsigned long long zero = 0;
  SHOW(cudaDeviceSetGraphMemAttribute(0, cudaGraphMemAttrUsedMemHigh, &zero));
  SHOW(cudaDeviceSetGraphMemAttribute(0, cudaGraphMemAttrUsedMemCurrent, &zero));
}

void capture_errors() {
  cudaGraph_t graph;
  cudaStream_t side;
  cudaEvent_t event;
  void* pointer;
  cudaStreamCreate(&side);
  cudaEventCreate(&event);
  const cudaGraphExec_t executable = instance(new_graph());
#define WHILE_CAPTURING(call)                                  \
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal); \
  SHOW(call);                                                  \
  SHOW(cudaStreamEndCapture(stream, &graph))
  WHILE_CAPTURING(cudaMalloc(&pointer, 4));
  WHILE_CAPTURING(cudaMallocHost(&pointer, 4));
  WHILE_CAPTURING(cudaFree(nullptr));
  WHILE_CAPTURING(cudaStreamSynchronize(stream));
  WHILE_CAPTURING(cudaStreamSynchronize(side));
  WHILE_CAPTURING(cudaStreamQuery(stream));
  WHILE_CAPTURING(cudaDeviceSynchronize());
  WHILE_CAPTURING(cudaMemcpy(data, other, 4, cudaMemcpyDeviceToDevice));
  WHILE_CAPTURING(cudaMemset(data, 0, 4));
  WHILE_CAPTURING(cudaGraphLaunch(executable, stream));
  WHILE_CAPTURING(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  WHILE_CAPTURING(cudaStreamEndCapture(side, &graph));
  WHILE_CAPTURING((cudaEventRecord(event, stream), cudaEventQuery(event)));
  WHILE_CAPTURING((cudaEventRecord(event, stream), cudaStreamWaitEvent(side, event)));
  WHILE_CAPTURING((cudaEventRecord(event, stream), cudaStreamWaitEvent(side, event), cudaMemsetAsync(data, 0, 4, side)));
  WHILE_CAPTURING((cudaEventRecord(event, side), cudaStreamWaitEvent(stream, event)));
}

// Calls that have nothing to do with the stream that is capturing.
void calls_beside_a_capture(cudaStreamCaptureMode mode) {
  cudaGraph_t graph;
  cudaStream_t side;
  cudaEvent_t event;
  cudaStreamCreateWithFlags(&side, cudaStreamNonBlocking);
  cudaEventCreate(&event);
  cudaEventRecord(event, side);
  cudaDeviceSynchronize();
  const cudaGraphExec_t executable = instance(new_graph());
  VALUE(mode);
#define BESIDE(call)                    \
  cudaStreamBeginCapture(stream, mode); \
  SHOW(call);                           \
  SHOW(cudaStreamEndCapture(stream, &graph))
  BESIDE(cudaStreamQuery(side));
  BESIDE(cudaStreamSynchronize(side));
  BESIDE(cudaEventQuery(event));
  BESIDE(cudaEventSynchronize(event));
  BESIDE(cudaFree(nullptr));
  BESIDE(cudaGraphLaunch(executable, side));
  BESIDE(cudaGraphUpload(executable, side));
}

int main() {
  setvbuf(stdout, nullptr, _IOLBF, 0);
  cudaMalloc(&data, 16);
  cudaMalloc(&other, 16);
  cudaMallocHost(&pinned, 16);
  cudaStreamCreate(&stream);
  structure();
  switches_and_updates();
  children();
  captured_parameters();
  symbols();
  memory();
  capture_errors();
  calls_beside_a_capture(cudaStreamCaptureModeGlobal);
  calls_beside_a_capture(cudaStreamCaptureModeThreadLocal);
  calls_beside_a_capture(cudaStreamCaptureModeRelaxed);
  SHOW(cudaDeviceSynchronize());
}
