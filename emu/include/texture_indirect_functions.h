// Fetches from texture objects.
//
// Invariant: a fetch is ordinary loads of exactly the texels that have a weight in its result, so every check
// sees through it. Weights have eight fractional bits, as in the hardware.
#pragma once

#include "texture_types.h"

#if defined(__CUDA__)
#include "warpsan/texture_descriptor.h"

namespace warpsan {

// The type of one channel of a vector or a scalar.
template <class T>
auto channel_of(int) -> decltype(T::x);
template <class T>
T channel_of(...);

// Gives texels as T: float or an integer type, alone or as a vector.
template <class T>
class Sampler {
 public:
  WARPSAN_DEVICE explicit Sampler(cudaTextureObject_t object)
      : descriptor_(reinterpret_cast<const TextureDescriptor*>(object)), layout_(descriptor_->layout) {}

  // Without addressing or filtering.
  WARPSAN_DEVICE T fetch(int x) const { return x >= 0 && x < layout_.width ? texel(x, 0, 0).value : T(); }

  // `Dimensions` of the coordinates count. In fewer than three, `slice` is the layer.
  template <int Dimensions>
  WARPSAN_DEVICE T sample(float x, float y, float z, int slice = 0) const {
    const bool filters = is_float && has(TexelLayout::linear_filter);
    const Span column = span(x, 0, layout_.width, filters);
    const Span row = Dimensions > 1 ? span(y, 1, layout_.height, filters) : only(0);
    const Span plane =
        Dimensions > 2 ? span(z, 2, layout_.depth, filters) : only(clamp(slice, layout_.depth));

    Channels sum = {};
#pragma nounroll
    for (int corner = 0; corner < 1 << Dimensions; ++corner) {
      const float weight = column.weight(corner & 1) * row.weight(corner & 2) * plane.weight(corner & 4);
      if (weight == 0) continue;
      const Channels part = texel(column.index(corner & 1), row.index(corner & 2), plane.index(corner & 4));
      if (weight == 1) return part.value;
      for (int c = 0; c < count; ++c) sum.channel[c] += weight * part.channel[c];
    }
    return sum.value;
  }

  WARPSAN_DEVICE T sample_cube(float x, float y, float z, int layer = 0) const {
    const float ax = __builtin_fabsf(x), ay = __builtin_fabsf(y), az = __builtin_fabsf(z);
    const int axis = az >= ax && az >= ay ? 2 : ay >= ax ? 1 : 0;
    const float major = axis == 0 ? x : axis == 1 ? y : z;
    const float s = axis == 0 ? -z / major : axis == 1 ? x / ay : x / major;
    const float t = axis == 1 ? z / major : -y / __builtin_fabsf(major);
    return sample<2>((s + 1) / 2, (t + 1) / 2, 0,
                     6 * clamp(layer, layout_.depth / 6) + 2 * axis + (major < 0));
  }

  // One channel of the four texels that a bilinear fetch would blend, anticlockwise from the lower left.
  WARPSAN_DEVICE T gather(float x, float y, int channel) const {
    const Span column = span(x, 0, layout_.width, true);
    const Span row = span(y, 1, layout_.height, true);
    Channels four = {};
    for (int c = 0; c < count; ++c)
      four.channel[c] = read(column.index(c == 1 || c == 2), row.index(c < 2), 0, channel);
    return four.value;
  }

 private:
  using Channel = decltype(channel_of<T>(0));
  static constexpr int count = sizeof(T) / sizeof(Channel);
  static constexpr bool is_float = __is_floating_point(Channel);
  static constexpr int outside = -1;

  union Channels {
    Channel channel[count];
    T value;
  };

  // The two texels along one axis that a coordinate lies between.
  struct Span {
    int first, second;
    float second_weight;

    WARPSAN_DEVICE int index(bool of_second) const { return of_second ? second : first; }
    WARPSAN_DEVICE float weight(bool of_second) const {
      return of_second ? second_weight : 1 - second_weight;
    }
  };

  static WARPSAN_DEVICE Span only(int index) { return Span{index, index, 0}; }
  static WARPSAN_DEVICE int clamp(int index, int size) {
    return index < 0 ? 0 : index >= size ? size - 1 : index;
  }

  WARPSAN_DEVICE bool has(TexelLayout::Flag flag) const { return (layout_.flags & flag) != 0; }

  static WARPSAN_DEVICE int address(int index, int size, int mode) {
    if (index >= 0 && index < size) return index;
    if (mode == cudaAddressModeBorder) return outside;
    if (mode == cudaAddressModeClamp) return clamp(index, size);
    const int period = mode == cudaAddressModeWrap ? size : 2 * size;
    const int phase = (index % period + period) % period;
    return phase < size ? phase : period - 1 - phase;
  }

