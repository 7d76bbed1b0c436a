#include "runtime/context/streams.h"

#include <algorithm>
#include <utility>

#include "runtime/context/context.h"
#include "runtime/context/graphs/capture.h"
#include "runtime/context/graphs/nodes.h"
#include "streams/host_function.h"

namespace warpsan::runtime {
namespace {

std::shared_ptr<StreamState> thread_stream() {
  thread_local const std::uint64_t thread = ++context().stream_count;
  auto& stream = device().thread_streams[thread];
  if (!stream)
    stream = std::make_shared<StreamState>(
        StreamState{Stream({StreamName::Type::per_thread, thread, current_device()}, device().queues)});
  return stream;
}

}  // namespace

void Event::record(Position& position) {
  if (is_timed) {
    time = std::make_shared<Time>();
    context().scheduler.submit(
        instant_work(call_actor(), [time = time](Step&) { *time = Time::clock::now(); }), position);
  }
  clock = position.clock;
  captured = {};
}

std::shared_ptr<StreamState> stream_of(cudaStream_t handle) {
  if (!handle) handle = context().default_stream_is_per_thread ? cudaStreamPerThread : cudaStreamLegacy;
  if (handle == cudaStreamPerThread) return thread_stream();
  if (handle != cudaStreamLegacy) return context().streams[handle];
  return device().legacy_stream;
}

void enqueue(StreamState& stream, Work work) {
  stream.queue.submit(context().scheduler, std::move(work));
  context().scheduler.limit_backlog();
}

Work instant_work(const Actor& actor, std::function<void(Step&)> action) {
  return {actor, Urgency::instant, false, [action = std::move(action)](Step& step) {
            action(step);
            return Progress::finished;
          }};
}

Work host_function_work(cudaHostFn_t function, void* user_data) {
  require(function != nullptr, "the function is null");
  return warpsan::host_function_work(call_name(), call_site(), [=](int error) {
    if (error == cudaSuccess) function(user_data);
  });
}

void create_stream(cudaStream_t* handle, unsigned flags, int priority) {
  cudaStream_t& result = deref(handle);
  require_flags(flags, cudaStreamNonBlocking);
  const StreamName name{flags != 0 ? StreamName::Type::non_blocking : StreamName::Type::blocking,
                        ++context().stream_count, current_device(), call_site()};
  result = context().streams.add(std::make_shared<StreamState>(
      StreamState{Stream(name, device().queues), std::clamp(priority, greatest_priority, least_priority)}));
  context().streams[result]->context = created_context();
}

void create_event(cudaEvent_t* handle, unsigned flags) {
  cudaEvent_t& result = deref(handle);
  require_flags(flags, cudaEventBlockingSync | cudaEventDisableTiming | cudaEventInterprocess);
  const bool is_timed = (flags & cudaEventDisableTiming) == 0;
  require(!is_timed || (flags & cudaEventInterprocess) == 0,
          "an interprocess event needs cudaEventDisableTiming");
  result = context().events.add(std::make_shared<Event>(Event{current_device(), is_timed}));
}

void record_event(cudaEvent_t event_handle, cudaStream_t stream_handle, unsigned flags) {
  require_flags(flags, cudaEventRecordExternal);
  const auto event = context().events[event_handle];
  const auto stream = stream_of(stream_handle);
  require(event->device == stream->queue.name().device, cudaErrorInvalidResourceHandle,
          "the event belongs to device {}, and the stream to device {}", event->device,
          stream->queue.name().device);
  if (!is_capturing(*stream)) {
    Position position = stream->queue.end();
    event->record(position);
    stream->queue.follow(position);
  } else if (flags == cudaEventRecordExternal) {
    capture_node(*stream, record_action(event_handle));
  } else {
    event->captured = stream->captured;
  }
}

void wait_for_event(cudaStream_t stream_handle, cudaEvent_t event_handle, unsigned flags) {
  require_flags(flags, cudaEventWaitExternal);
  const auto event = context().events[event_handle];
  const auto stream = stream_of(stream_handle);
  if (is_capturing(*stream) && flags == cudaEventWaitExternal)
    return capture_node(*stream, wait_action(event_handle));
  if (stream->captured || event->captured) return capture_wait(stream, *event);
  stream->queue.follow(event->clock);
}

void measure_elapsed_time(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
  float& result = deref(milliseconds);
  const Event first = *context().events[start];
  const Event second = *context().events[end];
  require(first.is_timed && second.is_timed, cudaErrorInvalidResourceHandle,
          "an event was created with cudaEventDisableTiming");
  require(first.time && second.time, cudaErrorInvalidResourceHandle, "the {} event was never recorded",
          first.time ? "end" : "start");
  require(first.device == second.device, cudaErrorInvalidResourceHandle,
          "the events belong to different devices");
  StreamClock both = end_of(first);
  both.join(end_of(second));
  require_finished(both);
  result = std::chrono::duration<float, std::milli>(*second.time - *first.time).count();
}

void launch_host_function(cudaStream_t handle, cudaHostFn_t function, void* user_data) {
  const auto stream = stream_of(handle);
  if (is_capturing(*stream)) return capture_node(*stream, host_action({function, user_data}));
  enqueue(*stream, host_function_work(function, user_data));
}

StreamClock end_of(cudaStream_t handle) {
  const auto stream = stream_of(handle);
  require_not_capturing(*stream);
  require_no_strict_capture();
  return stream->queue.end().clock;
}

const StreamClock& end_of(const Event& event) {
  require_not_captured(event);
  require_no_strict_capture();
  return event.clock;
}

void require_finished(const StreamClock& clock) {
  require_ready(context().scheduler.poll(clock) || context().scheduler.sticky_error() != 0);
}

}  // namespace warpsan::runtime
