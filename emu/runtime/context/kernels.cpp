#include "runtime/context/kernels.h"

#include <algorithm>
#include <cstring>
#include <span>
#include <utility>

#include "abi/async.h"
#include "runtime/context/context.h"
#include "runtime/context/graphs/capture.h"
#include "runtime/context/graphs/nodes.h"
#include "runtime/launch/child_launches.h"
#include "runtime/session/session.h"

namespace warpsan::runtime {
namespace {

int attribute_of(const abi::Kernel& kernel, cudaFuncAttribute attribute, int unset) {
  const auto& kernels = device().settings.kernel_attributes;
  const auto own = kernels.find(&kernel);
  return own != kernels.end() && own->second.contains(attribute) ? own->second.at(attribute) : unset;
}

std::size_t dynamic_shared_limit(const abi::Kernel& kernel) {
  const int left = Gpu::shared_bytes_without_opt_in - static_cast<int>(kernel.static_shared_bytes);
  return attribute_of(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, std::max(left, 0));
}

std::uint64_t thread_limit(const abi::Kernel& kernel) {
  return kernel.max_threads != 0 ? std::min<std::uint64_t>(kernel.max_threads, Gpu::threads_per_block)
                                 : Gpu::threads_per_block;
}

Dim3 checked_shape(const abi::Kernel& kernel, const char* noun, dim3 shape, Dim3 largest) {
  require(shape.x != 0 && shape.y != 0 && shape.z != 0, "the {} of `{}` is empty: ({}, {}, {})", noun,
          kernel.name, shape.x, shape.y, shape.z);
  require(shape.x <= largest.x && shape.y <= largest.y && shape.z <= largest.z,
          "the {} of `{}` is ({}, {}, {}), and the limit is ({}, {}, {})", noun, kernel.name, shape.x,
          shape.y, shape.z, largest.x, largest.y, largest.z);
  return {shape.x, shape.y, shape.z};
}

// From __cluster_dims__ or cudaFuncSetAttribute; zeros if neither has given it.
Dim3 required_cluster(const abi::Kernel& kernel) {
  const auto extent = [&](cudaFuncAttribute attribute, unsigned axis) {
    return static_cast<std::uint32_t>(attribute_of(kernel, attribute, kernel.cluster[axis]));
  };
  return {extent(cudaFuncAttributeRequiredClusterWidth, 0), extent(cudaFuncAttributeRequiredClusterHeight, 1),
          extent(cudaFuncAttributeRequiredClusterDepth, 2)};
}

void accept_cluster(const LaunchRequest& request, LaunchConfig& config) {
  const abi::Kernel& kernel = *config.kernel;
  const Dim3 required = required_cluster(kernel);
  config.has_explicit_cluster = request.cluster || required.volume() != 0;
  require(config.has_explicit_cluster || kernel.cluster[3] == 0, cudaErrorInvalidClusterSize,
          "`{}` has __cluster_dims__(), so its launch must give a cluster", kernel.name);
  if (!config.has_explicit_cluster) return;
  const auto [x, y, z] = config.cluster =
      request.cluster ? Dim3{request.cluster->x, request.cluster->y, request.cluster->z} : required;
  require(required.volume() == 0 || config.cluster == required, cudaErrorInvalidClusterSize,
          "`{}` needs clusters of ({}, {}, {}), not ({}, {}, {})", kernel.name, required.x, required.y,
          required.z, x, y, z);
  const int largest = largest_cluster(kernel);
  require(config.cluster.volume() != 0 && std::cmp_less_equal(config.cluster.volume(), largest),
          cudaErrorInvalidClusterSize, "a cluster of `{}` has {} blocks, and the limit on the {} is {}",
          kernel.name, config.cluster.volume(), gpu().name, largest);
  require(config.grid.x % x == 0 && config.grid.y % y == 0 && config.grid.z % z == 0,
          cudaErrorInvalidClusterSize,
          "the grid of `{}`, ({}, {}, {}), is no multiple of its cluster, ({}, {}, {})", kernel.name,
          config.grid.x, config.grid.y, config.grid.z, x, y, z);
}

// The memory of other devices that kernels on the current one may not address.
std::vector<Held> closed_memory() {
  std::vector<Held> closed;
  if (context().devices.size() == 1 || !options().enabled(Kind::invalid_pointer)) return closed;
  for (Allocation* allocation : arena().live()) {
    if (!is_accessible(*allocation, current_device())) closed.emplace_back(allocation);
  }
  return closed;
}

// Steps one launch. It has no state of its own until the first step.
class LaunchRunner {
 public:
  explicit LaunchRunner(LaunchConfig config)
      : config_(std::move(config)), device_(current_device()), closed_(closed_memory()) {}

