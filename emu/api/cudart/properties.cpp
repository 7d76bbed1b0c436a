// What the modelled card says about itself. A feature that warpsan does not model is reported as absent.
#include <algorithm>
#include <cstdio>
#include <utility>

#include "runtime/context/devices.h"
#include "runtime/modules/modules.h"

using namespace warpsan;
using namespace warpsan::runtime;

namespace {

void set(int* array, std::initializer_list<std::uint32_t> values) { std::ranges::copy(values, array); }

void add_texture_limits(cudaDeviceProp& p) {
  p.textureAlignment = p.surfaceAlignment = 512;
  p.texturePitchAlignment = 32;
  p.maxTexture1D = 131072;
  p.maxTexture1DLinear = 1 << 28;
  p.maxSurface1D = p.maxTextureCubemap = 32768;
  for (int* limits : {p.maxTexture2D, p.maxSurface2D}) set(limits, {131072, 65536});
  for (int* limits : {p.maxTexture3D, p.maxSurface3D}) set(limits, {16384, 16384, 16384});
  for (int* limits : {p.maxTexture1DLayered, p.maxSurface1DLayered}) set(limits, {32768, 2048});
  for (int* limits : {p.maxTexture2DLayered, p.maxSurface2DLayered}) set(limits, {32768, 32768, 2048});
  set(p.maxTexture2DLinear, {131072, 65000, 2097120});
  set(p.maxTexture2DGather, {32768, 32768});
  set(p.maxTextureCubemapLayered, {32768, 2046});
}

void add_execution_limits(cudaDeviceProp& p, const Gpu& card) {
  p.warpSize = Gpu::threads_per_warp;
  p.maxThreadsPerBlock = Gpu::threads_per_block;
  set(p.maxThreadsDim, {Gpu::largest_block.x, Gpu::largest_block.y, Gpu::largest_block.z});
  set(p.maxGridSize, {Gpu::largest_grid.x, Gpu::largest_grid.y, Gpu::largest_grid.z});
  p.regsPerBlock = p.regsPerMultiprocessor = Gpu::registers;
  p.multiProcessorCount = card.multiprocessors;
  p.maxBlocksPerMultiProcessor = card.blocks_per_multiprocessor;
  p.maxThreadsPerMultiProcessor = card.threads_per_multiprocessor;
  p.sharedMemPerBlock = Gpu::shared_bytes_without_opt_in;
  p.sharedMemPerBlockOptin = card.shared_kib_per_block << 10;
  p.sharedMemPerMultiprocessor = card.shared_kib_per_multiprocessor << 10;
  p.reservedSharedMemPerBlock = card.reserved_shared_bytes();
  p.totalConstMem = Gpu::constant_bytes;
}

int pci_bus_of(int device) { return device + 1; }

cudaDeviceProp properties_of(int device) {
  device_at(device);
  const Gpu card = gpu();
  cudaDeviceProp p{};
  std::snprintf(p.name, sizeof p.name, "%s (warpsan)", card.name);
  std::snprintf(p.uuid.bytes, sizeof p.uuid.bytes, "warpsan-%d", device);
  const auto arch = static_cast<int>(std::max(card.arch, modules().compiled_arch()));
  p.major = arch / 10;
  p.minor = arch % 10;
  p.pciBusID = pci_bus_of(device);
  p.clockRate = card.clock_mhz * 1000;
  p.singleToDoublePrecisionPerfRatio = card.single_to_double_ratio;

  p.totalGlobalMem = device_memory_bytes();
  p.memPitch = INT32_MAX;
  p.memoryClockRate = card.memory_clock_mhz * 1000;
  p.memoryBusWidth = card.memory_bus_bits;
  p.l2CacheSize = card.l2_kib << 10;
  if (arch >= 80) {
    p.persistingL2CacheMaxSize = p.l2CacheSize / 8 * 5;
    p.accessPolicyMaxWindowSize = (128 << 20) - 4096;
  }

  p.asyncEngineCount = 3;
  p.deviceOverlap = p.concurrentKernels = p.streamPrioritiesSupported = p.cooperativeLaunch = 1;
  p.unifiedAddressing = p.managedMemory = p.concurrentManagedAccess = p.memoryPoolsSupported = 1;
  p.canMapHostMemory = p.hostRegisterSupported = p.canUseHostPointerForRegisteredMem = 1;
  p.globalL1CacheSupported = p.localL1CacheSupported = p.computePreemptionSupported = 1;
  add_execution_limits(p, card);
  add_texture_limits(p);
  return p;
}

// Those that are not listed are 0.
int attribute_of(const cudaDeviceProp& p, cudaDeviceAttr attribute) {
  const std::pair<cudaDeviceAttr, int> values[] = {
      {cudaDevAttrMaxThreadsPerBlock, p.maxThreadsPerBlock},
      {cudaDevAttrMaxBlockDimX, p.maxThreadsDim[0]},
      {cudaDevAttrMaxBlockDimY, p.maxThreadsDim[1]},
      {cudaDevAttrMaxBlockDimZ, p.maxThreadsDim[2]},
      {cudaDevAttrMaxGridDimX, p.maxGridSize[0]},
      {cudaDevAttrMaxGridDimY, p.maxGridSize[1]},
      {cudaDevAttrMaxGridDimZ, p.maxGridSize[2]},
      {cudaDevAttrMaxSharedMemoryPerBlock, p.sharedMemPerBlock},
      {cudaDevAttrTotalConstantMemory, p.totalConstMem},
      {cudaDevAttrWarpSize, p.warpSize},
      {cudaDevAttrMaxPitch, p.memPitch},
      {cudaDevAttrMaxRegistersPerBlock, p.regsPerBlock},
      {cudaDevAttrClockRate, p.clockRate},
      {cudaDevAttrTextureAlignment, p.textureAlignment},
      {cudaDevAttrGpuOverlap, p.deviceOverlap},
      {cudaDevAttrMultiProcessorCount, p.multiProcessorCount},
      {cudaDevAttrCanMapHostMemory, p.canMapHostMemory},
      {cudaDevAttrMaxTexture1DWidth, p.maxTexture1D},
      {cudaDevAttrMaxTexture2DWidth, p.maxTexture2D[0]},
      {cudaDevAttrMaxTexture2DHeight, p.maxTexture2D[1]},
      {cudaDevAttrMaxTexture3DWidth, p.maxTexture3D[0]},
      {cudaDevAttrMaxTexture3DHeight, p.maxTexture3D[1]},
      {cudaDevAttrMaxTexture3DDepth, p.maxTexture3D[2]},
      {cudaDevAttrMaxTexture2DLayeredWidth, p.maxTexture2DLayered[0]},
      {cudaDevAttrMaxTexture2DLayeredHeight, p.maxTexture2DLayered[1]},
      {cudaDevAttrMaxTexture2DLayeredLayers, p.maxTexture2DLayered[2]},
      {cudaDevAttrSurfaceAlignment, p.surfaceAlignment},
      {cudaDevAttrConcurrentKernels, p.concurrentKernels},
      {cudaDevAttrPciBusId, p.pciBusID},
      {cudaDevAttrMemoryClockRate, p.memoryClockRate},
      {cudaDevAttrGlobalMemoryBusWidth, p.memoryBusWidth},
      {cudaDevAttrL2CacheSize, p.l2CacheSize},
      {cudaDevAttrMaxThreadsPerMultiProcessor, p.maxThreadsPerMultiProcessor},
      {cudaDevAttrAsyncEngineCount, p.asyncEngineCount},
      {cudaDevAttrUnifiedAddressing, p.unifiedAddressing},
      {cudaDevAttrMaxTexture1DLayeredWidth, p.maxTexture1DLayered[0]},
      {cudaDevAttrMaxTexture1DLayeredLayers, p.maxTexture1DLayered[1]},
      {cudaDevAttrMaxTexture2DGatherWidth, p.maxTexture2DGather[0]},
      {cudaDevAttrMaxTexture2DGatherHeight, p.maxTexture2DGather[1]},
      {cudaDevAttrTexturePitchAlignment, p.texturePitchAlignment},
      {cudaDevAttrMaxTextureCubemapWidth, p.maxTextureCubemap},
      {cudaDevAttrMaxTextureCubemapLayeredWidth, p.maxTextureCubemapLayered[0]},
      {cudaDevAttrMaxTextureCubemapLayeredLayers, p.maxTextureCubemapLayered[1]},
      {cudaDevAttrMaxSurface1DWidth, p.maxSurface1D},
      {cudaDevAttrMaxSurface2DWidth, p.maxSurface2D[0]},
      {cudaDevAttrMaxSurface2DHeight, p.maxSurface2D[1]},
      {cudaDevAttrMaxSurface3DWidth, p.maxSurface3D[0]},
      {cudaDevAttrMaxSurface3DHeight, p.maxSurface3D[1]},
      {cudaDevAttrMaxSurface3DDepth, p.maxSurface3D[2]},
      {cudaDevAttrMaxSurface1DLayeredWidth, p.maxSurface1DLayered[0]},
      {cudaDevAttrMaxSurface1DLayeredLayers, p.maxSurface1DLayered[1]},
      {cudaDevAttrMaxSurface2DLayeredWidth, p.maxSurface2DLayered[0]},
      {cudaDevAttrMaxSurface2DLayeredHeight, p.maxSurface2DLayered[1]},
      {cudaDevAttrMaxSurface2DLayeredLayers, p.maxSurface2DLayered[2]},
      {cudaDevAttrMaxTexture1DLinearWidth, p.maxTexture1DLinear},
      {cudaDevAttrMaxTexture2DLinearWidth, p.maxTexture2DLinear[0]},
      {cudaDevAttrMaxTexture2DLinearHeight, p.maxTexture2DLinear[1]},
      {cudaDevAttrMaxTexture2DLinearPitch, p.maxTexture2DLinear[2]},
      {cudaDevAttrComputeCapabilityMajor, p.major},
      {cudaDevAttrComputeCapabilityMinor, p.minor},
      {cudaDevAttrStreamPrioritiesSupported, p.streamPrioritiesSupported},
      {cudaDevAttrGlobalL1CacheSupported, p.globalL1CacheSupported},
      {cudaDevAttrLocalL1CacheSupported, p.localL1CacheSupported},
      {cudaDevAttrMaxSharedMemoryPerMultiprocessor, p.sharedMemPerMultiprocessor},
      {cudaDevAttrMaxRegistersPerMultiprocessor, p.regsPerMultiprocessor},
      {cudaDevAttrManagedMemory, p.managedMemory},
      {cudaDevAttrSingleToDoublePrecisionPerfRatio, p.singleToDoublePrecisionPerfRatio},
      {cudaDevAttrConcurrentManagedAccess, p.concurrentManagedAccess},
      {cudaDevAttrComputePreemptionSupported, p.computePreemptionSupported},
      {cudaDevAttrCanUseHostPointerForRegisteredMem, p.canUseHostPointerForRegisteredMem},
      {cudaDevAttrCooperativeLaunch, p.cooperativeLaunch},
      {cudaDevAttrMaxSharedMemoryPerBlockOptin, p.sharedMemPerBlockOptin},
      {cudaDevAttrHostRegisterSupported, p.hostRegisterSupported},
      {cudaDevAttrMaxBlocksPerMultiprocessor, p.maxBlocksPerMultiProcessor},
      {cudaDevAttrMaxPersistingL2CacheSize, p.persistingL2CacheMaxSize},
      {cudaDevAttrMaxAccessPolicyWindowSize, p.accessPolicyMaxWindowSize},
      {cudaDevAttrReservedSharedMemoryPerBlock, p.reservedSharedMemPerBlock},
      {cudaDevAttrMemoryPoolsSupported, p.memoryPoolsSupported},
  };
  const auto* found = std::ranges::find(values, attribute, [](const auto& value) { return value.first; });
  return found == std::end(values) ? 0 : found->second;
}

}  // namespace

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device) {
  return call([&] { deref(properties) = properties_of(device); });
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) {
  return call([&] {
    require(attribute > 0 && attribute < cudaDevAttrMax, "{} is not a cudaDeviceAttr",
            static_cast<int>(attribute));
    deref(value) = attribute_of(properties_of(device), attribute);
  });
}

cudaError_t cudaDeviceGetTexture1DLinearMaxWidth(size_t* texels, const cudaChannelFormatDesc* format,
                                                 int device) {
  return call([&] {
    deref(format, "the format");
    deref(texels) = properties_of(device).maxTexture1DLinear;
  });
}

cudaError_t cudaDeviceGetPCIBusId(char* text, int length, int device) {
  return call([&] {
    device_at(device);
    require(text && length > 0, "there is no room for the result");
    std::snprintf(text, length, "0000:%02X:00.0", pci_bus_of(device));
  });
}

cudaError_t cudaDeviceGetByPCIBusId(int* device, const char* text) {
  return call([&] {
    unsigned bus = 0;
    require(text && std::sscanf(text, "%*x:%x:%*x", &bus) == 1,
            "the text is not of the form domain:bus:device.function");
    const int ordinal = static_cast<int>(bus) - pci_bus_of(0);
    device_at(ordinal);
    deref(device) = ordinal;
  });
}
