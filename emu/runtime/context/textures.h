// Texture and surface objects and references. The fetches themselves are device code, in the headers.
#pragma once

#include <cstddef>
#include <map>
#include <optional>

#include "runtime/context/memory.h"

namespace warpsan::runtime {

inline constexpr std::size_t texture_alignment = 512;

// What the program made an object from.
struct TextureSource {
  cudaResourceDesc resource;
  cudaTextureDesc sampling;
};

struct TextureBinding {
  cudaResourceDesc resource;
  std::optional<textureReference> settings;  // As they were when the object was made. A surface has none.
  Held object;
  Held texels{};
};

cudaTextureObject_t create_texture(const cudaResourceDesc& resource, const cudaTextureDesc& sampling);
cudaSurfaceObject_t create_surface(const cudaResourceDesc& resource);
const TextureSource& source_of(unsigned long long object);
void destroy_texture_or_surface(unsigned long long object);

void bind_texture(const textureReference* reference, const cudaResourceDesc& resource);
cudaResourceDesc resource_of(cudaArray_const_t array);
void bind_surface(const surfaceReference* reference, cudaArray_const_t array);
void unbind_reference(const void* reference);

// A launch uses the settings that each bound reference has at the time. This may wait.
void renew_texture_references();

}  // namespace warpsan::runtime
