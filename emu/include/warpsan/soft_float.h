// Conversions between numbers in each of CUDA's rounding modes.
//
// Nothing here changes the processor's rounding mode or needs a 16-bit float type, so the results are the
// same under every compiler and optimiser.
#pragma once

#include "bits.h"

namespace warpsan {

// Named as the suffixes of the intrinsics: to nearest even, towards zero, up and down.
enum class Rounding { rn, rz, ru, rd };

// An IEEE 754 binary format. Its values are passed as their bits.
template <int FractionBits, int ExponentBits>
struct FloatFormat {
  using Bits = typename UnsignedOfSize<(1 + FractionBits + ExponentBits) / 8>::type;

  static constexpr int fraction_bits = FractionBits;
  static constexpr int bias = (1 << (ExponentBits - 1)) - 1;
  static constexpr Bits sign = Bits(1) << (FractionBits + ExponentBits);
  static constexpr Bits infinity = Bits(2 * bias + 1) << FractionBits;
  static constexpr Bits one = Bits(bias) << FractionBits;
  static constexpr Bits canonical_nan = sign - 1;

  // Rounds significand * 2^exponent. A caller that has dropped nonzero bits sets the significand's lowest
  // one.
  static WARPSAN_HOST_DEVICE Bits encode(bool negative, unsigned long long significand, int exponent,
                                         Rounding rounding) {
    const Bits sign_bit = negative ? Bits(sign) : Bits(0);
    if (significand == 0) return sign_bit;
    const int leading_zeros = __builtin_clzll(significand);
    significand <<= leading_zeros;
    const int biased = exponent + 63 - leading_zeros + bias;
    const bool away = rounding == (negative ? Rounding::rd : Rounding::ru);
    if (biased > 2 * bias)
      return Bits(sign_bit | (rounding == Rounding::rn || away ? infinity : infinity - 1));

    const int normal = greater(biased, 1);
    const int dropped = 63 - FractionBits + normal - biased;
    const unsigned long long kept = dropped < 64 ? significand >> dropped : 0;
    const unsigned long long rest = dropped <= 64 ? significand << (64 - dropped) : 1;
    const bool increment = rounding == Rounding::rn ? (rest | (kept & 1)) > 1ULL << 63 : away && rest != 0;
    // The leading one, and a carry out of the fraction, both add to the exponent.
    return Bits(sign_bit |
                ((static_cast<unsigned long long>(normal - 1) << FractionBits) + kept + increment));
  }
};

using Binary16 = FloatFormat<10, 5>;
using Bfloat16 = FloatFormat<7, 8>;
using Binary32 = FloatFormat<23, 8>;
using Binary64 = FloatFormat<52, 11>;

// A finite number as significand * 2^exponent.
struct DecodedFloat {
  bool negative;
  unsigned long long significand;
  int exponent;
};

WARPSAN_HOST_DEVICE DecodedFloat decode(double value) {
  const unsigned long long bits = to_bits(value);
  const unsigned long long leading_one = 1ULL << Binary64::fraction_bits;
  const int biased = static_cast<int>((bits & ~Binary64::sign) >> Binary64::fraction_bits);
  return DecodedFloat{(bits & Binary64::sign) != 0, bits % leading_one + (biased != 0 ? leading_one : 0),
                      greater(biased, 1) - Binary64::bias - Binary64::fraction_bits};
}

template <class Format>
WARPSAN_HOST_DEVICE typename Format::Bits narrow(double value, Rounding rounding) {
  if (__builtin_isnan(value)) return Format::canonical_nan;
  if (__builtin_isinf(value)) return value < 0 ? Format::sign | Format::infinity : +Format::infinity;
  const DecodedFloat parts = decode(value);
  return Format::encode(parts.negative, parts.significand, parts.exponent, rounding);
}

// Both are exact.
WARPSAN_HOST_DEVICE float widen(Bfloat16, unsigned short bits) {
  return from_bits<float>(unsigned{bits} << 16);
}
WARPSAN_HOST_DEVICE float widen(Binary16, unsigned short bits) {
  constexpr int shift = Binary32::fraction_bits - Binary16::fraction_bits;
  constexpr unsigned rebias = (Binary32::bias - Binary16::bias) << Binary32::fraction_bits;
  const unsigned magnitude = bits & ~Binary16::sign;
  if (magnitude > Binary16::infinity) return from_bits<float>(Binary32::canonical_nan);
  const bool subnormal = magnitude >> Binary16::fraction_bits == 0;
  const unsigned wide = magnitude == Binary16::infinity ? +Binary32::infinity
                        : subnormal                     ? to_bits(static_cast<float>(magnitude) / (1 << 24))
                                                        : (magnitude << shift) + rebias;
  return from_bits<float>(wide | (bits - magnitude) << 16);
}

template <class Format, class Integer>
WARPSAN_HOST_DEVICE typename Format::Bits from_integer(Integer value, Rounding rounding) {
  const bool negative = value < Integer();
  const auto bits = static_cast<unsigned long long>(value);
  return Format::encode(negative, negative ? 0 - bits : bits, 0, rounding);
}

WARPSAN_HOST_DEVICE double round_to_integral(double value, Rounding rounding) {
  return rounding == Rounding::rn   ? __builtin_rint(value)
         : rounding == Rounding::rz ? __builtin_trunc(value)
         : rounding == Rounding::ru ? __builtin_ceil(value)
                                    : __builtin_floor(value);
}

// Saturates. NaN gives 0, or only the top bit where either type has 64 bits.
template <class Integer, class Real>
WARPSAN_HOST_DEVICE Integer to_integer(Real value, Rounding rounding) {
  constexpr unsigned long long top_bit = 1ULL << (8 * sizeof(Integer) - 1);
  constexpr auto lowest = static_cast<Integer>(static_cast<Integer>(-1) > 0 ? 0 : top_bit);
  constexpr auto highest = static_cast<Integer>(~lowest);
  if (__builtin_isnan(value))
    return static_cast<Integer>(sizeof(Integer) == 8 || sizeof(Real) == 8 ? top_bit : 0);
  const double integral = round_to_integral(value, rounding);
  if (integral <= static_cast<double>(lowest)) return lowest;
  if (integral >= static_cast<double>(highest)) return highest;
  return static_cast<Integer>(integral);
}

// As a GPU computes them: a NaN operand is ignored, and -0 is less than +0.
template <class Real>
WARPSAN_HOST_DEVICE Real minimum_number(Real a, Real b) {
  const Real less = a < b || __builtin_isnan(b) ? a : b;
  return a == b ? from_bits<Real>(to_bits(a) | to_bits(b)) : less;
}
template <class Real>
WARPSAN_HOST_DEVICE Real maximum_number(Real a, Real b) {
  const Real more = a > b || __builtin_isnan(b) ? a : b;
  return a == b ? from_bits<Real>(to_bits(a) & to_bits(b)) : more;
}

// Clamps to [+0, 1]. NaN gives +0.
template <class Real>
WARPSAN_HOST_DEVICE Real clamp_to_unit(Real value) {
  return value > 0 ? lesser<Real>(value, 1) : 0;
}

// NaN stays NaN.
WARPSAN_HOST_DEVICE double clamp_to_positive(double value) { return value <= 0 ? 0 : value; }

// x * y + z, with the last bit set if that is inexact. Rounding it to a narrower format rounds only once.
WARPSAN_HOST_DEVICE double multiply_add_to_odd(float x, float y, float z) {
  const double product = static_cast<double>(x) * y;  // Exact, so contraction changes nothing.
  const double sum = product + z;
  const double from_z = sum - product;
  const double error = (product - (sum - from_z)) + (z - from_z);
  if (!(error < 0 || error > 0)) return sum;
  return from_bits<double>((to_bits(sum) - ((error < 0) != (sum < 0))) | 1);
}

}  // namespace warpsan

// Calls X(mode, ...) for each Rounding.
#define WARPSAN_FOR_ROUNDINGS(X, ...) \
  X(rn, __VA_ARGS__) X(rz, __VA_ARGS__) X(ru, __VA_ARGS__) X(rd, __VA_ARGS__)
