// What the functions of the CUDA runtime share: devices, streams, events and the scheduler.
//
// Invariant: all of it is guarded by the scheduler's mutex. A wait releases that, so a call that waits holds
// a shared_ptr to what it uses afterwards.
#pragma once

#include <array>
#include <chrono>
#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <vector>

#include "api/cudart/handles.h"
#include "memory/allocation.h"
#include "model/gpu.h"
#include "streams/stream.h"

namespace warpsan::api {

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

// What cudaDeviceReset puts back.
struct DeviceSettings {
  unsigned flags = 0;
  // By cudaLimit.
  std::array<std::size_t, 7> limits{1024, 1 << 20, 8 << 20, 2, 2048, 64, 0};
  cudaFuncCache cache = cudaFuncCachePreferNone;
  cudaSharedMemConfig banks = cudaSharedMemBankSizeFourByte;
  std::set<int> peers{};  // Whose memory its kernels may address.
  std::map<const abi::Kernel*, std::map<cudaFuncAttribute, int>> kernel_attributes{};
};

struct Device {
  DeviceQueues queues;
  std::shared_ptr<StreamState> legacy_stream;
  std::map<std::uint64_t, std::shared_ptr<StreamState>> thread_streams;
  DeviceSettings settings;
};

struct State {
  State();

  std::unique_ptr<StreamObserver> race_checker;  // Null if that check is off.
  Scheduler scheduler;
  std::deque<Device> devices;
  Handles<cudaStream_t, StreamState> streams{"stream"};
  Handles<cudaEvent_t, Event> events{"event"};
  std::uint64_t stream_count = 0;
  bool default_stream_is_per_thread = false;
};

// Never destroyed, because static destructors may still call CUDA.
State& state();

const Gpu& gpu();
// The card's, or less if this machine cannot back that much.
std::size_t device_memory_bytes();

// The calling thread's device.
int& current_device();
Device& device_at(int ordinal);
inline Device& device() { return device_at(current_device()); }

// Null, cudaStreamLegacy and cudaStreamPerThread are the current device's.
std::shared_ptr<StreamState> stream_of(cudaStream_t handle);

// The stream is not capturing.
void enqueue(StreamState& stream, Work work);

// A work that does `action` as soon as it is ready, under the lock.
Work instant_work(const Actor& actor, std::function<void(Step&)> action);

Work host_function_work(cudaHostFn_t function, void* user_data);

}  // namespace warpsan::api