  Progress operator()(Step& step) {
    const Progress progress = step.error != 0 ? Progress::finished : advance(step);
    if (progress == Progress::finished) launch_.reset();
    return progress;
  }

 private:
  Progress advance(Step& step) {
    if (config_.kernel->entry == nullptr) return fail_as_unloaded(step);
    if (!launch_) {
      config_.serial = step.launch_serial;
      launch_ =
          std::make_shared<LaunchTree>(config_, device_, step.keep_footprint || is_given_closed_memory());
    }
    if (step.give_up) launch_->abandon();
    const Launch::Status status = step.give_up ? Launch::Status::failed : launch_->resume();
    step.touches = launch_->take_footprint();
    if (status == Launch::Status::failed) step.error = launch_->error();
    if (touched_closed_memory(step.touches)) step.error = cudaErrorIllegalAddress;

    if (step.error != 0 || status == Launch::Status::finished) return Progress::finished;
    return status == Launch::Status::stalled ? Progress::stalled : Progress::paused;
  }

  // A graph may outlive the module of one of its kernels.
  Progress fail_as_unloaded(Step& step) const {
    Finding finding{Kind::api_error,
                    fmt::format("`{}` cannot run: its library has been unloaded", config_.kernel->name)};
    findings().report(std::move(finding.at(config_.site, "launch", "launched here")));
    step.error = cudaErrorInvalidDeviceFunction;
    return Progress::finished;
  }

  [[nodiscard]] const Allocation* closed_at(std::uintptr_t address) const {
    const Allocation* allocation = arena().find(address);
    const auto is_it = [&](const Held& held) { return held.get() == allocation && !held.is_freed(); };
    return std::ranges::any_of(closed_, is_it) ? allocation : nullptr;
  }

  // Any aligned word counts, since a pointer may be inside a struct. The footprint says whether it is used.
  [[nodiscard]] bool is_given_closed_memory() const {
    std::uintptr_t word = 0;
    for (std::size_t at = 0; !closed_.empty() && at + sizeof word <= config_.parameters.size();
         at += sizeof word) {
      std::memcpy(&word, &config_.parameters[at], sizeof word);
      if (closed_at(word)) return true;
    }
    return false;
  }

  [[nodiscard]] bool touched_closed_memory(const std::vector<Touch>& touches) const {
    if (closed_.empty()) return false;
    const auto touch =
        std::ranges::find_if(touches, [&](const Touch& t) { return closed_at(t.address) != nullptr; });
    if (touch == touches.end()) return false;
    const Allocation& allocation = *closed_at(touch->address);
    Finding finding{Kind::invalid_pointer,
                    fmt::format("access to {}, which is on another device", allocation.describe()),
                    config_.kernel->name};
    finding.why =
        fmt::format("the kernel's device has no peer access to this memory of device {}", allocation.device);
    finding.fix = "call cudaDeviceEnablePeerAccess, or cudaMemPoolSetAccess for memory from a pool";
    finding.at(touch->where, (touch->flags & abi::access::writes) != 0 ? "write" : "read");
    findings().report(std::move(finding.at(config_.site, "launch", "launched here")));
    return true;
  }

