// Kernel launches as work for streams and graphs.
#pragma once

#include "api/cudart/state.h"

namespace warpsan::api {

struct LaunchRequest {
  const void* function;
  dim3 grid;
  dim3 block;
  void** arguments;
  std::size_t shared_bytes;
  bool cooperative = false;
};

void apply(const cudaLaunchAttribute& attribute, LaunchRequest& request);

// Checks the request against the current device's limits, and copies its arguments.
LaunchConfig accept(const LaunchRequest& request);
// The same without the arguments.
LaunchConfig accept_shape(const abi::Kernel& kernel, const LaunchRequest& request);

Work launch_work(LaunchConfig config);

}  // namespace warpsan::api
