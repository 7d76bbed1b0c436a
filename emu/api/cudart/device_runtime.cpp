// The CUDA runtime as kernels call it. See RuntimeCall in abi/primitives.h.
#include <cstring>

#include "abi/hooks.h"
#include "runtime/context/context.h"
#include "runtime/context/kernels.h"
#include "runtime/launch/child_launches.h"
#include "runtime/launch/launch_state.h"

namespace warpsan::api {
namespace {

using namespace runtime;

// The handles of streams that exist without being created.
enum BuiltInStream : std::uint8_t { of_block, legacy, of_thread, tail, fire_and_forget };

// Sets an address that no memory has.
constexpr std::uint64_t unreachable_bit = std::uint64_t{1} << 62;

std::uintptr_t new_grid_handle() { return ++context().last_grid_handle; }

class KernelCall {
 public:
  KernelCall(abi::Thread& thread, const std::uint64_t* arguments, void* result, std::uint32_t site)
      : thread_(thread),
        block_(BlockRun::of(&thread)),
        report_(block_.launch.load()->report),
        grid_(block_.launch.load()->queued),
        actor_(block_.actor(&thread, site)),
        arguments_(arguments),
        result_(result) {
    if (grid_.queues == nullptr) grid_.queues = std::make_unique<GridQueues>();
  }

  int run(RuntimeCall which) {
    const std::pair caller(actor_.block, actor_.thread);
    if (which == RuntimeCall::get_last_error || which == RuntimeCall::peek_at_last_error) {
      const auto found = queues().last_errors.find(caller);
      if (found == queues().last_errors.end()) return cudaSuccess;
      return which == RuntimeCall::get_last_error ? std::exchange(found->second, 0) : found->second;
    }
    if (which == RuntimeCall::synchronize) return wait_for_children();

    const cudaError_t error = [&] {
      const KernelCaller scope(report_.where(actor_.site), grid_.tree->device());
      return dispatch(which);
    }();
    if (passes_own_memory_) block_.fail(&thread_, Fault::illegal_address);
    if (error != cudaSuccess) queues().last_errors[caller] = error;
    return error;
  }

 private:
  template <class T>
  [[nodiscard]] T argument(unsigned index) const {
    T value;
    std::memcpy(&value, arguments_ + index, sizeof value);
    return value;
  }
  template <class T>
  [[nodiscard]] T* result() const {
    return static_cast<T*>(result_);
  }
  [[nodiscard]] GridQueues& queues() const { return *grid_.queues; }

  cudaError_t dispatch(RuntimeCall which) {
    switch (which) {
      case RuntimeCall::set_last_error:
        return argument<cudaError_t>(0);
      case RuntimeCall::error_name:
        return give_text(cudaGetErrorName(argument<cudaError_t>(0)));
      case RuntimeCall::error_string:
        return give_text(cudaGetErrorString(argument<cudaError_t>(0)));
      case RuntimeCall::device:
        return cudaGetDevice(result<int>());
      case RuntimeCall::device_count:
        return cudaGetDeviceCount(result<int>());
      case RuntimeCall::device_attribute:
        return cudaDeviceGetAttribute(result<int>(), argument<cudaDeviceAttr>(0), argument<int>(1));
      case RuntimeCall::device_limit:
        return cudaDeviceGetLimit(result<std::size_t>(), argument<cudaLimit>(0));
      case RuntimeCall::cache_config:
        return cudaDeviceGetCacheConfig(result<cudaFuncCache>());
      case RuntimeCall::kernel_attributes:
        return cudaFuncGetAttributes(result<cudaFuncAttributes>(), argument<const void*>(0));
      case RuntimeCall::occupancy:
        return cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
            result<int>(), argument<const void*>(0), argument<int>(1), arguments_[2], arguments_[3]);
      default:
        const char* name = report_.site(actor_.site).operation;
        return call([&] { use_queues(which); },
                    which == RuntimeCall::launch || name == nullptr ? "the launch from device code" : name);
    }
  }

