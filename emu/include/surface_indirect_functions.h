// Reads and writes of surface objects, as ordinary loads and stores that every check sees.
#pragma once

#include "surface_types.h"
#include "vector_types.h"

#if defined(__CUDA__)
#include "warpsan/texture_descriptor.h"

namespace warpsan {

// `x` counts bytes. Null where the access is to be dropped.
template <class T>
WARPSAN_DEVICE T* surface_element(cudaSurfaceObject_t surface, int x, int y, int z,
                                  cudaSurfaceBoundaryMode mode) {
  const TexelLayout layout = reinterpret_cast<const TextureDescriptor*>(surface)->layout;
  const int last_x = layout.width * layout.channels * layout.channel_bytes - static_cast<int>(sizeof(T));
  const auto limit = [](int index, int last) { return index > last ? last : index < 0 ? 0 : index; };
  const int column = limit(x, last_x), row = limit(y, layout.height - 1), slice = limit(z, layout.depth - 1);
  const bool is_inside = column == x && row == y && slice == z;
  if (!is_inside && mode == cudaBoundaryModeZero) return nullptr;
  // A trap goes to the first byte past the array, and so is reported as out of bounds at the user's line.
  const bool traps = !is_inside && mode == cudaBoundaryModeTrap;
  const unsigned long long rows =
      traps ? 1ULL * layout.depth * layout.height : 1ULL * slice * layout.height + row;
  return reinterpret_cast<T*>(layout.data + rows * layout.pitch + (traps ? 0 : column));
}

}  // namespace warpsan

#define WARPSAN_SURFACE(name, y, z, ...)                                                    \
  template <class T>                                                                        \
  WARPSAN_DEVICE T name##read(cudaSurfaceObject_t surface, __VA_ARGS__,                     \
                              cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap) {        \
    const T* element = warpsan::surface_element<T>(surface, x, y, z, mode);                 \
    return element ? *element : T();                                                        \
  }                                                                                         \
  template <class T>                                                                        \
  WARPSAN_DEVICE void name##read(T* result, cudaSurfaceObject_t surface, __VA_ARGS__,       \
                                 cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap) {     \
    *result = surf3Dread<T>(surface, x, y, z, mode);                                        \
  }                                                                                         \
  template <class T>                                                                        \
  WARPSAN_DEVICE void name##write(T value, cudaSurfaceObject_t surface, __VA_ARGS__,        \
                                  cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap) {    \
    if (T* element = warpsan::surface_element<T>(surface, x, y, z, mode)) *element = value; \
  }

// clang-format off
WARPSAN_SURFACE(surf3D, y, z, int x, int y, int z)
WARPSAN_SURFACE(surf2D, y, 0, int x, int y)
WARPSAN_SURFACE(surf1D, 0, 0, int x)
WARPSAN_SURFACE(surf1DLayered, 0, layer, int x, int layer)
WARPSAN_SURFACE(surf2DLayered, y, layer, int x, int y, int layer)
WARPSAN_SURFACE(surfCubemap, y, face, int x, int y, int face)
WARPSAN_SURFACE(surfCubemapLayered, y, face, int x, int y, int face)
// clang-format on

#undef WARPSAN_SURFACE

#endif
