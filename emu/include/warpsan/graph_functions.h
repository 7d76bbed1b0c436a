// The part of cuda_runtime_api.h for graphs and stream capture.
#pragma once

// Stream capture.
cudaError_t cudaStreamBeginCapture(cudaStream_t stream, enum cudaStreamCaptureMode mode);
cudaError_t cudaStreamBeginCaptureToGraph(cudaStream_t stream, cudaGraph_t graph,
                                          const cudaGraphNode_t* after, const cudaGraphEdgeData* edges,
                                          size_t count, enum cudaStreamCaptureMode mode);
cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* graph);
cudaError_t cudaStreamIsCapturing(cudaStream_t stream, enum cudaStreamCaptureStatus* status);
cudaError_t cudaStreamGetCaptureInfo(cudaStream_t stream, enum cudaStreamCaptureStatus* status,
                                     unsigned long long* id WARPSAN_DEFAULT(0),
                                     cudaGraph_t* graph WARPSAN_DEFAULT(0),
                                     const cudaGraphNode_t** after WARPSAN_DEFAULT(0),
                                     const cudaGraphEdgeData** edges WARPSAN_DEFAULT(0),
                                     size_t* count WARPSAN_DEFAULT(0));
cudaError_t cudaStreamUpdateCaptureDependencies(cudaStream_t stream, cudaGraphNode_t* after,
                                                const cudaGraphEdgeData* edges, size_t count,
                                                unsigned flags WARPSAN_DEFAULT(0));
cudaError_t cudaThreadExchangeStreamCaptureMode(enum cudaStreamCaptureMode* mode);

// The structure of a graph.
cudaError_t cudaGraphCreate(cudaGraph_t* graph, unsigned flags);
cudaError_t cudaGraphClone(cudaGraph_t* clone, cudaGraph_t graph);
cudaError_t cudaGraphNodeFindInClone(cudaGraphNode_t* twin, cudaGraphNode_t original, cudaGraph_t clone);
cudaError_t cudaGraphDestroy(cudaGraph_t graph);
cudaError_t cudaGraphDestroyNode(cudaGraphNode_t node);
cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t* from,
                                     const cudaGraphNode_t* to, const cudaGraphEdgeData* edges, size_t count);
cudaError_t cudaGraphRemoveDependencies(cudaGraph_t graph, const cudaGraphNode_t* from,
                                        const cudaGraphNode_t* to, const cudaGraphEdgeData* edges,
                                        size_t count);
cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* count);
cudaError_t cudaGraphGetRootNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* count);
cudaError_t cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t* from, cudaGraphNode_t* to,
                              cudaGraphEdgeData* edges, size_t* count);
cudaError_t cudaGraphNodeGetDependencies(cudaGraphNode_t node, cudaGraphNode_t* nodes,
                                         cudaGraphEdgeData* edges, size_t* count);
cudaError_t cudaGraphNodeGetDependentNodes(cudaGraphNode_t node, cudaGraphNode_t* nodes,
                                           cudaGraphEdgeData* edges, size_t* count);
cudaError_t cudaGraphDebugDotPrint(cudaGraph_t graph, const char* path, unsigned flags);

// Nodes. Most kinds have a function that adds one, one that changes it, and one that changes an executable.
#define WARPSAN_ADD(name, ...)                                                                           \
  cudaError_t cudaGraphAdd##name(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after, \
                                 __VA_ARGS__)
#define WARPSAN_SET(name, ...)                                    \
  cudaError_t cudaGraph##name(cudaGraphNode_t node, __VA_ARGS__); \
  cudaError_t cudaGraphExec##name(cudaGraphExec_t executable, cudaGraphNode_t node, __VA_ARGS__)
#define WARPSAN_ADD_AND_SET(add, set, ...)     \
  WARPSAN_ADD(add, size_t count, __VA_ARGS__); \
  WARPSAN_SET(set, __VA_ARGS__)

WARPSAN_ADD(Node, const cudaGraphEdgeData* edges, size_t count, struct cudaGraphNodeParams* parameters);
WARPSAN_SET(NodeSetParams, struct cudaGraphNodeParams* parameters);
WARPSAN_ADD(EmptyNode, size_t count);
WARPSAN_ADD(ChildGraphNode, size_t count, cudaGraph_t child);
WARPSAN_ADD(MemAllocNode, size_t count, struct cudaMemAllocNodeParams* parameters);
WARPSAN_ADD(MemFreeNode, size_t count, void* pointer);
WARPSAN_ADD_AND_SET(KernelNode, KernelNodeSetParams, const struct cudaKernelNodeParams* parameters);
WARPSAN_ADD_AND_SET(MemcpyNode, MemcpyNodeSetParams, const struct cudaMemcpy3DParms* parameters);
WARPSAN_ADD_AND_SET(MemcpyNode1D, MemcpyNodeSetParams1D, void* to, const void* from, size_t size,
                    enum cudaMemcpyKind kind);
