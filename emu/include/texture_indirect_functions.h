// Fetches from texture objects.
//
// Invariant: a fetch is non-coherent loads of exactly the texels that have a weight in its result, so every
// check sees through it.
#pragma once

#include "texture_types.h"

#if defined(__CUDA__)
#include "warpsan/texture_filter.h"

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
  WARPSAN_DEVICE T fetch(int x) const { return x >= 0 && x < layout_.width ? value_of(texel(x, 0, 0)) : T(); }

  // A texture of one dimension is read at y = 0. Unless it `IsVolume`, `layer` counts and `z` does not.
  template <bool IsVolume = false>
  WARPSAN_DEVICE T sample(float x, float y, float z, unsigned layer = 0) const {
    const bool filters = is_float && has(TexelLayout::linear_filter);
    const Span column = span(x, 0, layout_.width, filters);
    const Span row = span(y, 1, layout_.height, filters);
    const Span plane = IsVolume ? span(z, 2, layout_.depth, filters)
                                : only(static_cast<int>(lesser(layer, layout_.depth - 1U)));
    if (!filters) return value_of(texel(column.first, row.first, plane.first));

    const TexelFilter filter(layout_);
    double sums[count] = {};
#pragma nounroll
    for (int side = 0; side <= int{plane.second_weight != 0}; ++side) {
      const CornerWeights weights(side != 0 ? plane.second_weight : whole_weight - plane.second_weight,
                                  column.second_weight, row.second_weight);
      Texel a = {}, b = {}, c = {}, d = {};
#pragma nounroll
      for (int corner = 0; corner < 4; ++corner) {
        a = b, b = c, c = d, d = Texel{};
        if (weights[corner] != 0)
          d = texel(column.index(corner & 1), row.index(corner & 2), plane.index(side));
      }
#pragma unroll
      for (int n = 0; n < count; ++n)
        sums[n] += filter.blend(weights, a.bits[n], b.bits[n], c.bits[n], d.bits[n]);
    }
    Channels result;
#pragma unroll
    for (int n = 0; n < count; ++n) result.channel[n] = static_cast<Channel>(filter.finish(sums[n]));
    return result.value;
  }

  WARPSAN_DEVICE T sample_cube(float x, float y, float z, unsigned layer = 0) const {
    const float ax = __builtin_fabsf(x), ay = __builtin_fabsf(y), az = __builtin_fabsf(z);
    const int axis = az >= ax && az >= ay ? 2 : ay >= ax ? 1 : 0;
    const float major = axis == 0 ? x : axis == 1 ? y : z;
    const float s = axis == 0 ? -z / major : axis == 1 ? x / ay : x / major;
    const float t = axis == 1 ? z / major : -y / __builtin_fabsf(major);
    return sample((s + 1) / 2, (t + 1) / 2, 0,
                  6 * lesser(layer, layout_.depth / 6 - 1U) + 2 * axis + (major < 0));
  }

  // One channel of the four texels that a bilinear fetch would blend, anticlockwise from the lower left.
  WARPSAN_DEVICE T gather(float x, float y, int channel) const {
    const Span column = span(x, 0, layout_.width, true);
    const Span row = span(y, 1, layout_.height, true);
    Channels four = {};
    for (int n = 0; n < count; ++n) {
      const unsigned bits = read(column.index(n == 1 || n == 2), row.index(n < 2), 0, channel);
      four.channel[n] = has(TexelLayout::normalized_values)
                            ? static_cast<Channel>(TexelFilter(layout_).finish(whole_weight * int(bits)))
                            : value_of(bits);
    }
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

  // Each channel widened to an integer or a float of 32 bits.
  struct Texel {
    unsigned bits[count];
  };

  // The two texels along one axis that a coordinate lies between.
  struct Span {
    int first, second, second_weight;

    WARPSAN_DEVICE int index(bool of_second) const { return of_second ? second : first; }
  };

  static WARPSAN_DEVICE Span only(int index) { return Span{index, index, 0}; }

  WARPSAN_DEVICE bool has(TexelLayout::Flag flag) const { return (layout_.flags & flag) != 0; }

  static WARPSAN_DEVICE int address(long long index, int size, int mode) {
    if (index >= 0 && index < size) return static_cast<int>(index);
    if (mode == cudaAddressModeBorder) return outside;
    if (mode == cudaAddressModeClamp) return index < 0 ? 0 : size - 1;
    const int period = mode == cudaAddressModeWrap ? size : 2 * size;
    const int phase = static_cast<int>((index % period + period) % period);
    return phase < size ? phase : period - 1 - phase;
  }

  WARPSAN_DEVICE Span span(float coordinate, int axis, int size, bool filters) const {
    constexpr float far = 1 << 24;
    constexpr double normalized_steps = 1 << 21;
    const int mode = layout_.address_modes[axis];
    double place = __builtin_isnan(coordinate) ? 0 : lesser(greater(coordinate, -far), +far);
    if (has(TexelLayout::normalized_coordinates))
      place = __builtin_floor(place * normalized_steps) / normalized_steps * size;
    if (!filters) return only(address(static_cast<long long>(__builtin_floor(place)), size, mode));
    const auto fixed = static_cast<long long>(__builtin_floor((place - 0.5) * whole_weight + 0.5));
    const int first = address(fixed >> 8, size, mode), second = address((fixed >> 8) + 1, size, mode);
    if (mode == cudaAddressModeClamp && first == second) return only(first);
    return Span{first, second, static_cast<int>(fixed & 255)};
  }

  WARPSAN_DEVICE unsigned read(int x, int y, int z, int channel) const {
    if (channel >= layout_.channels) return 0;
    if ((x | y | z) < 0) return descriptor_->border[channel & 3];
    const int bytes = layout_.channel_bytes;
    const void* at = __warpsan_non_coherent(layout_.data + (size_t(z) * layout_.height + y) * layout_.pitch +
                                            (size_t(x) * layout_.channels + channel) * bytes);
    if (bytes == 4) return *static_cast<const unsigned*>(at);
    return widen_channel(layout_, bytes == 2 ? *static_cast<const unsigned short*>(at)
                                             : *static_cast<const unsigned char*>(at));
  }

  WARPSAN_DEVICE Texel texel(int x, int y, int z) const {
    Texel result;
#pragma unroll
    for (int n = 0; n < count; ++n) result.bits[n] = read(x, y, z, n);
    return result;
  }

  WARPSAN_DEVICE Channel value_of(unsigned bits) const {
    if (!is_float) return static_cast<Channel>(bits);
    if (!has(TexelLayout::normalized_values)) return static_cast<Channel>(from_bits<float>(bits));
    return static_cast<Channel>(greater(static_cast<int>(bits) / float(largest_channel(layout_)), -1.f));
  }

  WARPSAN_DEVICE T value_of(const Texel& texel) const {
    Channels result;
#pragma unroll
    for (int n = 0; n < count; ++n) result.channel[n] = value_of(texel.bits[n]);
    return result.value;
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
WARPSAN_FETCHES(tex1D, sample(x, 0, 0), float, float x)
WARPSAN_FETCHES(tex2D, sample(x, y, 0), float2, float x, float y)
WARPSAN_FETCHES(tex3D, template sample<true>(x, y, z), float4, float x, float y, float z)
WARPSAN_FETCHES(tex1DLayered, sample(x, 0, 0, layer), float, float x, int layer)
WARPSAN_FETCHES(tex2DLayered, sample(x, y, 0, layer), float2, float x, float y, int layer)
WARPSAN_FETCHES(texCubemap, sample_cube(x, y, z), float4, float x, float y, float z)
WARPSAN_FETCHES(texCubemapLayered, sample_cube(x, y, z, layer), float4, float x, float y, float z, int layer)
// clang-format on

#undef WARPSAN_FETCHES
#undef WARPSAN_FETCH

#endif
