// How many clusters fit on the device.
#include "runtime/context/kernels.h"

using namespace warpsan;
using namespace warpsan::runtime;

cudaError_t cudaOccupancyMaxActiveClusters(int* clusters, const void* function,
                                           const cudaLaunchConfig_t* config) {
  return call([&] {
    const LaunchConfig launch = accept_shape(kernel_of(function), request_for(config, function, nullptr));
    require(launch.has_explicit_cluster, cudaErrorInvalidClusterSize,
            "neither the kernel nor the configuration gives a cluster");
    deref(clusters) = static_cast<int>(launch.resident_blocks / launch.cluster.volume());
  });
}

cudaError_t cudaOccupancyMaxPotentialClusterSize(int* size, const void* function,
                                                 const cudaLaunchConfig_t* config) {
  return call([&] {
    const abi::Kernel& kernel = kernel_of(function);
    const LaunchRequest request = request_for(config, function, nullptr);
    const int required = kernel.cluster[0] * kernel.cluster[1] * kernel.cluster[2];
    const bool fits = occupancy(kernel, Dim3{request.block.x, request.block.y, request.block.z}.volume(),
                                request.shared_bytes) > 0;
    deref(size) = !fits ? 0 : required != 0 ? required : largest_cluster(kernel);
  });
}
