// Texture and surface objects and references.
#include "runtime/context/textures.h"
#include "runtime/context/arrays.h"

using namespace warpsan;
using namespace warpsan::runtime;

namespace {

// A binding starts at an aligned address, and tells the program how far its memory is from there.
void* aligned_start(const void* memory, std::size_t* offset) {
  const std::size_t excess = reinterpret_cast<std::uintptr_t>(memory) % texture_alignment;
  require(offset != nullptr || excess == 0, "the memory is not aligned to {} bytes, and `offset` is null",
          texture_alignment);
  if (offset != nullptr) *offset = excess;
  return static_cast<std::byte*>(const_cast<void*>(memory)) - excess;
}

}  // namespace

cudaError_t cudaCreateTextureObject(cudaTextureObject_t* texture, const cudaResourceDesc* resource,
                                    const cudaTextureDesc* sampling, const cudaResourceViewDesc* view) {
  return device_call([&] {
    cudaTextureObject_t& result = deref(texture);
    if (view) unsupported("a resource view");
    result = create_texture(deref(resource, "the resource"), deref(sampling, "the texture's description"));
  });
}

cudaError_t cudaGetTextureObjectResourceDesc(cudaResourceDesc* resource, cudaTextureObject_t texture) {
  return call([&] { deref(resource) = source_of(texture).resource; });
}

cudaError_t cudaGetTextureObjectTextureDesc(cudaTextureDesc* sampling, cudaTextureObject_t texture) {
  return call([&] { deref(sampling) = source_of(texture).sampling; });
}

cudaError_t cudaDestroyTextureObject(cudaTextureObject_t texture) {
  return device_call([&] { destroy_texture_or_surface(texture); });
}

cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t* surface, const cudaResourceDesc* resource) {
  return device_call([&] {
    cudaSurfaceObject_t& result = deref(surface);
    result = create_surface(deref(resource, "the resource"));
  });
}

cudaError_t cudaGetSurfaceObjectResourceDesc(cudaResourceDesc* resource, cudaSurfaceObject_t surface) {
  return call([&] { deref(resource) = source_of(surface).resource; });
}

cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t surface) {
  return device_call([&] { destroy_texture_or_surface(surface); });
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
  return device_call([&] { unbind_reference(reference); });
}

cudaError_t cudaBindSurfaceToArray(const surfaceReference* reference, cudaArray_const_t array,
                                   const cudaChannelFormatDesc*) {
  return device_call([&] { bind_surface(reference, array); });
}
