// Launches, kernel attributes and occupancy.
#include <span>
#include <utility>

#include <array>
#include "abi/host.h"
#include "runtime/context/kernels.h"

using namespace warpsan;
using namespace warpsan::runtime;

namespace {

void query_occupancy(int* blocks, const void* function, int block_size, std::size_t shared_bytes) {
  require(block_size > 0, "the block size is {}", block_size);
  deref(blocks) = occupancy(kernel_of(function), block_size, shared_bytes);
}

// What <<<...>>> said. Evaluating a kernel's arguments may launch another, so these nest.
struct CallConfiguration {
  dim3 grid;
  dim3 block;
  std::size_t shared_bytes;
  cudaStream_t stream;
  const abi::SourceLocation* site;
};

// Without a destructor, so that static destructors can launch too.
constexpr std::size_t deepest_nesting = 8;
thread_local std::array<CallConfiguration, deepest_nesting> configurations{};
thread_local std::size_t configuration_count = 0;
thread_local const CallConfiguration* popped_configuration = nullptr;

}  // namespace

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes, cudaStream_t stream) {
  // A ring, because an exception between a push and its pop leaves an entry behind.
  configurations[configuration_count++ % deepest_nesting] = {grid, block, shared_bytes, stream, call_site()};
  return 0;
}

cudaError_t __cudaPopCallConfiguration(dim3* grid, dim3* block, size_t* shared_bytes, void* stream) {
  static constexpr CallConfiguration missing{{0, 0, 0}, {0, 0, 0}, 0, nullptr, nullptr};
  popped_configuration =
      configuration_count == 0 ? &missing : &configurations[--configuration_count % deepest_nesting];
  *grid = popped_configuration->grid;
  *block = popped_configuration->block;
  *shared_bytes = popped_configuration->shared_bytes;
  *static_cast<cudaStream_t*>(stream) = popped_configuration->stream;
  return popped_configuration == &missing ? cudaErrorMissingConfiguration : cudaSuccess;
}

cudaError_t cudaLaunchKernel(const void* function, dim3 grid, dim3 block, void** arguments,
                             size_t shared_bytes, cudaStream_t stream) {
  // After <<<...>>> the caller is the kernel's stub, and the user's line is that of the push.
  const CallConfiguration* chevrons = std::exchange(popped_configuration, nullptr);
  if (chevrons) __warpsan_call_site = chevrons->site;
  return device_call([&] { launch({function, grid, block, arguments, shared_bytes}, stream); },
                     chevrons ? "the launch" : __func__);
}

cudaError_t cudaLaunchCooperativeKernel(const void* function, dim3 grid, dim3 block, void** arguments,
                                        size_t shared_bytes, cudaStream_t stream) {
  return device_call([&] { launch({function, grid, block, arguments, shared_bytes, true}, stream); });
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* config, const void* function, void** arguments) {
  return device_call([&] {
    const cudaLaunchConfig_t& given = deref(config, "the configuration");
    require(given.attrs || given.numAttrs == 0, "the list of attributes is null");
    LaunchRequest request{function, given.gridDim, given.blockDim, arguments, given.dynamicSmemBytes};
    for (const cudaLaunchAttribute& attribute : std::span(given.attrs, given.numAttrs))
      apply(attribute, request);
    launch(request, given.stream);
  });
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* function) {
  return call([&] { read_kernel_attributes(attributes, function); });
}

cudaError_t cudaFuncGetName(const char** name, const void* function) {
  return call([&] { deref(name) = kernel_of(function).symbol; });
}

// Asking past the last parameter is how programs count them, so that gives no finding.
cudaError_t cudaFuncGetParamInfo(const void* function, size_t index, size_t* offset, size_t* size) {
  return call([&] {
    const auto& parameters = kernel_of(function).parameters;
    if (index >= parameters.count) throw ApiError{cudaErrorInvalidValue, {}};
    deref(offset) = parameters.first[index].offset;
    if (size) *size = parameters.first[index].size;
  });
}

cudaError_t cudaGetKernel(cudaKernel_t* kernel, const void* function) {
  return call([&] {
    deref(kernel) = reinterpret_cast<cudaKernel_t>(const_cast<abi::Kernel*>(&kernel_of(function)));
  });
}

cudaError_t cudaGetFuncBySymbol(cudaFunction_t* handle, const void* function) {
  return call([&] {
    deref(handle) = reinterpret_cast<cudaFunction_t>(const_cast<abi::Kernel*>(&kernel_of(function)));
  });
}

cudaError_t cudaFuncSetAttribute(const void* function, cudaFuncAttribute attribute, int value) {
  return call([&] { set_kernel_attribute(function, attribute, value); });
}

// Caches and banks are not modelled, and no call reads these two preferences back.
cudaError_t cudaFuncSetCacheConfig(const void* function, cudaFuncCache preference) {
  return call([&] {
    kernel_of(function);
    require_enumerator(preference, cudaFuncCachePreferEqual, "cudaFuncCache");
  });
}

cudaError_t cudaFuncSetSharedMemConfig(const void* function, cudaSharedMemConfig banks) {
  return call([&] {
    kernel_of(function);
    require_enumerator(banks, cudaSharedMemBankSizeEightByte, "cudaSharedMemConfig");
  });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* function, int block_size,
                                                          size_t shared_bytes) {
  return call([&] { query_occupancy(blocks, function, block_size, shared_bytes); });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks, const void* function,
                                                                   int block_size, size_t shared_bytes,
                                                                   unsigned flags) {
  return call([&] {
    require_flags(flags, cudaOccupancyDisableCachingOverride);
    query_occupancy(blocks, function, block_size, shared_bytes);
  });
}

cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(size_t* shared_bytes, const void* function, int blocks,
                                                      int block_size) {
  return call([&] {
    const abi::Kernel& kernel = kernel_of(function);
    require(blocks > 0 && block_size > 0 && occupancy(kernel, block_size, 0) >= blocks,
            "{} blocks of {} threads do not fit on a multiprocessor", blocks, block_size);
    std::size_t bytes = 0;
    for (std::size_t step = std::size_t{1} << 20; step > 0; step /= 2) {
      if (occupancy(kernel, block_size, bytes + step) >= blocks) bytes += step;
    }
    deref(shared_bytes) = bytes;
  });
}
