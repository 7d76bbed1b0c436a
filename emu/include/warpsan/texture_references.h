// Texture and surface references, which CUDA 12 removed: `texture<float, 2> image;`.
//
// On the host such a variable holds the settings. On the device clang makes it one word, in which the runtime
// keeps the handle of an ordinary texture object. Newer programs may use the names `texture` and `surface`
// for things of their own, so the compiler's plugin finds these templates only where nothing else has the
// name.
#pragma once

#include "../channel_descriptor.h"
#include "../surface_indirect_functions.h"
#include "../texture_indirect_functions.h"

#if defined(__CUDA__)

template <class T, int Type = cudaTextureType1D, cudaTextureReadMode Mode = cudaReadModeElementType>
struct __attribute__((device_builtin_texture_type)) __warpsan_texture : textureReference {
  __warpsan_texture(int is_normalized = 0, cudaTextureFilterMode filter = cudaFilterModePoint,
                    cudaTextureAddressMode address = cudaAddressModeClamp,
                    cudaChannelFormatDesc format = cudaCreateChannelDesc<T>())
      : textureReference{is_normalized, filter, {address, address, address}, format, 0, Mode} {}
};

template <class T, int Type = cudaSurfaceType1D>
struct __attribute__((device_builtin_surface_type)) __warpsan_surface : surfaceReference {
  __warpsan_surface() : surfaceReference{cudaCreateChannelDesc<T>()} {}
};

namespace warpsan {

template <class Reference>
WARPSAN_DEVICE unsigned long long object_of(const Reference& reference) {
  return reinterpret_cast<const unsigned long long&>(reference);
}

// What a fetch returns: the texel, or as many floats as it has channels.
float floats_of(char (&)[1]);
float2 floats_of(char (&)[2]);
float4 floats_of(char (&)[4]);
template <class T, cudaTextureReadMode Mode>
struct Fetched {
  using Type = T;
};
template <class T>
struct Fetched<T, cudaReadModeNormalizedFloat> {
  static char channels[sizeof(T) / sizeof(channel_of<T>(0))];
  using Type = decltype(floats_of(channels));
};

}  // namespace warpsan

#define WARPSAN_FETCH(name)                                                                      \
  template <class T, int Type, cudaTextureReadMode Mode, class... Coordinates>                   \
  WARPSAN_DEVICE typename warpsan::Fetched<T, Mode>::Type name(                                  \
      const __warpsan_texture<T, Type, Mode>& reference, Coordinates... at) {                    \
    return name<typename warpsan::Fetched<T, Mode>::Type>(warpsan::object_of(reference), at...); \
  }

#define WARPSAN_SURFACE(name)                                                                              \
  template <class T, int Type, class... Place>                                                             \
  WARPSAN_DEVICE T name##read(const __warpsan_surface<void, Type>& reference, Place... at) {               \
    return name##read<T>(warpsan::object_of(reference), at...);                                            \
  }                                                                                                        \
  template <class T, int Type, class... Place>                                                             \
  WARPSAN_DEVICE void name##read(T* result, const __warpsan_surface<void, Type>& reference, Place... at) { \
    name##read(result, warpsan::object_of(reference), at...);                                              \
  }                                                                                                        \
  template <class T, int Type, class... Place>                                                             \
  WARPSAN_DEVICE void name##write(T value, const __warpsan_surface<void, Type>& reference, Place... at) {  \
    name##write(value, warpsan::object_of(reference), at...);                                              \
  }

// clang-format off
WARPSAN_FETCH(tex1Dfetch) WARPSAN_FETCH(tex1D) WARPSAN_FETCH(tex2D) WARPSAN_FETCH(tex3D)
WARPSAN_FETCH(tex1DLayered) WARPSAN_FETCH(tex2DLayered) WARPSAN_FETCH(texCubemap) WARPSAN_FETCH(texCubemapLayered)
WARPSAN_SURFACE(surf1D) WARPSAN_SURFACE(surf2D) WARPSAN_SURFACE(surf3D)
WARPSAN_SURFACE(surf1DLayered) WARPSAN_SURFACE(surf2DLayered)
// clang-format on

#undef WARPSAN_SURFACE
#undef WARPSAN_FETCH

#define WARPSAN_FORWARD static inline __attribute__((always_inline)) cudaError_t

                WARPSAN_FORWARD
    cudaBindTexture(size_t* offset, const textureReference& reference, const void* memory,
                    const cudaChannelFormatDesc& format, size_t size = UINT_MAX) {
  return cudaBindTexture(offset, &reference, memory, &format, size);
}
WARPSAN_FORWARD cudaBindTexture(size_t* offset, const textureReference& reference, const void* memory,
                                size_t size = UINT_MAX) {
  return cudaBindTexture(offset, &reference, memory, &reference.channelDesc, size);
}
WARPSAN_FORWARD cudaBindTexture2D(size_t* offset, const textureReference& reference, const void* memory,
                                  const cudaChannelFormatDesc& format, size_t width, size_t height,
                                  size_t pitch) {
  return cudaBindTexture2D(offset, &reference, memory, &format, width, height, pitch);
}
WARPSAN_FORWARD cudaBindTexture2D(size_t* offset, const textureReference& reference, const void* memory,
                                  size_t width, size_t height, size_t pitch) {
  return cudaBindTexture2D(offset, &reference, memory, &reference.channelDesc, width, height, pitch);
}
WARPSAN_FORWARD cudaBindTextureToArray(const textureReference& reference, cudaArray_const_t array,
                                       const cudaChannelFormatDesc& format = {}) {
  return cudaBindTextureToArray(&reference, array, &format);
}
WARPSAN_FORWARD cudaUnbindTexture(const textureReference& reference) { return cudaUnbindTexture(&reference); }
WARPSAN_FORWARD cudaBindSurfaceToArray(const surfaceReference& reference, cudaArray_const_t array,
                                       const cudaChannelFormatDesc& format = {}) {
  return cudaBindSurfaceToArray(&reference, array, &format);
}

#undef WARPSAN_FORWARD

#endif