  cudaError_t give_text(const char* text) const {
    modules().add_literal(text);
    *result<const char*>() = text;
    return cudaSuccess;
  }

  void use_queues(RuntimeCall which) {
    switch (which) {
      case RuntimeCall::create_stream:
        require_flags(arguments_[0], cudaStreamNonBlocking);
        *result<std::uintptr_t>() = new_grid_handle();
        queues().streams[{*result<std::uintptr_t>(), {}, {}}].id = *result<std::uintptr_t>();
        return;
      case RuntimeCall::destroy_stream:
        require(arguments_[0] > fire_and_forget, cudaErrorInvalidResourceHandle,
                "the stream was not created");
        stream_at(0);
        queues().streams.erase({arguments_[0], {}, {}});
        return;
      case RuntimeCall::create_event:
        require(arguments_[0] == cudaEventDisableTiming,
                "a kernel's events need the flag cudaEventDisableTiming");
        queues().events.try_emplace(*result<std::uintptr_t>() = new_grid_handle());
        return;
      case RuntimeCall::destroy_event:
        event_at(0);
        queues().events.erase(arguments_[0]);
        return;
      case RuntimeCall::record_event:
        event_at(1) = stream_for_events().ends;
        return;
      case RuntimeCall::wait_for_event: {
        StreamEnds& ends = stream_for_events().ends;
        for (const auto& [stream, number] : event_at(1)) ends[stream] = std::max(ends[stream], number);
        return;
      }
      case RuntimeCall::copy: {
        const cudaMemcpy3DParms& copy = *argument<const cudaMemcpy3DParms*>(1);
        require(copy.kind == cudaMemcpyDeviceToDevice, cudaErrorInvalidMemcpyDirection,
                "a kernel can copy only from the device to the device");
        return queue_transfer(work_for(copy_of(copy)));
      }
      case RuntimeCall::fill: {
        const cudaPitchedPtr& to = *argument<const cudaPitchedPtr*>(1);
        return queue_transfer(work_for(Fill{{to.ptr, to.pitch, to.pitch * to.ysize},
                                            *argument<const cudaExtent*>(2),
                                            argument<std::uint8_t>(3)}));
      }
      default:
        return launch();
    }
  }

  GridQueues::Stream& stream_at(unsigned index) {
    const std::uintptr_t handle = arguments_[index] == legacy ? std::uintptr_t{of_block} : arguments_[index];
    const GridQueues::StreamKey key{handle, handle <= of_thread ? actor_.block : BlockId{},
                                    handle == of_thread ? actor_.thread : ThreadId{}};
    require(handle <= fire_and_forget || queues().streams.contains(key), cudaErrorInvalidResourceHandle,
            "the stream is not one that this grid has created and not yet destroyed");
    GridQueues::Stream& stream = queues().streams[key];
    if (stream.id == 0 || handle == fire_and_forget) stream = {new_grid_handle()};
    return stream;
  }

  GridQueues::Stream& stream_for_events() {
    require(arguments_[0] != tail && arguments_[0] != fire_and_forget,
            "cudaStreamTailLaunch and cudaStreamFireAndForget take no events");
    return stream_at(0);
  }

  StreamEnds& event_at(unsigned index) {
    const auto found = queues().events.find(arguments_[index]);
    require(found != queues().events.end(), cudaErrorInvalidResourceHandle,
            "the event is not one that this grid has created and not yet destroyed");
    return found->second;
  }

  void launch() {
    const abi::Kernel* kernel = modules().find_kernel(argument<const void*>(1));
    require(kernel != nullptr && kernel->entry == argument<decltype(kernel->entry)>(1),
            cudaErrorInvalidDeviceFunction,
            "the function is not a kernel whose address device code has taken");
    QueuedLaunch child;
    try {
      child.config = accept_shape(*kernel, {argument<const void*>(1), *argument<const dim3*>(3),
                                            *argument<const dim3*>(4), nullptr, arguments_[5]});
    } catch (ApiError& error) {
      error.code = cudaErrorInvalidConfiguration;
      throw;
    }
    const auto* parameters = argument<const std::byte*>(2);
    require(parameters != nullptr || kernel->parameter_bytes == 0, "the parameter buffer is null");
    child.config.parameters.assign(parameters, parameters + kernel->parameter_bytes);
    hide_own_memory(child.config);
    child.actor = {Actor::Type::launch, kernel->name, call_site()};
    queue(std::move(child));
  }

