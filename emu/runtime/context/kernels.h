// Kernels as an API sees them: their limits and attributes, and launches as work for streams and graphs.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "runtime/context/call.h"
#include "streams/work.h"

namespace warpsan::runtime {

struct LaunchRequest {
  const void* function;
  dim3 grid;
  dim3 block;
  void** arguments;
  std::size_t shared_bytes;
  bool cooperative = false;
  std::optional<dim3> cluster{};
  bool is_dependent = false;
};

void apply(const cudaLaunchAttribute& attribute, LaunchRequest& request);

// Checks the request against the current device's limits, and copies its arguments.
LaunchConfig accept(const LaunchRequest& request);
// The same without the arguments.
LaunchConfig accept_shape(const abi::Kernel& kernel, const LaunchRequest& request);

Work launch_work(LaunchConfig config);

// Queues it, or adds it to the stream's capture.
void launch(const LaunchRequest& request, cudaStream_t handle);

const abi::Kernel& kernel_of(const void* function);

// Blocks on one multiprocessor.
int occupancy(const abi::Kernel& kernel, std::uint64_t threads, std::size_t dynamic_shared_bytes);

// The request that a configuration stands for.
LaunchRequest request_for(const cudaLaunchConfig_t* config, const void* function, void** arguments);
int largest_cluster(const abi::Kernel& kernel);

void read_kernel_attributes(cudaFuncAttributes* attributes, const void* function);
void set_kernel_attribute(const void* function, cudaFuncAttribute attribute, int value);

}  // namespace warpsan::runtime