  LaunchConfig config_;
  int device_;
  std::vector<Held> closed_;
  std::shared_ptr<LaunchTree> launch_;
};

}  // namespace

// The rest are hints.
void apply(const cudaLaunchAttribute& attribute, LaunchRequest& request) {
  const auto& cluster = attribute.val.clusterDim;
  if (attribute.id == cudaLaunchAttributeCooperative) request.cooperative = attribute.val.cooperative != 0;
  if (attribute.id == cudaLaunchAttributeProgrammaticStreamSerialization)
    request.is_dependent = attribute.val.programmaticStreamSerializationAllowed != 0;
  if (attribute.id == cudaLaunchAttributeClusterDimension && (cluster.x | cluster.y | cluster.z) != 0)
    request.cluster = dim3(cluster.x, cluster.y, cluster.z);
  if (attribute.id == cudaLaunchAttributeProgrammaticEvent ||
      attribute.id == cudaLaunchAttributeLaunchCompletionEvent)
    unsupported("events that a launch records itself");
}

LaunchRequest request_for(const cudaLaunchConfig_t* config, const void* function, void** arguments) {
  const cudaLaunchConfig_t& given = deref(config, "the configuration");
  require(given.attrs || given.numAttrs == 0, "the list of attributes is null");
  LaunchRequest request{function, given.gridDim, given.blockDim, arguments, given.dynamicSmemBytes};
  for (const cudaLaunchAttribute& attribute : std::span(given.attrs, given.numAttrs))
    apply(attribute, request);
  return request;
}

int largest_cluster(const abi::Kernel& kernel) {
  if (gpu().arch < 90) return 1;
  return static_cast<int>(abi::max_cluster_blocks) /
         (attribute_of(kernel, cudaFuncAttributeNonPortableClusterSizeAllowed, 0) != 0 ? 1 : 2);
}

LaunchConfig accept_shape(const abi::Kernel& kernel, const LaunchRequest& request) {
  LaunchConfig config{&kernel, checked_shape(kernel, "grid", request.grid, Gpu::largest_grid),
                      checked_shape(kernel, "block", request.block, Gpu::largest_block),
                      request.shared_bytes};
  const std::uint64_t threads = config.block.volume();
  require(threads <= thread_limit(kernel), "a block of `{}` has {} threads, and {} is {}", kernel.name,
          threads, kernel.max_threads != 0 ? "its __launch_bounds__" : "the limit", thread_limit(kernel));
  require(
      request.shared_bytes <= dynamic_shared_limit(kernel),
      "`{}` asks for {} bytes of dynamic shared memory and may have {}; cudaFuncSetAttribute sets that limit",
      kernel.name, request.shared_bytes, dynamic_shared_limit(kernel));

  accept_cluster(request, config);
  config.is_dependent = request.is_dependent && gpu().arch >= 90;
  config.site = call_site();
  config.script_line = script_line();
  config.pool_annotations = context().pool_annotations;
  config.cooperative = request.cooperative;
  config.multiprocessors = gpu().multiprocessors;
  config.resident_blocks = occupancy(kernel, threads, request.shared_bytes) * config.multiprocessors;
  config.heap_limit = device().settings.limits[cudaLimitMallocHeapSize];
  config.stack_limit = device().settings.limits[cudaLimitStackSize];

  require(config.resident_blocks > 0, "`{}` has {} bytes of static shared memory, more than a block may have",
          kernel.name, kernel.static_shared_bytes);
  require(!config.cooperative || config.grid.volume() <= config.resident_blocks,
          cudaErrorCooperativeLaunchTooLarge, "the grid of `{}` has {} blocks, and the {} holds {} at once",
          kernel.name, config.grid.volume(), gpu().name, config.resident_blocks);
  return config;
}

LaunchConfig accept(const LaunchRequest& request) {
  const abi::Kernel& kernel = kernel_of(request.function);
  LaunchConfig config = accept_shape(kernel, request);
  config.parameters.resize(kernel.parameter_bytes);
  std::size_t index = 0;
  for (const abi::Parameter& parameter : kernel.parameters) {
    require(request.arguments && request.arguments[index], "the pointer to argument {} of `{}` is null",
            index + 1, kernel.name);
    std::memcpy(config.parameters.data() + parameter.offset, request.arguments[index++], parameter.size);
  }
  return config;
}

Work launch_work(LaunchConfig config) {
  const Actor actor{Actor::Type::launch, config.kernel->name, config.site};
  const bool may_wait = (config.kernel->traits & abi::trait::spins) != 0 || can_launch(*config.kernel);
  const bool is_dependent = config.is_dependent;
  return {actor, Urgency::normal, may_wait, LaunchRunner(std::move(config)), is_dependent};
}

void launch(const LaunchRequest& request, cudaStream_t handle) {
  const auto stream = stream_of(handle);
  require(stream->queue.name().device == current_device(), cudaErrorInvalidResourceHandle,
          "the stream belongs to device {}, and the current device is {}", stream->queue.name().device,
          current_device());
  renew_texture_references();
  if (is_capturing(*stream)) return capture_node(*stream, kernel_action(request));
  LaunchConfig config = accept(request);
  device().settings.launched_traits |= config.kernel->traits;
  enqueue(*stream, launch_work(std::move(config)));
}

const abi::Kernel& kernel_of(const void* function) {
  const abi::Kernel* kernel = modules().find_kernel(function);
  require(kernel != nullptr, cudaErrorInvalidDeviceFunction,
          "the function is not a kernel that warpsan compiled");
  return *kernel;
}

int occupancy(const abi::Kernel& kernel, std::uint64_t threads, std::size_t dynamic_shared_bytes) {
  if (threads > thread_limit(kernel) || dynamic_shared_bytes > dynamic_shared_limit(kernel)) return 0;
  return gpu().occupancy(threads, kernel.static_shared_bytes + dynamic_shared_bytes);
}

void read_kernel_attributes(cudaFuncAttributes* attributes, const void* function) {
  const abi::Kernel& kernel = kernel_of(function);
  deref(attributes) = {};
  attributes->sharedSizeBytes = kernel.static_shared_bytes;
  for (const abi::Variable* variable : kernel.module->variables) {
    if (variable->kind == abi::VariableKind::constant) attributes->constSizeBytes += variable->size;
  }
  attributes->localSizeBytes = kernel.local_bytes;
  attributes->maxThreadsPerBlock = static_cast<int>(thread_limit(kernel));
  attributes->numRegs = Gpu::registers_per_thread;
  attributes->ptxVersion = attributes->binaryVersion = static_cast<int>(kernel.module->arch);
  attributes->maxDynamicSharedSizeBytes = static_cast<int>(dynamic_shared_limit(kernel));
  const Dim3 cluster = required_cluster(kernel);
  attributes->clusterDimMustBeSet = kernel.cluster[3];
  attributes->requiredClusterWidth = static_cast<int>(cluster.x);
  attributes->requiredClusterHeight = static_cast<int>(cluster.y);
  attributes->requiredClusterDepth = static_cast<int>(cluster.z);
  attributes->nonPortableClusterSizeAllowed =
      attribute_of(kernel, cudaFuncAttributeNonPortableClusterSizeAllowed, 0);
  attributes->clusterSchedulingPolicyPreference =
      attribute_of(kernel, cudaFuncAttributeClusterSchedulingPolicyPreference, 0);
  attributes->preferredShmemCarveout =
      attribute_of(kernel, cudaFuncAttributePreferredSharedMemoryCarveout, cudaSharedmemCarveoutDefault);
}

void set_kernel_attribute(const void* function, cudaFuncAttribute attribute, int value) {
  const abi::Kernel& kernel = kernel_of(function);
  if (attribute == cudaFuncAttributeMaxDynamicSharedMemorySize) {
    const int most = (gpu().shared_kib_per_block << 10) - static_cast<int>(kernel.static_shared_bytes);
    require(value >= 0 && value <= most,
            "on the {}, `{}` can have at most {} bytes of dynamic shared memory, not {}", gpu().name,
            kernel.name, most, value);
  } else if (attribute == cudaFuncAttributePreferredSharedMemoryCarveout) {
    require(value >= -1 && value <= 100, "the carveout is a percentage or -1, not {}", value);
  } else {
    require(attribute >= cudaFuncAttributeClusterDimMustBeSet && attribute < cudaFuncAttributeMax,
            "{} is not a cudaFuncAttribute", static_cast<int>(attribute));
    require(value >= 0, "a cluster's attribute cannot be {}", value);
    require(attribute != cudaFuncAttributeClusterDimMustBeSet,
            "cudaFuncAttributeClusterDimMustBeSet can only be read");
  }
  device().settings.kernel_attributes[&kernel][attribute] = value;
}

}  // namespace warpsan::runtime
