// Stream capture.
#include <utility>

#include "runtime/context/graphs/capture.h"

using namespace warpsan;
using namespace warpsan::runtime;

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode mode) {
  return device_call([&] { begin_capture(stream, nullptr, {}, mode); });
}

cudaError_t cudaStreamBeginCaptureToGraph(cudaStream_t stream, cudaGraph_t graph,
                                          const cudaGraphNode_t* after, const cudaGraphEdgeData* edges,
                                          size_t count, cudaStreamCaptureMode mode) {
  return device_call([&] {
    graphs()[graph];
    begin_capture(stream, graph, node_list(after, count, edges), mode);
  });
}

cudaError_t cudaStreamEndCapture(cudaStream_t handle, cudaGraph_t* graph) {
  return device_call([&] { end_capture(handle, graph); });
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus* status) {
  return call([&] { deref(status) = status_of(*stream_of(stream)); });
}

cudaError_t cudaStreamGetCaptureInfo(cudaStream_t handle, cudaStreamCaptureStatus* status,
                                     unsigned long long* id, cudaGraph_t* graph,
                                     const cudaGraphNode_t** after, const cudaGraphEdgeData** edges,
                                     size_t* count) {
  return call([&] {
    const auto stream = stream_of(handle);
    deref(status) = status_of(*stream);
    if (*status != cudaStreamCaptureStatusActive) return;
    const CapturePoint& point = stream->captured;
    if (id) *id = reinterpret_cast<std::uintptr_t>(point.capture->graph);
    if (graph) *graph = point.capture->graph;
    if (after) *after = point.after.data();
    if (edges) *edges = nullptr;
    if (count) *count = point.after.size();
  });
}

cudaError_t cudaStreamUpdateCaptureDependencies(cudaStream_t handle, cudaGraphNode_t* after,
                                                const cudaGraphEdgeData* edges, size_t count,
                                                unsigned flags) {
  return call([&] {
    require_flags(flags, cudaStreamSetCaptureDependencies);
    const auto stream = stream_of(handle);
    require(is_capturing(*stream), cudaErrorIllegalState, "the stream is not capturing");
    CapturePoint point = stream->captured;
    if (flags == cudaStreamSetCaptureDependencies) point.after.clear();
    add_dependencies(point, node_list(after, count, edges));
    stream->captured = std::move(point);
  });
}

cudaError_t cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode* mode) {
  return call([&] { exchange_capture_mode(mode); });
}