  WARPSAN_DEVICE Span span(float coordinate, int axis, int size, bool filters) const {
    const float far = 1 << 30;
    const int mode = layout_.address_modes[axis];
    if (has(TexelLayout::normalized_coordinates)) coordinate *= size;
    coordinate = __builtin_fminf(__builtin_fmaxf(coordinate, -far), far);
    if (!filters) return only(address(static_cast<int>(__builtin_floorf(coordinate)), size, mode));
    const long long fixed = static_cast<long long>(__builtin_floor((coordinate - 0.5) * 256 + 0.5));
    const int index = static_cast<int>(fixed >> 8);
    return Span{address(index, size, mode), address(index + 1, size, mode), (fixed & 255) / 256.f};
  }

  static WARPSAN_DEVICE float from_half(unsigned bits) {
    const int exponent = bits >> 10 & 31;
    const float fraction = bits & 1023;
    const float magnitude = exponent == 31  ? (fraction == 0 ? __builtin_inff() : __builtin_nanf(""))
                            : exponent == 0 ? fraction / (1 << 24)
                                            : (1024 + fraction) / (1 << 25) * (1 << exponent);
    return bits & 0x8000 ? -magnitude : magnitude;
  }

  WARPSAN_DEVICE Channel read(int x, int y, int z, int channel) const {
    if ((x | y | z) < 0) return static_cast<Channel>(descriptor_->border[channel & 3]);
    if (channel >= layout_.channels) return static_cast<Channel>(channel == 3);
    const int bytes = layout_.channel_bytes;
    const unsigned char* at = layout_.data + (size_t(z) * layout_.height + y) * layout_.pitch +
                              (size_t(x) * layout_.channels + channel) * bytes;
    unsigned bits = bytes == 4   ? *reinterpret_cast<const unsigned*>(at)
                    : bytes == 2 ? *reinterpret_cast<const unsigned short*>(at)
                                 : *at;

    const bool is_signed = layout_.channel_kind == cudaChannelFormatKindSigned;
    if (is_signed) bits = static_cast<int>(bits << (32 - 8 * bytes)) >> (32 - 8 * bytes);
    if (!is_float) return static_cast<Channel>(bits);
    if (has(TexelLayout::normalized_values)) {
      const float largest = (1 << (8 * bytes - is_signed)) - 1;
      return static_cast<Channel>(__builtin_fmaxf(static_cast<int>(bits) / largest, -1));
    }
    const bool is_half = bytes == 2 && layout_.channel_kind == cudaChannelFormatKindFloat;
    return static_cast<Channel>(is_half ? from_half(bits) : __builtin_bit_cast(float, bits));
  }

  WARPSAN_DEVICE Channels texel(int x, int y, int z) const {
    Channels result;
    for (int c = 0; c < count; ++c) result.channel[c] = read(x, y, z, c);
    return result;
  }

  const TextureDescriptor* descriptor_;
  TexelLayout layout_;
};

}  // namespace warpsan

// Defines a fetch in both of its forms: one returns the texel, and one stores it.
#define WARPSAN_FETCH(name, fetch, ...)                                           \
  template <class T>                                                              \
  WARPSAN_DEVICE T name(cudaTextureObject_t texture, __VA_ARGS__) {               \
    return warpsan::Sampler<T>(texture).fetch;                                    \
  }                                                                               \
  template <class T>                                                              \
  WARPSAN_DEVICE void name(T* result, cudaTextureObject_t texture, __VA_ARGS__) { \
    *result = warpsan::Sampler<T>(texture).fetch;                                 \
  }

// No texture has mipmaps, so every level of detail is the first.
#define WARPSAN_FETCHES(name, fetch, Gradient, ...)   \
  WARPSAN_FETCH(name, fetch, __VA_ARGS__)             \
  WARPSAN_FETCH(name##Lod, fetch, __VA_ARGS__, float) \
  WARPSAN_FETCH(name##Grad, fetch, __VA_ARGS__, Gradient, Gradient)

// clang-format off
WARPSAN_FETCH(tex1Dfetch, fetch(x), int x)
WARPSAN_FETCH(tex2Dgather, gather(x, y, channel), float x, float y, int channel = 0)
WARPSAN_FETCHES(tex1D, template sample<1>(x, 0, 0), float, float x)
WARPSAN_FETCHES(tex2D, template sample<2>(x, y, 0), float2, float x, float y)
WARPSAN_FETCHES(tex3D, template sample<3>(x, y, z), float4, float x, float y, float z)
WARPSAN_FETCHES(tex1DLayered, template sample<1>(x, 0, 0, layer), float, float x, int layer)
WARPSAN_FETCHES(tex2DLayered, template sample<2>(x, y, 0, layer), float2, float x, float y, int layer)
WARPSAN_FETCHES(texCubemap, sample_cube(x, y, z), float4, float x, float y, float z)
WARPSAN_FETCHES(texCubemapLayered, sample_cube(x, y, z, layer), float4, float x, float y, float z, int layer)
// clang-format on

#undef WARPSAN_FETCHES
#undef WARPSAN_FETCH

#endif
