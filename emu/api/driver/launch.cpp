// Launches, kernel attributes and occupancy. A CUfunction and a CUkernel are both the address of an
// abi::Kernel.
#include "api/driver/launch.h"

#include <algorithm>
#include <array>

#include "api/driver/contexts.h"
#include "api/driver/forwarding.h"
#include "api/library/device_scope.h"
#include "runtime/context/context.h"
#include "runtime/context/kernels.h"

using namespace warpsan;
using namespace warpsan::driver;
using runtime::deref;
using runtime::require;

namespace {

// A stream of the program's own brings its context along.
void require_context_for(CUstream stream) {
  pass_on(runtime::call([&] {
    if (!runtime::context().streams.contains(stream)) require_current_context();
  }));
}

cudaLaunchConfig_t runtime_form_of(const CUlaunchConfig* config) {
  const CUlaunchConfig& c = deref(config, "the configuration");
  return {{c.gridDimX, c.gridDimY, c.gridDimZ},
          {c.blockDimX, c.blockDimY, c.blockDimZ},
          c.sharedMemBytes,
          c.hStream,
          as<cudaLaunchAttribute*>(c.attrs),
          c.numAttrs};
}

int attribute_of(const void* function, CUfunction_attribute attribute) {
  cudaFuncAttributes a;
  pass_on(cudaFuncGetAttributes(&a, function));
  const std::array<int, CU_FUNC_ATTRIBUTE_MAX> values{a.maxThreadsPerBlock,
                                                      static_cast<int>(a.sharedSizeBytes),
                                                      static_cast<int>(a.constSizeBytes),
                                                      static_cast<int>(a.localSizeBytes),
                                                      a.numRegs,
                                                      a.ptxVersion,
                                                      a.binaryVersion,
                                                      a.cacheModeCA,
                                                      a.maxDynamicSharedSizeBytes,
                                                      a.preferredShmemCarveout,
                                                      a.clusterDimMustBeSet,
                                                      a.requiredClusterWidth,
                                                      a.requiredClusterHeight,
                                                      a.requiredClusterDepth,
                                                      a.nonPortableClusterSizeAllowed,
                                                      a.clusterSchedulingPolicyPreference};
  runtime::require_enumerator(attribute, CU_FUNC_ATTRIBUTE_MAX - 1, "CUfunction_attribute");
  return values[attribute];
}

// The largest block that keeps the most threads resident, and a grid that fills the device with it.
void choose_block_size(int& grid_size, int& block_size, CUfunction function,
                       CUoccupancyB2DSize shared_bytes_of, std::size_t shared_bytes, int limit,
                       unsigned flags) {
  const int largest = attribute_of(function, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
  int most_threads = 0;
  grid_size = block_size = 0;
  for (int size = limit > 0 ? std::min(limit, largest) : largest; size > 0; size = (size - 1) / 32 * 32) {
    int blocks = 0;
    pass_on(cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
        &blocks, function, size, shared_bytes_of ? shared_bytes_of(size) : shared_bytes, flags));
    if (blocks * size <= most_threads) continue;
    most_threads = blocks * size;
    grid_size = blocks * runtime::gpu().multiprocessors;
    block_size = size;
  }
}

}  // namespace

Arguments::Arguments(CUfunction function, void** pointers, void** extra) : given_(pointers) {
  if (!extra || *extra == CU_LAUNCH_PARAM_END) return;
  require(!pointers, "the arguments are given both one by one and in `extra`");
  std::byte* buffer = nullptr;
  const std::size_t* size = nullptr;
  for (; *extra != CU_LAUNCH_PARAM_END; extra += 2) {
    if (*extra == CU_LAUNCH_PARAM_BUFFER_POINTER)
      buffer = static_cast<std::byte*>(extra[1]);
    else if (*extra == CU_LAUNCH_PARAM_BUFFER_SIZE)
      size = static_cast<const std::size_t*>(extra[1]);
    else
      runtime::fail(cudaErrorInvalidValue, "`extra` has a name that is no CU_LAUNCH_PARAM");
  }
  pass_on(runtime::call([&] {
    const abi::Kernel& kernel = runtime::kernel_of(function);
    if (kernel.parameter_bytes == 0) return;
    require(buffer && size, "`extra` needs both a buffer and its size");
    require(*size >= kernel.parameter_bytes, "the buffer has {} bytes, and the parameters of `{}` take {}",
            *size, kernel.name, kernel.parameter_bytes);
    for (const abi::Parameter& parameter : kernel.parameters) unpacked_.push_back(buffer + parameter.offset);
  }));
}

CUresult cuLaunchKernel(CUfunction function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                        unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes,
                        CUstream stream, void** arguments, void** extra) {
  return forward<Needs::init>([&] {
    require_context_for(stream);
    return cudaLaunchKernel(function, {grid_x, grid_y, grid_z}, {block_x, block_y, block_z},
                            Arguments(function, arguments, extra).pointers(), shared_bytes, stream);
  });
}

CUresult cuLaunchCooperativeKernel(CUfunction function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                                   unsigned block_x, unsigned block_y, unsigned block_z,
                                   unsigned shared_bytes, CUstream stream, void** arguments) {
  return forward<Needs::init>([&] {
    require_context_for(stream);
    return cudaLaunchCooperativeKernel(function, {grid_x, grid_y, grid_z}, {block_x, block_y, block_z},
                                       arguments, shared_bytes, stream);
  });
}

