// Streams, events and host functions.
#include <algorithm>

#include "api/cudart/graph.h"
#include "api/cudart/state.h"
#include "streams/host_function.h"

namespace warpsan::api {
namespace {

constexpr int least_priority = 0;
constexpr int greatest_priority = -5;

void create_stream(cudaStream_t* handle, unsigned flags, int priority) {
  cudaStream_t& result = deref(handle);
  require_flags(flags, cudaStreamNonBlocking);
  const StreamName name{flags != 0 ? StreamName::Type::non_blocking : StreamName::Type::blocking,
                        ++state().stream_count, current_device(), call_site()};
  result = state().streams.add(std::make_shared<StreamState>(
      StreamState{Stream(name, device().queues), std::clamp(priority, greatest_priority, least_priority)}));
}

void create_event(cudaEvent_t* handle, unsigned flags) {
  cudaEvent_t& result = deref(handle);
  require_flags(flags, cudaEventBlockingSync | cudaEventDisableTiming | cudaEventInterprocess);
  const bool is_timed = (flags & cudaEventDisableTiming) == 0;
  require(!is_timed || (flags & cudaEventInterprocess) == 0,
          "an interprocess event needs cudaEventDisableTiming");
  result = state().events.add(std::make_shared<Event>(Event{current_device(), is_timed}));
}

void record_event(cudaEvent_t event_handle, cudaStream_t stream_handle, unsigned flags) {
  require_flags(flags, cudaEventRecordExternal);
  const auto event = state().events[event_handle];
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

// What the host waits for when it synchronises with the stream or the event.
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

// A failure counts as an end, so that the call returns the sticky error.
void require_finished(const StreamClock& clock) {
  require_ready(state().scheduler.poll(clock) || state().scheduler.sticky_error() != 0);
}

}  // namespace

void Event::record(Position& position) {
  if (is_timed) {
    time = std::make_shared<Time>();
    state().scheduler.submit(instant_work(call_actor(), [time = time](Step&) { *time = Time::clock::now(); }),
                             position);
  }
  clock = position.clock;
  captured = {};
}

}  // namespace warpsan::api

using namespace warpsan;
using namespace warpsan::api;

cudaError_t cudaStreamCreate(cudaStream_t* stream) {
  return device_call([&] { create_stream(stream, cudaStreamDefault, least_priority); });
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
  return device_call([&] { create_stream(stream, flags, least_priority); });
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned flags, int priority) {
  return device_call([&] { create_stream(stream, flags, priority); });
}

cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest) {
  if (least) *least = least_priority;
  if (greatest) *greatest = greatest_priority;
  return cudaSuccess;
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  return device_call([&] { state().streams.remove(stream); });
}

cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned* flags) {
  return call([&] {
    deref(flags) = stream_of(stream)->queue.is_blocking() ? cudaStreamDefault : cudaStreamNonBlocking;
  });
}

cudaError_t cudaStreamGetPriority(cudaStream_t stream, int* priority) {
  return call([&] { deref(priority) = stream_of(stream)->priority; });
}

cudaError_t cudaStreamGetDevice(cudaStream_t stream, int* device) {
  return call([&] { deref(device) = stream_of(stream)->queue.name().device; });
}

cudaError_t cudaStreamGetId(cudaStream_t stream, unsigned long long* id) {
  return call([&] {
    const StreamName name = stream_of(stream)->queue.name();
    deref(id) = name.id * state().devices.size() + name.device;
  });
}

// All that a stream has are hints for caches and for the hardware's scheduler.
cudaError_t cudaStreamSetAttribute(cudaStream_t stream, cudaStreamAttrID attribute,
                                   const cudaStreamAttrValue* value) {
  return call([&] {
    const cudaStreamAttrValue& given = deref(value, "the value");
    stream_of(stream)->attributes[attribute] = given;
    if (attribute == cudaStreamAttributePriority)
      stream_of(stream)->priority = std::clamp(given.priority, greatest_priority, least_priority);
  });
}

cudaError_t cudaStreamGetAttribute(cudaStream_t stream, cudaStreamAttrID attribute,
                                   cudaStreamAttrValue* value) {
  return call([&] {
    deref(value) = stream_of(stream)->attributes[attribute];
    if (attribute == cudaStreamAttributePriority) value->priority = stream_of(stream)->priority;
  });
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  return device_call([&] { state().scheduler.wait(end_of(stream)); });
}

cudaError_t cudaStreamQuery(cudaStream_t stream) {
  return device_call([&] { require_finished(end_of(stream)); });
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream_handle, cudaEvent_t event_handle, unsigned flags) {
  return device_call([&] {
    require_flags(flags, cudaEventWaitExternal);
    const auto event = state().events[event_handle];
    const auto stream = stream_of(stream_handle);
    if (is_capturing(*stream) && flags == cudaEventWaitExternal)
      return capture_node(*stream, wait_action(event_handle));
    if (stream->captured || event->captured) return capture_wait(stream, *event);
    stream->queue.follow(event->clock);
  });
}

cudaError_t cudaStreamAddCallback(cudaStream_t handle, cudaStreamCallback_t callback, void* user_data,
                                  unsigned flags) {
  return device_call([&] {
    require_flags(flags, 0);
    require(callback != nullptr, "the callback is null");
    const auto stream = stream_of(handle);
    require_not_capturing(*stream);
    const auto function = [=](int error) { callback(handle, static_cast<cudaError_t>(error), user_data); };
    enqueue(*stream, warpsan::host_function_work(call_name(), call_site(), function));
  });
}

cudaError_t cudaLaunchHostFunc(cudaStream_t handle, cudaHostFn_t function, void* user_data) {
  return device_call([&] {
    const auto stream = stream_of(handle);
    if (is_capturing(*stream)) return capture_node(*stream, host_action({function, user_data}));
    enqueue(*stream, api::host_function_work(function, user_data));
  });
}

cudaError_t cudaEventCreate(cudaEvent_t* event) {
  return device_call([&] { create_event(event, cudaEventDefault); });
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
  return device_call([&] { create_event(event, flags); });
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  return device_call([&] { state().events.remove(event); });
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  return device_call([&] { record_event(event, stream, cudaEventRecordDefault); });
}

cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned flags) {
  return device_call([&] { record_event(event, stream, flags); });
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  return device_call([&] { state().scheduler.wait(end_of(*state().events[event])); });
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
  return device_call([&] { require_finished(end_of(*state().events[event])); });
}

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
  return device_call([&] {
    float& result = deref(milliseconds);
    const Event first = *state().events[start];
    const Event second = *state().events[end];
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
  });
}
