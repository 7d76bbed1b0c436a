// Streams and events behind their handles, and the ways of queueing work.
#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <memory>
#include <vector>

#include "runtime/context/call.h"
#include "streams/stream.h"

namespace warpsan::runtime {

inline constexpr int least_priority = 0;
inline constexpr int greatest_priority = -5;

struct Capture;

// Where a capturing stream, or an event recorded in one, stands in the graph.
struct CapturePoint {
  std::shared_ptr<Capture> capture{};
  std::vector<cudaGraphNode_t> after{};

  // Whether the capture is still going on.
  explicit operator bool() const;
};

struct StreamState {
  Stream queue;
  int priority = 0;
  std::map<cudaStreamAttrID, cudaStreamAttrValue> attributes{};
  CapturePoint captured{};
  const void* context = nullptr;  // See created_context().
};

struct Event {
  using Time = std::chrono::steady_clock::time_point;

  int device = 0;
  bool is_timed = true;
  StreamClock clock{};           // Of the latest record.
  std::shared_ptr<Time> time{};  // Null until a timed event is recorded; set when `clock` is reached.
  CapturePoint captured{};

  // Records it after `position`, and advances that.
  void record(Position& position);
};

// Null, cudaStreamLegacy and cudaStreamPerThread are the current device's.
std::shared_ptr<StreamState> stream_of(cudaStream_t handle);

// The stream is not capturing.
void enqueue(StreamState& stream, Work work);

// A work that does `action` as soon as it is ready, under the lock.
Work instant_work(const Actor& actor, std::function<void(Step&)> action);

Work host_function_work(cudaHostFn_t function, void* user_data);

void create_stream(cudaStream_t* handle, unsigned flags, int priority);
void create_event(cudaEvent_t* handle, unsigned flags);
void record_event(cudaEvent_t event_handle, cudaStream_t stream_handle, unsigned flags);
void wait_for_event(cudaStream_t stream_handle, cudaEvent_t event_handle, unsigned flags);
void measure_elapsed_time(float* milliseconds, cudaEvent_t start, cudaEvent_t end);
void launch_host_function(cudaStream_t handle, cudaHostFn_t function, void* user_data);

// What the host waits for when it synchronises with the stream or the event.
StreamClock end_of(cudaStream_t handle);
const StreamClock& end_of(const Event& event);

// A failure counts as an end, so that the call returns the sticky error.
void require_finished(const StreamClock& clock);

}  // namespace warpsan::runtime