CUresult cuLaunchKernelEx(const CUlaunchConfig* config, CUfunction function, void** arguments, void** extra) {
  return forward<Needs::init>([&] {
    const cudaLaunchConfig_t same = runtime_form_of(config);
    require_context_for(same.stream);
    return cudaLaunchKernelExC(&same, function, Arguments(function, arguments, extra).pointers());
  });
}

CUresult cuFuncGetAttribute(int* value, CUfunction_attribute attribute, CUfunction function) {
  return forward<Needs::init>([&] { deref(value) = attribute_of(function, attribute); });
}

CUresult cuKernelGetAttribute(int* value, CUfunction_attribute attribute, CUkernel kernel, CUdevice device) {
  return forward<Needs::init>([&] {
    pass_on(runtime::call([&] { runtime::device_at(device); }));
    const api::library::DeviceScope there(device);
    deref(value) = attribute_of(kernel, attribute);
  });
}

cudaError_t cudaKernelSetAttributeForDevice(cudaKernel_t kernel, cudaFuncAttribute attribute, int value,
                                            int device) {
  return runtime::call([&] {
    const api::library::DeviceScope there(device);
    runtime::set_kernel_attribute(kernel, attribute, value);
  });
}

CUresult cuKernelSetAttribute(CUfunction_attribute attribute, int value, CUkernel kernel, CUdevice device) {
  return forward<Needs::init>(
      [&] { return call_twin(cudaKernelSetAttributeForDevice, kernel, attribute, value, device); });
}

CUresult cuKernelSetCacheConfig(CUkernel kernel, CUfunc_cache preference, CUdevice device) {
  return forward<Needs::init>([&] {
    pass_on(runtime::call([&] { runtime::device_at(device); }));
    return call_twin(cudaFuncSetCacheConfig, kernel, preference);
  });
}

// A module's kernels are loaded with it.
CUresult cuFuncIsLoaded(CUfunctionLoadingState* state, CUfunction function) {
  return driver::call([&] {
    runtime::kernel_of(function);
    deref(state) = CU_FUNCTION_LOADING_STATE_LOADED;
  });
}

CUresult cuFuncLoad(CUfunction function) {
  return driver::call([&] { runtime::kernel_of(function); });
}

CUresult cuOccupancyMaxPotentialBlockSizeWithFlags(int* grid_size, int* block_size, CUfunction function,
                                                   CUoccupancyB2DSize shared_bytes_of, size_t shared_bytes,
                                                   int limit, unsigned flags) {
  return forward([&] {
    choose_block_size(deref(grid_size), deref(block_size), function, shared_bytes_of, shared_bytes, limit,
                      flags);
  });
}

CUresult cuOccupancyMaxPotentialBlockSize(int* grid_size, int* block_size, CUfunction function,
                                          CUoccupancyB2DSize shared_bytes_of, size_t shared_bytes,
                                          int limit) {
  return forward([&] {
    choose_block_size(deref(grid_size), deref(block_size), function, shared_bytes_of, shared_bytes, limit, 0);
  });
}

CUresult cuOccupancyMaxActiveClusters(int* clusters, CUfunction function, const CUlaunchConfig* config) {
  return forward([&] {
    const cudaLaunchConfig_t same = runtime_form_of(config);
    return cudaOccupancyMaxActiveClusters(clusters, function, &same);
  });
}

CUresult cuOccupancyMaxPotentialClusterSize(int* size, CUfunction function, const CUlaunchConfig* config) {
  return forward([&] {
    const cudaLaunchConfig_t same = runtime_form_of(config);
    return cudaOccupancyMaxPotentialClusterSize(size, function, &same);
  });
}

// PyCUDA calls it before cuLaunchKernel, which has a shape of its own. The launches that would use this one,
// such as cuLaunchGrid, are unsupported.
CUresult cuFuncSetBlockShape(CUfunction function, int x, int y, int z) {
  return driver::call([&] {
    runtime::kernel_of(function);
    runtime::require(x > 0 && y > 0 && z > 0, "the block ({}, {}, {}) is empty", x, y, z);
  });
}

// clang-format off
WARPSAN_TWIN(init, 3, cuFuncSetAttribute, cudaFuncSetAttribute)
WARPSAN_TWIN(init, 2, cuFuncSetCacheConfig, cudaFuncSetCacheConfig)
WARPSAN_TWIN(init, 2, cuFuncSetSharedMemConfig, cudaFuncSetSharedMemConfig)
WARPSAN_TWIN(init, 2, cuFuncGetName, cudaFuncGetName)
WARPSAN_TWIN(init, 4, cuFuncGetParamInfo, cudaFuncGetParamInfo)
WARPSAN_TWIN(init, 2, cuKernelGetName, cudaFuncGetName)
WARPSAN_TWIN(init, 4, cuKernelGetParamInfo, cudaFuncGetParamInfo)
WARPSAN_TWIN(init, 2, cuKernelGetFunction, cudaGetFuncBySymbol)
WARPSAN_TWIN(init, 4, cuOccupancyMaxActiveBlocksPerMultiprocessor, cudaOccupancyMaxActiveBlocksPerMultiprocessor)
WARPSAN_TWIN(init, 4, cuOccupancyAvailableDynamicSMemPerBlock, cudaOccupancyAvailableDynamicSMemPerBlock)
WARPSAN_TWIN(init, 5, cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags,
             cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags)
// clang-format on
