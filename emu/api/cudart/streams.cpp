// Streams, events and host functions.
#include <algorithm>

#include "runtime/context/context.h"
#include "runtime/context/graphs/capture.h"
#include "streams/host_function.h"

using namespace warpsan;
using namespace warpsan::runtime;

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
  return device_call([&] { context().streams.remove(stream); });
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
    deref(id) = name.id * context().devices.size() + name.device;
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

cudaError_t cudaStreamCopyAttributes(cudaStream_t to, cudaStream_t from) {
  return call([&] {
    stream_of(to)->attributes = stream_of(from)->attributes;
    stream_of(to)->priority = stream_of(from)->priority;
  });
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  return device_call([&] { context().scheduler.wait(end_of(stream)); });
}

cudaError_t cudaStreamQuery(cudaStream_t stream) {
  return device_call([&] { require_finished(end_of(stream)); });
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream_handle, cudaEvent_t event_handle, unsigned flags) {
  return device_call([&] { wait_for_event(stream_handle, event_handle, flags); });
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
  return device_call([&] { launch_host_function(handle, function, user_data); });
}

cudaError_t cudaEventCreate(cudaEvent_t* event) {
  return device_call([&] { create_event(event, cudaEventDefault); });
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
  return device_call([&] { create_event(event, flags); });
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  return device_call([&] { context().events.remove(event); });
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  return device_call([&] { record_event(event, stream, cudaEventRecordDefault); });
}

cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned flags) {
  return device_call([&] { record_event(event, stream, flags); });
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  return device_call([&] { context().scheduler.wait(end_of(*context().events[event])); });
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
  return device_call([&] { require_finished(end_of(*context().events[event])); });
}

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
  return device_call([&] { measure_elapsed_time(milliseconds, start, end); });
}

void __warpsan_use_per_thread_streams() {
  call([] { context().default_stream_is_per_thread = true; });
}
