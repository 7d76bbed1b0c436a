#include "runtime/context/textures.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "include/warpsan/texture_descriptor.h"
#include "runtime/context/context.h"

namespace warpsan::runtime {
namespace {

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
  require(reinterpret_cast<std::uintptr_t>(data) % texture_alignment == 0,
          "devPtr is not aligned to {} bytes", texture_alignment);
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

// The colour is stored in the texels' format. For one that is read as integers, its bits are an integer.
unsigned border_channel(const TexelLayout& layout, float color) {
  if (layout.channel_bytes == 4) return to_bits(color);
  if (layout.channel_kind == cudaChannelFormatKindFloat)
    return widen_channel(layout, narrow<Binary16>(color, Rounding::rz));
  if ((layout.flags & TexelLayout::normalized_values) == 0)
    return widen_channel(layout, to_bits(color) % (1U << 8 * layout.channel_bytes));
  const float least = layout.channel_kind == cudaChannelFormatKindSigned ? -1 : 0;
  // It is cut to four more bits than a texel has, then rounded with ties toward zero.
  const double steps = 16.0 * (largest_channel(layout) + 1);
  const double code = std::trunc(std::clamp(color, least, 1.F) * steps) / steps * largest_channel(layout);
  return to_integer<int>(std::copysign(std::ceil(std::abs(code) - 0.5), code), Rounding::rz);
}

TextureDescriptor describe_texture(const cudaResourceDesc& resource, const cudaTextureDesc& sampling) {
  if (sampling.sRGB != 0 || sampling.seamlessCubemap != 0) unsupported("sRGB or seamless filtering");
  TextureDescriptor texture{layout_of(resource), {}};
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

  std::ranges::transform(sampling.borderColor, texture.border,
                         [&](float color) { return border_channel(layout, color); });

  for (int axis = 0; axis < 3; ++axis) {
    const cudaTextureAddressMode mode = sampling.addressMode[axis];
    require_enumerator(mode, cudaAddressModeBorder, "cudaTextureAddressMode");
    // Wrapping and mirroring need normalised coordinates.
    layout.address_modes[axis] =
        !is_normalized && mode != cudaAddressModeBorder ? cudaAddressModeClamp : mode;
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

Allocation& memory_of(unsigned long long object) {
  Allocation* memory = arena().find(object);
  require(context().texture_sources.contains(object) && memory && !memory->freed,
          "the object was destroyed or never created");
  return *memory;
}

// Gives the reference's word on the device a new object, or none.
Held replace_object(const void* reference, const std::optional<TextureDescriptor>& descriptor) {
  Allocation* word = modules().find_symbol(reference);
  require(word != nullptr && word->size == sizeof(cudaTextureObject_t), cudaErrorInvalidTexture,
          "the reference is not a texture or surface variable of the program");
  // Queued launches keep the old binding. The program has not waited for them, so this orders nothing.
  context().scheduler.wait(context().scheduler.all_submitted(), {});
  const cudaTextureObject_t object = descriptor ? create_object(*descriptor) : 0;
  std::memcpy(word->data, &object, sizeof object);
  if (const auto old = context().texture_bindings.extract(reference); old && !old.mapped().object.is_freed())
    release(*old.mapped().object.get(), call_site());
  return Held(arena().find(object));
}

}  // namespace

void renew_texture_references() {
  for (const auto& [reference, binding] : std::map(context().texture_bindings)) {
    // The program may have freed the array, and be setting the reference up for another.
    const bool is_intact = !binding.object.is_freed() && !binding.texels.is_freed();
    if (is_intact && binding.settings &&
        std::memcmp(reference, &*binding.settings, sizeof(textureReference)) != 0)
      bind_texture(static_cast<const textureReference*>(reference), binding.resource);
  }
}

cudaTextureObject_t create_texture(const cudaResourceDesc& resource, const cudaTextureDesc& sampling) {
  const cudaTextureObject_t texture = create_object(describe_texture(resource, sampling));
  context().texture_sources[texture] = {resource, sampling};
  return texture;
}

cudaSurfaceObject_t create_surface(const cudaResourceDesc& resource) {
  require(resource.resType == cudaResourceTypeArray, "a surface needs an array");
  const cudaSurfaceObject_t surface = create_object({layout_of(resource), {}});
  context().texture_sources[surface] = {resource, {}};
  return surface;
}

const TextureSource& source_of(unsigned long long object) {
  return context().texture_sources[memory_of(object).address()];
}

void destroy_texture_or_surface(unsigned long long object) {
  if (object == 0) return;
  synchronize_and_release(memory_of(object));
  context().texture_sources.erase(object);
}

void bind_texture(const textureReference* reference, const cudaResourceDesc& resource) {
  const textureReference settings = deref(reference, "the reference");
  cudaTextureDesc sampling{};
  std::ranges::copy(settings.addressMode, sampling.addressMode);
  sampling.filterMode = settings.filterMode;
  sampling.readMode = settings.__read_mode;
  sampling.sRGB = settings.sRGB;
  sampling.normalizedCoords = settings.normalized;
  const TextureDescriptor descriptor = describe_texture(resource, sampling);
  const Held object = replace_object(reference, descriptor);
  context().texture_bindings[reference] = {resource, settings, object,
                                           Held(locate(descriptor.layout.data, 0, "the memory"))};
}

cudaResourceDesc resource_of(cudaArray_const_t array) {
  cudaResourceDesc resource{};
  resource.res.array.array = const_cast<cudaArray_t>(array);
  return resource;
}

void bind_surface(const surfaceReference* reference, cudaArray_const_t array) {
  const Held object = replace_object(reference, TextureDescriptor{layout_of(array_of(array)), {}});
  context().texture_bindings[reference] = {resource_of(array), std::nullopt, object};
}

void unbind_reference(const void* reference) { replace_object(reference, std::nullopt); }

}  // namespace warpsan::runtime
