// Stream capture: work that is given to a capturing stream becomes nodes of a graph.
#pragma once

#include <memory>
#include <span>
#include <thread>
#include <vector>

#include "runtime/context/graphs/graph.h"
#include "runtime/context/streams.h"

namespace warpsan::runtime {

struct Capture {
  cudaGraph_t graph;
  bool owns_graph;
  cudaStreamCaptureMode mode;
  std::shared_ptr<StreamState> origin;
  std::vector<std::shared_ptr<StreamState>> joined{};  // The other streams, which came in through events.
  std::thread::id thread = std::this_thread::get_id();
  cudaStreamCaptureStatus status = cudaStreamCaptureStatusActive;
};

// Into `graph`, or into a new one if that is null.
void begin_capture(cudaStream_t handle, cudaGraph_t graph, std::span<const cudaGraphNode_t> after,
                   cudaStreamCaptureMode mode);
void end_capture(cudaStream_t handle, cudaGraph_t* graph);
void add_dependencies(CapturePoint& point, std::span<const cudaGraphNode_t> more);
cudaStreamCaptureStatus status_of(const StreamState& stream);
// With the calling thread's.
void exchange_capture_mode(cudaStreamCaptureMode* mode);

// Whether new work becomes a node. Fails if its capture is broken, or if it is the legacy stream and would
// wait for a stream that is capturing.
bool is_capturing(const StreamState& stream);
void capture_node(StreamState& stream, NodeAction action);
// cudaStreamWaitEvent, where the stream or the event is in a capture.
void capture_wait(const std::shared_ptr<StreamState>& waiter, const Event& event);

// For calls that cannot be captured. One that fails breaks the capture, as in CUDA.
void require_not_capturing(const StreamState& stream);
void require_not_captured(const Event& event);
void require_no_capture_on_device();
// For calls, such as cudaMalloc, that only cudaStreamCaptureModeRelaxed allows.
void require_no_strict_capture();

}  // namespace warpsan::runtime
