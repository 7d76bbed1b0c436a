// Arrays, and texture and surface objects.
#include <algorithm>

#include "api/driver/forwarding.h"

using namespace warpsan;
using namespace warpsan::driver;
using runtime::deref;
using runtime::require;

namespace {

struct Format {
  CUarray_format name;
  cudaChannelFormatKind kind;
  int bits;
};

constexpr Format formats[] = {{CU_AD_FORMAT_UNSIGNED_INT8, cudaChannelFormatKindUnsigned, 8},
                              {CU_AD_FORMAT_UNSIGNED_INT16, cudaChannelFormatKindUnsigned, 16},
                              {CU_AD_FORMAT_UNSIGNED_INT32, cudaChannelFormatKindUnsigned, 32},
                              {CU_AD_FORMAT_SIGNED_INT8, cudaChannelFormatKindSigned, 8},
                              {CU_AD_FORMAT_SIGNED_INT16, cudaChannelFormatKindSigned, 16},
                              {CU_AD_FORMAT_SIGNED_INT32, cudaChannelFormatKindSigned, 32},
                              {CU_AD_FORMAT_HALF, cudaChannelFormatKindFloat, 16},
                              {CU_AD_FORMAT_FLOAT, cudaChannelFormatKindFloat, 32}};

cudaChannelFormatDesc channels_of(CUarray_format name, unsigned count) {
  const Format* format = std::ranges::find(formats, name, &Format::name);
  if (format == std::end(formats))
    runtime::unsupported(fmt::format("array format {}", static_cast<int>(name)));
  require(count == 1 || count == 2 || count == 4, "there are {} channels, not 1, 2 or 4", count);
  const int bits = format->bits;
  return {bits, count > 1 ? bits : 0, count > 2 ? bits : 0, count > 2 ? bits : 0, format->kind};
}

CUDA_ARRAY3D_DESCRIPTOR shape_of(CUarray array) {
  cudaChannelFormatDesc channels;
  cudaExtent extent;
  unsigned flags = 0;
  pass_on(cudaArrayGetInfo(&channels, &extent, &flags, as<cudaArray_t>(array)));
  const Format* format = std::ranges::find_if(
      formats, [&](const Format& each) { return each.kind == channels.f && each.bits == channels.x; });
  if (format == std::end(formats)) runtime::unsupported("this array's format");
  return {extent.width,
          extent.height,
          extent.depth,
          format->name,
          channels.w != 0 ? 4U : channels.y != 0 ? 2U : 1U,
          flags};
}

cudaError_t create_array(CUarray* array, const CUDA_ARRAY3D_DESCRIPTOR& shape) {
  const cudaChannelFormatDesc channels = channels_of(shape.Format, shape.NumChannels);
  return cudaMalloc3DArray(as<cudaArray_t*>(array), &channels, {shape.Width, shape.Height, shape.Depth},
                           shape.Flags);
}

struct Resource {
  cudaResourceDesc description{};
  cudaChannelFormatDesc channels{};
};

Resource resource_of(const CUDA_RESOURCE_DESC* given) {
  Resource resource;
  auto& [description, channels] = resource;
  description.resType = as<cudaResourceType>(deref(given, "the resource").resType);
  if (given->resType == CU_RESOURCE_TYPE_ARRAY) {
    description.res.array.array = as<cudaArray_t>(given->res.array.hArray);
    pass_on(cudaGetChannelDesc(&channels, description.res.array.array));
  } else if (given->resType == CU_RESOURCE_TYPE_LINEAR) {
    const auto& line = given->res.linear;
    channels = channels_of(line.format, line.numChannels);
    description.res.linear = {pointer_of(line.devPtr), channels, line.sizeInBytes};
  } else if (given->resType == CU_RESOURCE_TYPE_PITCH2D) {
    const auto& plane = given->res.pitch2D;
    channels = channels_of(plane.format, plane.numChannels);
    description.res.pitch2D = {pointer_of(plane.devPtr), channels, plane.width, plane.height,
                               plane.pitchInBytes};
  }
  return resource;
}

cudaTextureDesc sampling_of(const CUDA_TEXTURE_DESC& given, const cudaChannelFormatDesc& channels) {
  cudaTextureDesc sampling{};
  std::ranges::transform(given.addressMode, sampling.addressMode, as<cudaTextureAddressMode, CUaddress_mode>);
  std::ranges::copy(given.borderColor, sampling.borderColor);
  sampling.filterMode = as<cudaTextureFilterMode>(given.filterMode);
  // Integers of 8 and 16 bits are read as floats, unless a flag says otherwise.
  if ((given.flags & CU_TRSF_READ_AS_INTEGER) == 0 && channels.f != cudaChannelFormatKindFloat &&
      channels.x < 32)
    sampling.readMode = cudaReadModeNormalizedFloat;
  sampling.normalizedCoords = (given.flags & CU_TRSF_NORMALIZED_COORDINATES) != 0;
  sampling.sRGB = (given.flags & CU_TRSF_SRGB) != 0;
  sampling.seamlessCubemap = (given.flags & CU_TRSF_SEAMLESS_CUBEMAP) != 0;
  return sampling;
}

}  // namespace

CUresult cuArray3DCreate_v2(CUarray* array, const CUDA_ARRAY3D_DESCRIPTOR* shape) {
  return forward([&] { return create_array(array, deref(shape, "the descriptor")); });
}

CUresult cuArrayCreate_v2(CUarray* array, const CUDA_ARRAY_DESCRIPTOR* shape) {
  return forward([&] {
    const auto& [width, height, format, channels] = deref(shape, "the descriptor");
    return create_array(array, {width, height, 0, format, channels, 0});
  });
}

CUresult cuArray3DGetDescriptor_v2(CUDA_ARRAY3D_DESCRIPTOR* shape, CUarray array) {
  return forward([&] { deref(shape) = shape_of(array); });
}

CUresult cuArrayGetDescriptor_v2(CUDA_ARRAY_DESCRIPTOR* shape, CUarray array) {
  return forward([&] {
    const CUDA_ARRAY3D_DESCRIPTOR whole = shape_of(array);
    deref(shape) = {whole.Width, whole.Height, whole.Format, whole.NumChannels};
  });
}

CUresult cuTexObjectCreate(CUtexObject* texture, const CUDA_RESOURCE_DESC* source,
                           const CUDA_TEXTURE_DESC* how, const CUDA_RESOURCE_VIEW_DESC* view) {
  return forward([&] {
    if (view) runtime::unsupported("a resource view");
    const Resource resource = resource_of(source);
    const cudaTextureDesc sampling = sampling_of(deref(how, "the texture's description"), resource.channels);
    return cudaCreateTextureObject(texture, &resource.description, &sampling, nullptr);
  });
}

CUresult cuSurfObjectCreate(CUsurfObject* surface, const CUDA_RESOURCE_DESC* source) {
  return forward([&] {
    const Resource resource = resource_of(source);
    return cudaCreateSurfaceObject(surface, &resource.description);
  });
}

// clang-format off
WARPSAN_TWIN(init, 1, cuArrayDestroy, cudaFreeArray)
WARPSAN_TWIN(init, 1, cuTexObjectDestroy, cudaDestroyTextureObject)
WARPSAN_TWIN(init, 1, cuSurfObjectDestroy, cudaDestroySurfaceObject)
// clang-format on
