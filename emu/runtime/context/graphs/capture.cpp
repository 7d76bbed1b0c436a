#include "runtime/context/graphs/capture.h"

#include <algorithm>
#include <span>
#include <thread>
#include <utility>

#include "runtime/context/context.h"

namespace warpsan::runtime {
namespace {

thread_local cudaStreamCaptureMode thread_mode = cudaStreamCaptureModeGlobal;

[[noreturn]] void invalidate(Capture& capture, cudaError_t code, const char* reason) {
  capture.status = cudaStreamCaptureStatusInvalidated;
  fail(code, "{}", reason);
}

// The call that broke it has been reported.
void require_intact(const Capture& capture) {
  if (capture.status == cudaStreamCaptureStatusInvalidated)
    throw ApiError{cudaErrorStreamCaptureInvalidated, {}};
}

bool is_legacy(const StreamState& stream) { return stream.queue.name().type == StreamName::Type::legacy; }

bool would_wait_for(const StreamState& stream, const Capture& capture) {
  const Stream& origin = capture.origin->queue;
  return is_legacy(stream) && origin.is_blocking() && origin.name().device == stream.queue.name().device;
}

// Whether the origin follows the last work of every other stream.
bool is_joined(const Capture& capture) {
  std::set<cudaGraphNode_t> followed;
  for (std::vector<cudaGraphNode_t> left = capture.origin->captured.after; !left.empty();) {
    const cudaGraphNode_t node = left.back();
    left.pop_back();
    if (followed.insert(node).second) std::ranges::copy(nodes()[node]->after, std::back_inserter(left));
  }
  return std::ranges::all_of(capture.joined, [&](const auto& stream) {
    return std::ranges::all_of(stream->captured.after,
                               [&](cudaGraphNode_t node) { return followed.contains(node); });
  });
}

void close(Capture& capture) {
  capture.status = cudaStreamCaptureStatusNone;
  for (const auto& stream : std::exchange(capture.joined, {})) stream->captured = {};
  std::exchange(capture.origin, nullptr)->captured = {};
  std::erase_if(context().open_captures, [&](const auto& open) { return open.get() == &capture; });
}

}  // namespace

CapturePoint::operator bool() const { return capture && capture->status != cudaStreamCaptureStatusNone; }

bool is_capturing(const StreamState& stream) {
  for (const auto& capture : context().open_captures) {
    if (would_wait_for(stream, *capture)) {
      invalidate(*capture, cudaErrorStreamCaptureImplicit,
                 "the legacy default stream would wait for a stream that is capturing");
    }
  }
  if (stream.captured) require_intact(*stream.captured.capture);
  return static_cast<bool>(stream.captured);
}

void capture_node(StreamState& stream, NodeAction action) {
  stream.captured.after = {
      add_node(stream.captured.capture->graph, stream.captured.after, std::move(action))};
}

void capture_wait(const std::shared_ptr<StreamState>& waiter, const Event& event) {
  StreamState& stream = *waiter;
  if (!event.captured) {
    if (StreamClock().covers(event.clock)) return;
    invalidate(*stream.captured.capture, cudaErrorStreamCaptureIsolation,
               "a capturing stream cannot wait for an event from outside its capture");
  }
  Capture& capture = *event.captured.capture;
  if (is_legacy(stream))
    invalidate(capture, cudaErrorStreamCaptureImplicit, "the legacy default stream cannot join a capture");
  if (!stream.captured) {
    stream.captured = {event.captured.capture};
    capture.joined.push_back(waiter);
  }
  if (stream.captured.capture.get() != &capture)
    invalidate(capture, cudaErrorStreamCaptureMerge, "the stream and the event are in different captures");
  add_dependencies(stream.captured, event.captured.after);
}

void require_not_capturing(const StreamState& stream) {
  if (is_capturing(stream))
    invalidate(*stream.captured.capture, cudaErrorStreamCaptureUnsupported, "the stream is capturing");
}

void require_not_captured(const Event& event) {
  if (event.captured)
    invalidate(*event.captured.capture, cudaErrorCapturedEvent,
               "the event was last recorded in a stream that is capturing");
}

void require_no_capture_on_device() {
  for (const auto& capture : context().open_captures) {
    if (capture->origin->queue.name().device != current_device()) continue;
    invalidate(*capture, cudaErrorStreamCaptureUnsupported, "a stream of this device is capturing");
  }
}

void require_no_strict_capture() {
  if (thread_mode == cudaStreamCaptureModeRelaxed) return;
  for (const auto& capture : context().open_captures) {
    const bool forbids =
        capture->thread == std::this_thread::get_id()
            ? capture->mode != cudaStreamCaptureModeRelaxed
            : capture->mode == cudaStreamCaptureModeGlobal && thread_mode == cudaStreamCaptureModeGlobal;
    if (forbids)
      invalidate(*capture, cudaErrorStreamCaptureUnsupported,
                 "a stream is capturing, and its mode is not cudaStreamCaptureModeRelaxed");
  }
}

void begin_capture(cudaStream_t handle, cudaGraph_t graph, std::span<const cudaGraphNode_t> after,
                   cudaStreamCaptureMode mode) {
  const auto stream = stream_of(handle);
  require_enumerator(mode, cudaStreamCaptureModeRelaxed, "cudaStreamCaptureMode");
  require(!is_legacy(*stream), cudaErrorStreamCaptureUnsupported, "the legacy default stream cannot capture");
  require(!stream->captured, cudaErrorIllegalState, "the stream is capturing already");
  const bool owns_graph = graph == nullptr;
  if (owns_graph) graph = create_graph();
  CapturePoint start{std::make_shared<Capture>(Capture{graph, owns_graph, mode, stream})};
  add_dependencies(start, after);
  context().open_captures.push_back(start.capture);
  stream->captured = std::move(start);
}

void end_capture(cudaStream_t handle, cudaGraph_t* graph) {
  const auto stream = stream_of(handle);
  require(static_cast<bool>(stream->captured), cudaErrorIllegalState, "the stream is not capturing");
  const auto capture = stream->captured.capture;
  require(capture->origin == stream, cudaErrorStreamCaptureUnmatched, "the capture began in another stream");
  require(capture->mode == cudaStreamCaptureModeRelaxed || capture->thread == std::this_thread::get_id(),
          cudaErrorStreamCaptureWrongThread, "the capture began on another thread");

  const bool is_intact = capture->status == cudaStreamCaptureStatusActive;
  const bool is_whole = is_intact && is_joined(*capture);
  close(*capture);
  if (graph) *graph = is_whole ? capture->graph : nullptr;
  if (!is_whole && capture->owns_graph) destroy_graph(capture->graph);
  if (!is_intact) throw ApiError{cudaErrorStreamCaptureInvalidated, {}};
  require(is_whole, cudaErrorStreamCaptureUnjoined,
          "this stream has not waited for the last work of another stream in the capture");
}

void add_dependencies(CapturePoint& point, std::span<const cudaGraphNode_t> more) {
  for (const cudaGraphNode_t node : more) {
    node_in(point.capture->graph, node);
    if (std::ranges::count(point.after, node) == 0) point.after.push_back(node);
  }
}

cudaStreamCaptureStatus status_of(const StreamState& stream) {
  // This is how a program asks whether it may use the legacy stream, so it is no finding, and breaks no
  // capture.
  if (std::ranges::any_of(context().open_captures,
                          [&](const auto& capture) { return would_wait_for(stream, *capture); }))
    throw ApiError{cudaErrorStreamCaptureImplicit, {}};
  return stream.captured ? stream.captured.capture->status : cudaStreamCaptureStatusNone;
}

void exchange_capture_mode(cudaStreamCaptureMode* mode) {
  require_enumerator(deref(mode, "the pointer to the mode"), cudaStreamCaptureModeRelaxed,
                     "cudaStreamCaptureMode");
  std::swap(*mode, thread_mode);
}

}  // namespace warpsan::runtime
