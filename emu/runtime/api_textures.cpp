// Texture and surface objects. The fetches themselves are device code, in the headers.
#include <algorithm>
#include <cstring>

#include "include/warpsan/texture_descriptor.h"
#include "runtime/api_arrays.h"
#include "runtime/modules.h"

namespace warpsan::api {
namespace {

constexpr std::size_t address_alignment = 512;
constexpr std::size_t pitch_alignment = 32;
constexpr std::size_t longest_row = std::size_t{1} << 28;

// `texels` is the extent of the resource.
TexelLayout layout_of(void* data, const cudaChannelFormatDesc& format, const cudaExtent& texels,
                      std::size_t pitch) {
  TexelLayout layout{};
  layout.data = static_cast<unsigned char*>(data);
  layout.width = static_cast<int>(texels.width);
  layout.height = static_cast<int>(texels.height);
  layout.depth = static_cast<int>(texels.depth);
  layout.pitch = pitch;
  layout.channel_bytes = format.x / 8;
  layout.channels = texel_size_of(format) / layout.channel_bytes;
  layout.channel_kind = format.f;
  return layout;
}

TexelLayout layout_of(const Array& array) {
  const cudaExtent shape = array.shape();
  return layout_of(array.memory.get()->data, array.format, {array.extent.width, shape.height, shape.depth},
                   shape.width);
}

// A resource that is said to reach beyond its allocation is accepted. A fetch from there is out of bounds.
TexelLayout layout_in_memory(void* data, const cudaChannelFormatDesc& format, std::size_t width,
                             std::size_t height, std::size_t pitch) {
  require(locate(data, 0, "devPtr") != nullptr, "devPtr is ordinary host memory");
  require(reinterpret_cast<std::uintptr_t>(data) % address_alignment == 0,
          "devPtr is not aligned to {} bytes", address_alignment);
  require(width > 0 && height > 0 && std::max({width, height, pitch}) <= longest_row,
          "a texture cannot have {} by {} texels", width, height);
  return layout_of(data, format, {width, height, 1}, pitch);
}

TexelLayout layout_of(const cudaResourceDesc& resource) {
  require_enumerator(resource.resType, cudaResourceTypePitch2D, "cudaResourceType");
  if (resource.resType == cudaResourceTypeMipmappedArray) unsupported("mipmaps");
  if (resource.resType == cudaResourceTypeArray) return layout_of(array_of(resource.res.array.array));
  if (resource.resType == cudaResourceTypeLinear) {
    const auto& linear = resource.res.linear;
    return layout_in_memory(linear.devPtr, linear.desc, linear.sizeInBytes / texel_size_of(linear.desc), 1,
                            0);
  }
  const auto& plane = resource.res.pitch2D;
  require(plane.pitchInBytes % pitch_alignment == 0 &&
              plane.width <= plane.pitchInBytes / texel_size_of(plane.desc),
          "the pitch, {}, must hold a row and be a multiple of {}", plane.pitchInBytes, pitch_alignment);
  return layout_in_memory(plane.devPtr, plane.desc, plane.width, plane.height, plane.pitchInBytes);
}

TextureDescriptor describe_texture(const cudaResourceDesc& resource, const cudaTextureDesc& sampling) {
  if (sampling.sRGB != 0 || sampling.seamlessCubemap != 0) unsupported("sRGB or seamless filtering");
  TextureDescriptor texture{layout_of(resource), {}};
  std::ranges::copy(sampling.borderColor, texture.border);
  TexelLayout& layout = texture.layout;

  const bool is_integer = layout.channel_kind != cudaChannelFormatKindFloat;
  const bool normalizes = sampling.readMode == cudaReadModeNormalizedFloat;
  const bool filters =
      sampling.filterMode == cudaFilterModeLinear && resource.resType != cudaResourceTypeLinear;
  require(!normalizes || layout.channel_bytes < 4, cudaErrorInvalidNormSetting,
          "channels of 32 bits cannot be read as normalised floats");
  require(!filters || !is_integer || normalizes, cudaErrorInvalidFilterSetting,
          "linear filtering needs a texture that returns floats");
  const bool is_cube = resource.resType == cudaResourceTypeArray &&
                       (array_of(resource.res.array.array).flags & cudaArrayCubemap) != 0;
  const bool is_normalized = sampling.normalizedCoords != 0 || is_cube;
  layout.flags = (filters ? TexelLayout::linear_filter : 0) |
                 (is_normalized ? TexelLayout::normalized_coordinates : 0) |
                 (normalizes && is_integer ? TexelLayout::normalized_values : 0);

  for (int axis = 0; axis < 3; ++axis) {
    const cudaTextureAddressMode mode = sampling.addressMode[axis];
    require_enumerator(mode, cudaAddressModeBorder, "cudaTextureAddressMode");
    // Wrapping and mirroring need normalised coordinates.
    layout.address_modes[axis] =
        is_cube || (!is_normalized && mode != cudaAddressModeBorder) ? cudaAddressModeClamp : mode;
  }
  return texture;
}

unsigned long long create_object(const TextureDescriptor& descriptor) {
  Allocation& memory =
      allocate(sizeof descriptor, MemoryKind::constant, {.origin = AllocationNotes::Origin::internal});
  memory.prepare_to_write(0, sizeof descriptor);
  std::memcpy(memory.data, &descriptor, sizeof descriptor);
  return memory.address();
}

void destroy_object(unsigned long long object) {
  if (object == 0) return;
  Allocation* memory = arena().find(object);
  require(memory && memory->address() == object && !memory->freed && memory->kind == MemoryKind::constant &&
              !memory->variable,
          "the object was destroyed or never created");
  synchronize_and_release(*memory);
}

}  // namespace
}  // namespace warpsan::api

using namespace warpsan::api;

cudaError_t cudaCreateTextureObject(cudaTextureObject_t* texture, const cudaResourceDesc* resource,
                                    const cudaTextureDesc* sampling, const cudaResourceViewDesc* view) {
  return device_call([&] {
    cudaTextureObject_t& result = deref(texture);
    if (view) unsupported("a resource view");
    result = create_object(
        describe_texture(deref(resource, "the resource"), deref(sampling, "the texture's description")));
  });
}

cudaError_t cudaDestroyTextureObject(cudaTextureObject_t texture) {
  return device_call([&] { destroy_object(texture); });
}

cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t* surface, const cudaResourceDesc* resource) {
  return device_call([&] {
    cudaSurfaceObject_t& result = deref(surface);
    require(deref(resource, "the resource").resType == cudaResourceTypeArray, "a surface needs an array");
    result = create_object({layout_of(*resource), {}});
  });
}

cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t surface) {
  return device_call([&] { destroy_object(surface); });
}
