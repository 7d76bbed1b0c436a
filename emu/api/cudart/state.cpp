#include "api/cudart/state.h"

#include <utility>

#include "api/cudart/memory.h"
#include "check/streams/stream_races.h"
#include "runtime/context/modules.h"
#include "runtime/launch/kernel_filter.h"
#include "runtime/session/session.h"
#include "streams/host_function.h"

namespace warpsan::api {
namespace {

std::unique_ptr<StreamObserver> make_race_checker() {
  if (!options().enabled(Kind::stream_race)) return nullptr;
  return std::make_unique<StreamRaceChecker>(arena(), findings());
}

std::shared_ptr<StreamState> make_default_stream(StreamName::Type type, std::uint64_t id, int ordinal,
                                                 Device& device) {
  return std::make_shared<StreamState>(StreamState{Stream({type, id, ordinal}, device.queues)});
}

std::shared_ptr<StreamState> thread_stream() {
  thread_local const std::uint64_t thread = ++state().stream_count;
  auto& stream = device().thread_streams[thread];
  if (!stream) stream = make_default_stream(StreamName::Type::per_thread, thread, current_device(), device());
  return stream;
}

void finish_run() {
  // The program may be exiting from inside a runtime call, through a signal handler.
  for (int tries = 0; !state().scheduler.mutex().try_lock(); ++tries) {
    if (tries == 1000) return;
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  const std::lock_guard lock(state().scheduler.mutex(), std::adopt_lock);
  state().scheduler.finish();
  report_leaks(std::nullopt);
  note_unchecked_kernels();
}

}  // namespace

State::State() : race_checker(make_race_checker()), scheduler(options().seed, race_checker.get()) {
  for (int ordinal = 0; std::cmp_less(ordinal, options().devices); ++ordinal) {
    Device& device = devices.emplace_back();
    device.legacy_stream = make_default_stream(StreamName::Type::legacy, 0, ordinal, device);
  }
  before_summary(finish_run);
}

State& state() {
  static auto* const instance = new State;
  return *instance;
}

const Gpu& gpu() { return gpu_for(compiled_arch()); }

int& current_device() {
  thread_local int ordinal = 0;
  return ordinal;
}

Device& device_at(int ordinal) {
  const std::size_t count = state().devices.size();
  require(ordinal >= 0 && std::cmp_less(ordinal, count), cudaErrorInvalidDevice,
          "there is no device {}; this run has {}, and --devices sets how many", ordinal, count);
  return state().devices[ordinal];
}

std::shared_ptr<StreamState> stream_of(cudaStream_t handle) {
  if (!handle) handle = state().default_stream_is_per_thread ? cudaStreamPerThread : cudaStreamLegacy;
  if (handle == cudaStreamPerThread) return thread_stream();
  if (handle != cudaStreamLegacy) return state().streams[handle];
  return device().legacy_stream;
}

void enqueue(StreamState& stream, Work work) {
  stream.queue.submit(state().scheduler, std::move(work));
  state().scheduler.limit_backlog();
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

}  // namespace warpsan::api

void __warpsan_use_per_thread_streams() {
  warpsan::api::call([] { warpsan::api::state().default_stream_is_per_thread = true; });
}
