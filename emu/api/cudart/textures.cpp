// Texture and surface objects and references. The fetches themselves are device code, in the headers.
#include "api/cudart/textures.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "api/cudart/arrays.h"
#include "include/warpsan/texture_descriptor.h"
#include "runtime/context/modules.h"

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

// What the program made an object from.
struct Source {
  cudaResourceDesc resource;
  cudaTextureDesc sampling;
};

std::map<unsigned long long, Source>& sources() {
  static auto* const table = new std::map<unsigned long long, Source>;
  return *table;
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
  require(sources().contains(object) && memory && !memory->freed,
          "the object was destroyed or never created");
  return *memory;
}

const Source& source_of(unsigned long long object) { return sources()[memory_of(object).address()]; }

void destroy_object(unsigned long long object) {
  if (object == 0) return;
  synchronize_and_release(memory_of(object));
  sources().erase(object);
}

struct Binding {
  cudaResourceDesc resource;
  std::optional<textureReference> settings;  // As they were when the object was made. A surface has none.
  Held object;
  Held texels{};
};

// By the address of the reference on the host.
std::map<const void*, Binding>& bindings() {
  static auto* const table = new std::map<const void*, Binding>;
  return *table;
}

// Gives the reference's word on the device a new object, or none.
Held replace_object(const void* reference, const std::optional<TextureDescriptor>& descriptor) {
  Allocation* word = find_symbol(reference);
  require(word != nullptr && word->size == sizeof(cudaTextureObject_t), cudaErrorInvalidTexture,
          "the reference is not a texture or surface variable of the program");
  // Queued launches keep the old binding. The program has not waited for them, so this orders nothing.
  state().scheduler.wait(state().scheduler.all_submitted(), {});
  const cudaTextureObject_t object = descriptor ? create_object(*descriptor) : 0;
  std::memcpy(word->data, &object, sizeof object);
  if (const auto old = bindings().extract(reference); old && !old.mapped().object.is_freed())
    release(*old.mapped().object.get(), call_site());
  return Held(arena().find(object));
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
  bindings()[reference] = {resource, settings, object, Held(locate(descriptor.layout.data, 0, "the memory"))};
}

// A binding starts at an aligned address, and tells the program how far its memory is from there.
void* aligned_start(const void* memory, std::size_t* offset) {
  const std::size_t excess = reinterpret_cast<std::uintptr_t>(memory) % address_alignment;
  require(offset != nullptr || excess == 0, "the memory is not aligned to {} bytes, and `offset` is null",
          address_alignment);
  if (offset != nullptr) *offset = excess;
  return static_cast<std::byte*>(const_cast<void*>(memory)) - excess;
}

cudaResourceDesc resource_of(cudaArray_const_t array) {
  cudaResourceDesc resource{};
  resource.res.array.array = const_cast<cudaArray_t>(array);
  return resource;
}

}  // namespace

void renew_texture_references() {
  for (const auto& [reference, binding] : std::map(bindings())) {
    // The program may have freed the array, and be setting the reference up for another.
    const bool is_intact = !binding.object.is_freed() && !binding.texels.is_freed();
    if (is_intact && binding.settings &&
        std::memcmp(reference, &*binding.settings, sizeof(textureReference)) != 0)
      bind_texture(static_cast<const textureReference*>(reference), binding.resource);
  }
}

}  // namespace warpsan::api

using namespace warpsan::api;

cudaError_t cudaCreateTextureObject(cudaTextureObject_t* texture, const cudaResourceDesc* resource,
                                    const cudaTextureDesc* sampling, const cudaResourceViewDesc* view) {
  return device_call([&] {
    cudaTextureObject_t& result = deref(texture);
    if (view) unsupported("a resource view");
    result = create_object(
        describe_texture(deref(resource, "the resource"), deref(sampling, "the texture's description")));
    sources()[result] = {*resource, *sampling};
  });
}

cudaError_t cudaGetTextureObjectResourceDesc(cudaResourceDesc* resource, cudaTextureObject_t texture) {
  return call([&] { deref(resource) = source_of(texture).resource; });
}

cudaError_t cudaGetTextureObjectTextureDesc(cudaTextureDesc* sampling, cudaTextureObject_t texture) {
  return call([&] { deref(sampling) = source_of(texture).sampling; });
}

cudaError_t cudaDestroyTextureObject(cudaTextureObject_t texture) {
  return device_call([&] { destroy_object(texture); });
}

cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t* surface, const cudaResourceDesc* resource) {
  return device_call([&] {
    cudaSurfaceObject_t& result = deref(surface);
    require(deref(resource, "the resource").resType == cudaResourceTypeArray, "a surface needs an array");
    result = create_object({layout_of(*resource), {}});
    sources()[result] = {*resource, {}};
  });
}

cudaError_t cudaGetSurfaceObjectResourceDesc(cudaResourceDesc* resource, cudaSurfaceObject_t surface) {
  return call([&] { deref(resource) = source_of(surface).resource; });
}

cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t surface) {
  return device_call([&] { destroy_object(surface); });
}

cudaError_t cudaBindTexture(size_t* offset, const textureReference* reference, const void* memory,
                            const cudaChannelFormatDesc* format, size_t size) {
  return device_call([&] {
    const warpsan::Allocation* allocation = locate(memory, 0, "the memory");
    require(allocation != nullptr, "the memory is ordinary host memory");
    const auto* first = static_cast<const std::byte*>(memory);
    const std::byte* end = size == UINT_MAX ? allocation->data + allocation->size : first + size;
    void* start = aligned_start(memory, offset);
    cudaResourceDesc resource{};
    resource.resType = cudaResourceTypeLinear;
    resource.res.linear = {start, deref(format, "the format"),
                           static_cast<std::size_t>(end - static_cast<std::byte*>(start))};
    bind_texture(reference, resource);
  });
}

cudaError_t cudaBindTexture2D(size_t* offset, const textureReference* reference, const void* memory,
                              const cudaChannelFormatDesc* format, size_t width, size_t height,
                              size_t pitch) {
  return device_call([&] {
    cudaResourceDesc resource{};
    resource.resType = cudaResourceTypePitch2D;
    resource.res.pitch2D = {aligned_start(memory, offset), deref(format, "the format"), width, height, pitch};
    bind_texture(reference, resource);
  });
}

cudaError_t cudaBindTextureToArray(const textureReference* reference, cudaArray_const_t array,
                                   const cudaChannelFormatDesc*) {
  return device_call([&] { bind_texture(reference, resource_of(array)); });
}

cudaError_t cudaUnbindTexture(const textureReference* reference) {
  return device_call([&] { replace_object(reference, std::nullopt); });
}

cudaError_t cudaBindSurfaceToArray(const surfaceReference* reference, cudaArray_const_t array,
                                   const cudaChannelFormatDesc*) {
  return device_call([&] {
    const Held object = replace_object(reference, warpsan::TextureDescriptor{layout_of(array_of(array)), {}});
    bindings()[reference] = {resource_of(array), std::nullopt, object};
  });
}