WARPSAN_ADD_AND_SET(MemcpyNodeToSymbol, MemcpyNodeSetParamsToSymbol, const void* symbol, const void* from,
                    size_t size, size_t offset, enum cudaMemcpyKind kind);
WARPSAN_ADD_AND_SET(MemcpyNodeFromSymbol, MemcpyNodeSetParamsFromSymbol, void* to, const void* symbol,
                    size_t size, size_t offset, enum cudaMemcpyKind kind);
WARPSAN_ADD_AND_SET(MemsetNode, MemsetNodeSetParams, const struct cudaMemsetParams* parameters);
WARPSAN_ADD_AND_SET(HostNode, HostNodeSetParams, const struct cudaHostNodeParams* parameters);
WARPSAN_ADD_AND_SET(EventRecordNode, EventRecordNodeSetEvent, cudaEvent_t event);
WARPSAN_ADD_AND_SET(EventWaitNode, EventWaitNodeSetEvent, cudaEvent_t event);

#undef WARPSAN_ADD_AND_SET
#undef WARPSAN_SET
#undef WARPSAN_ADD

cudaError_t cudaGraphNodeGetType(cudaGraphNode_t node, enum cudaGraphNodeType* type);
cudaError_t cudaGraphKernelNodeGetParams(cudaGraphNode_t node, struct cudaKernelNodeParams* parameters);
cudaError_t cudaGraphMemcpyNodeGetParams(cudaGraphNode_t node, struct cudaMemcpy3DParms* result);
cudaError_t cudaGraphMemsetNodeGetParams(cudaGraphNode_t node, struct cudaMemsetParams* result);
cudaError_t cudaGraphHostNodeGetParams(cudaGraphNode_t node, struct cudaHostNodeParams* result);
cudaError_t cudaGraphChildGraphNodeGetGraph(cudaGraphNode_t node, cudaGraph_t* result);
cudaError_t cudaGraphEventRecordNodeGetEvent(cudaGraphNode_t node, cudaEvent_t* result);
cudaError_t cudaGraphEventWaitNodeGetEvent(cudaGraphNode_t node, cudaEvent_t* result);
cudaError_t cudaGraphMemAllocNodeGetParams(cudaGraphNode_t node, struct cudaMemAllocNodeParams* result);
cudaError_t cudaGraphMemFreeNodeGetParams(cudaGraphNode_t node, void* pointer);
cudaError_t cudaGraphKernelNodeSetAttribute(cudaGraphNode_t node, cudaKernelNodeAttrID attribute,
                                            const cudaKernelNodeAttrValue* value);
cudaError_t cudaGraphKernelNodeGetAttribute(cudaGraphNode_t node, cudaKernelNodeAttrID attribute,
                                            cudaKernelNodeAttrValue* value);
cudaError_t cudaGraphKernelNodeCopyAttributes(cudaGraphNode_t to, cudaGraphNode_t from);
cudaError_t cudaGraphConditionalHandleCreate(cudaGraphConditionalHandle* handle, cudaGraph_t graph,
                                             unsigned initial WARPSAN_DEFAULT(0),
                                             unsigned flags WARPSAN_DEFAULT(0));

// Executables.
cudaError_t cudaGraphInstantiate(cudaGraphExec_t* executable, cudaGraph_t graph,
                                 unsigned long long flags WARPSAN_DEFAULT(0));
cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* executable, cudaGraph_t graph,
                                          unsigned long long flags WARPSAN_DEFAULT(0));
cudaError_t cudaGraphInstantiateWithParams(cudaGraphExec_t* executable, cudaGraph_t graph,
                                           cudaGraphInstantiateParams* parameters);
cudaError_t cudaGraphExecGetFlags(cudaGraphExec_t executable, unsigned long long* flags);
cudaError_t cudaGraphExecChildGraphNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                                 cudaGraph_t child);
cudaError_t cudaGraphNodeSetEnabled(cudaGraphExec_t executable, cudaGraphNode_t node, unsigned is_enabled);
cudaError_t cudaGraphNodeGetEnabled(cudaGraphExec_t executable, cudaGraphNode_t node, unsigned* is_enabled);
cudaError_t cudaGraphExecUpdate(cudaGraphExec_t executable, cudaGraph_t graph,
                                cudaGraphExecUpdateResultInfo* outcome);
cudaError_t cudaGraphExecDestroy(cudaGraphExec_t executable);
cudaError_t cudaGraphUpload(cudaGraphExec_t executable, cudaStream_t stream);
cudaError_t cudaGraphLaunch(cudaGraphExec_t executable, cudaStream_t stream);

// The memory of graphs.
cudaError_t cudaDeviceGetGraphMemAttribute(int device, enum cudaGraphMemAttributeType attribute, void* value);
cudaError_t cudaDeviceSetGraphMemAttribute(int device, enum cudaGraphMemAttributeType attribute, void* value);
cudaError_t cudaDeviceGraphMemTrim(int device);