  // The child may get the very stack and shared window of this block, where such a pointer would seem to
  // work.
  void hide_own_memory(LaunchConfig& child) {
    for (std::size_t offset = 0; offset + sizeof(void*) <= child.parameters.size(); offset += sizeof(void*)) {
      std::uintptr_t word = 0;
      std::memcpy(&word, &child.parameters[offset], sizeof word);
      const Space space = __warpsan_find_space(&thread_, reinterpret_cast<const void*>(word));
      if (space != Space::shared && space != Space::local) continue;
      if (std::ranges::count(child.kernel->pointers, offset, &abi::PointerParameter::offset) > 0)
        report_own_memory(*child.kernel, word);
      word |= unreachable_bit;
      std::memcpy(&child.parameters[offset], &word, sizeof word);
    }
  }

  void report_own_memory(const abi::Kernel& child, std::uintptr_t address) {
    passes_own_memory_ = true;
    report_.add(Kind::invalid_pointer, actor_, actor_.site, [&](Finding& finding) {
      finding.message = fmt::format("the launch gives `{}` a pointer to {}", child.name,
                                    report_.memory_name(address, thread_.block->shared, actor_.site));
      finding.at(report_.where(actor_.site), "launch", "launched by " + report_.thread_name(actor_.thread));
      finding.why = "shared and local memory are private, and a child grid cannot reach them";
      finding.fix = "pass the value itself, or keep it in global memory";
    });
  }

  void queue_transfer(Work work) {
    QueuedLaunch child;
    child.actor = work.actor;
    child.transfer = std::move(work);
    queue(std::move(child));
  }

  // The stream is the first argument.
  void queue(QueuedLaunch child) {
    GridQueues::Stream& stream = stream_at(0);
    child.block = actor_.block;
    child.thread = actor_.thread;
    child.is_tail = arguments_[0] == tail;
    child.past = block_.order.on_launch(actor_.thread, actor_.site);
    child.completion = completion_of(0);
    if (!child.is_tail) {
      GridQueues::Children& children = queues().children[actor_.block];
      ++children.incomplete;
      child.completion = completion_of(++children.launched);
    }
    grid_.tree->queue(grid_, std::move(child), stream);
  }

  // A block's children count as a sequence of writes by no thread, which a wait follows. There is no child 0.
  [[nodiscard]] check::Record completion_of(std::uint32_t child) const {
    return {.block = BlockId{UINT64_MAX},
            .sequence = child == 0 ? 0 : std::uint64_t{1} << 63 | number(actor_.block),
            .position = child,
            .tick = UINT32_MAX};
  }

  int wait_for_children() {
    const GridQueues::Children& children = queues().children[actor_.block];
    const std::uint32_t launched = children.launched;
    abi::LoopWatch watch{};
    while (children.incomplete > 0) block_.thread_engine.pass_loop(watch, 0, number(actor_.site));
    block_.thread_engine.pass_loop(watch, 1, number(actor_.site));  // The loop has been left.
    if (launched > 0) block_.order.follow(actor_.thread, completion_of(launched));
    return cudaSuccess;
  }

  abi::Thread& thread_;
  BlockRun& block_;
  check::LaunchReport& report_;
  QueuedLaunch& grid_;
  check::Actor actor_;
  const std::uint64_t* arguments_;
  void* result_;
  bool passes_own_memory_ = false;
};

}  // namespace
}  // namespace warpsan::api

int warpsan::__warpsan_call_runtime(abi::Thread* thread, RuntimeCall which, const std::uint64_t* arguments,
                                    void* result, std::uint32_t site) {
  return api::KernelCall(*thread, arguments, result, site).run(which);
}
