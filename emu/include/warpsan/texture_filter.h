// The arithmetic of a GPU's linear texture filter, as measured on sm_90.
#pragma once

#include "texture_descriptor.h"

namespace warpsan {

// Weights count 256ths.
constexpr int whole_weight = 256;

// Splits the weight of a plane among four texels. Each product is rounded, and the sum stays the same.
class CornerWeights {
 public:
  WARPSAN_DEVICE CornerWeights(int plane, int along_x, int along_y)
      : right_(share(plane, along_x)),
        left_(plane - right_),
        first_(share(left_, whole_weight - along_y)),
        last_(share(right_, along_y)) {}

  // Bit 0 of `corner` is its x, and bit 1 its y.
  WARPSAN_DEVICE int operator[](int corner) const {
    return corner == 0 ? first_ : corner == 1 ? right_ - last_ : corner == 2 ? left_ - first_ : last_;
  }

 private:
  static WARPSAN_DEVICE int share(int total, int weight) { return (total * weight + whole_weight / 2) >> 8; }

  int right_, left_, first_, last_;
};

// Blends one channel. Floats are cut to four bits below the last place of a plane's largest, and their sum is
// rounded to the texels' own format, ties away from zero. Integers give a fraction of 16 bits.
class TexelFilter {
 public:
  WARPSAN_DEVICE explicit TexelFilter(const TexelLayout& layout)
      : is_float_(layout.channel_kind == cudaChannelFormatKindFloat),
        is_signed_(layout.channel_kind == cudaChannelFormatKindSigned),
        bytes_(layout.channel_bytes) {}

  // The channels are as widen_channel gives them, and zero where the weight is.
  WARPSAN_DEVICE double blend(const CornerWeights& weights, unsigned a, unsigned b, unsigned c,
                              unsigned d) const {
    if (!is_float_)
      return weights[0] * int(a) + weights[1] * int(b) + weights[2] * int(c) + weights[3] * int(d);
    const unsigned mask = Binary32::infinity;
    const double unit =
        last_place(from_bits<float>(greater(greater(a & mask, b & mask), greater(c & mask, d & mask)))) / 16;
    const auto cut = [per_unit = 1 / unit](unsigned bits) {
      return __builtin_trunc(from_bits<float>(bits) * per_unit);
    };
    return (weights[0] * cut(a) + weights[1] * cut(b) + weights[2] * cut(c) + weights[3] * cut(d)) * unit;
  }

  // The value of a sum of blends.
  WARPSAN_DEVICE float finish(double sum) const {
    if (is_float_) {
      const double unit = last_place(sum / whole_weight);
      return static_cast<float>(__builtin_trunc(sum / whole_weight / unit + __builtin_copysign(0.5, sum)) *
                                unit);
    }
    const int total = static_cast<int>(sum);
    const int fraction = bytes_ == 2  ? (total + 128) >> 8
                         : is_signed_ ? total + (((total >> 4) * 257 + 1024) >> 11)
                                      : (total * 257 + 128) >> 8;
    return greater(fraction / (is_signed_ ? 32767.f : 65535.f), -1.f);
  }

 private:
  // In the texels' format. It is finite for any value.
  WARPSAN_DEVICE double last_place(double value) const {
    const double leading = from_bits<double>(to_bits(value) & Binary64::infinity);
    const double smallest = bytes_ == 2 ? 1. / (1 << 14) : __FLT_MIN__;
    return (__builtin_isinf(leading) ? 1 : greater(leading, smallest)) / (bytes_ == 2 ? 1 << 10 : 1 << 23);
  }

  bool is_float_, is_signed_;
  int bytes_;
};

}  // namespace warpsan
