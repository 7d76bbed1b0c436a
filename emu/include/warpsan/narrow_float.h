// The float formats of 8, 6 and 4 bits, and macros that give each its CUDA types and functions.
//
// Every conversion goes through a double, which holds any source exactly, so it rounds once.
#pragma once

#include "../device_types.h"
#include "cuda_bf16.h"

namespace warpsan {

// A sign, an exponent and a fraction. Magnitudes above `Largest` are NaN, except that the first of several is
// infinity. The formats of 6 and 4 bits have none.
template <int ExponentBits, int FractionBits, unsigned Largest>
struct NarrowFormat {
  static constexpr int bias = (1 << (ExponentBits - 1)) - 1;
  static constexpr unsigned sign = 1U << (ExponentBits + FractionBits);
  static constexpr unsigned all_ones = sign - 1;
  static constexpr bool has_infinity = Largest + 1 < all_ones;
  static constexpr int lane_bits = sign == 8 ? 4 : 8;  // Its room in a vector.

  static WARPSAN_HOST_DEVICE unsigned char encode(double value, bool saturate = true,
                                                  Rounding rounding = Rounding::rn) {
    if (__builtin_isnan(value)) return all_ones;
    // A format with the same fraction and more exponents, shifted so that the subnormals are ours.
    using Roomy = FloatFormat<FractionBits, 15 - FractionBits>;
    const DecodedFloat parts = decode(value);
    unsigned magnitude =
        Roomy::encode(false, parts.significand, parts.exponent + bias - Roomy::bias, rounding);
    if (magnitude > Largest) magnitude = saturate ? Largest : Largest + 1;
    return static_cast<unsigned char>(parts.negative ? sign | magnitude : magnitude);
  }

  static WARPSAN_HOST_DEVICE float value_of(unsigned bits) {
    const unsigned magnitude = bits & all_ones;
    const bool infinite = has_infinity && magnitude == Largest + 1;
    if (magnitude > Largest && !infinite) return from_bits<float>(Binary32::canonical_nan);
    const unsigned normal = (magnitude + ((Binary32::bias - bias) << FractionBits))
                            << (Binary32::fraction_bits - FractionBits);
    const float size = infinite                         ? __builtin_inff()
                       : magnitude >> FractionBits != 0 ? from_bits<float>(normal)
                                                        : float(magnitude) / (1 << (bias - 1 + FractionBits));
    return (bits & sign) != 0 ? -size : size;
  }
};

using E4M3 = NarrowFormat<4, 3, 0x7e>;
using E5M2 = NarrowFormat<5, 2, 0x7b>;
using E2M3 = NarrowFormat<2, 3, 0x1f>;
using E3M2 = NarrowFormat<3, 2, 0x1f>;
using E2M1 = NarrowFormat<2, 1, 0x7>;

// A scale: only an exponent, so neither a sign nor a zero. Any rounding but upwards truncates.
struct E8M0 {
  static constexpr int bias = 127;
  static constexpr unsigned char nan = 0xff;
  static constexpr int lane_bits = 8;

  static WARPSAN_HOST_DEVICE unsigned char encode(double value, bool saturate = true,
                                                  Rounding rounding = Rounding::ru) {
    if (__builtin_isnan(value)) return nan;
    const DecodedFloat parts = decode(value);
    const bool up = rounding == Rounding::ru && parts.significand != 1ULL << Binary64::fraction_bits;
    const int biased = parts.exponent + Binary64::fraction_bits + bias + up;
    const bool finite = saturate || (rounding != Rounding::ru && !__builtin_isinf(value));
    return static_cast<unsigned char>(lesser(greater(biased, 0), nan - finite));
  }

  static WARPSAN_HOST_DEVICE float value_of(unsigned bits) {
    const unsigned biased = bits & nan;
    if (biased == nan) return widen(Bfloat16(), Bfloat16::canonical_nan);
    return from_bits<float>(biased == 0 ? 1U << (Binary32::fraction_bits - 1)
                                        : biased << Binary32::fraction_bits);
  }
};

WARPSAN_HOST_DEVICE Rounding rounding_of(cudaRoundMode mode) {
  return mode == cudaRoundNearest ? Rounding::rn : mode == cudaRoundPosInf ? Rounding::ru : Rounding::rz;
}

// A source as a double. An integer beyond 2^53 keeps whether it had more bits, which rounding upwards needs.
WARPSAN_HOST_DEVICE double exactly(double value) { return value; }
WARPSAN_HOST_DEVICE double exactly(float value) { return value; }
WARPSAN_HOST_DEVICE double exactly(__half_raw value) { return widen(Binary16(), value.x); }
WARPSAN_HOST_DEVICE double exactly(__nv_bfloat16_raw value) { return widen(Bfloat16(), value.x); }
WARPSAN_HOST_DEVICE double exactly(__half value) { return __half2float(value); }
WARPSAN_HOST_DEVICE double exactly(__nv_bfloat16 value) { return __bfloat162float(value); }
template <class Integer>
WARPSAN_HOST_DEVICE double exactly(Integer value) {
  return from_bits<double>(from_integer<Binary64>(value, value > 0 ? Rounding::ru : Rounding::rd));
}

template <class Format, class Pair>
WARPSAN_HOST_DEVICE unsigned encode_pair(const Pair& pair) {
  return Format::encode(exactly(pair.x)) | unsigned{Format::encode(exactly(pair.y))} << Format::lane_bits;
}

template <class Format>
WARPSAN_HOST_DEVICE float lane_of(unsigned bits, int lane) {
  return Format::value_of(bits >> lane * Format::lane_bits);
}

}  // namespace warpsan

// Functions such as __nv_cvt_float_to_fp8 and __nv_cvt_float2_to_fp8x2, from the one for a double. Each takes
// two options after the value.
#define WARPSAN_NARROWING(to, Pair, lane_bits, First, Second)                               \
  WARPSAN_NARROW_ONE(to, float, float, First, Second)                                       \
  WARPSAN_NARROW_ONE(to, halfraw, __half_raw, First, Second)                                \
  WARPSAN_NARROW_ONE(to, bfloat16raw, __nv_bfloat16_raw, First, Second)                     \
  WARPSAN_NARROW_TWO(to, Pair, lane_bits, double2, double2, double, First, Second)          \
  WARPSAN_NARROW_TWO(to, Pair, lane_bits, float2, float2, float, First, Second)             \
  WARPSAN_NARROW_TWO(to, Pair, lane_bits, halfraw2, __half2_raw, __half_raw, First, Second) \
  WARPSAN_NARROW_TWO(to, Pair, lane_bits, bfloat16raw2, __nv_bfloat162_raw, __nv_bfloat16_raw, First, Second)
#define WARPSAN_NARROW_ONE(to, from, Source, First, Second)                                         \
  static WARPSAN_HOST_DEVICE unsigned char __nv_cvt_##from##_to_##to(Source x, First a, Second b) { \
    return __nv_cvt_double_to_##to(warpsan::exactly(x), a, b);                                      \
  }
#define WARPSAN_NARROW_TWO(to, Pair, lane_bits, from, Source, Lane, First, Second)                     \
  static WARPSAN_HOST_DEVICE Pair __nv_cvt_##from##_to_##to##x2(Source v, First a, Second b) {         \
    return static_cast<Pair>(__nv_cvt_double_to_##to(warpsan::exactly(Lane{v.x}), a, b) |              \
                             __nv_cvt_double_to_##to(warpsan::exactly(Lane{v.y}), a, b) << lane_bits); \
  }
// __nv_cvt_fp8x2_to_halfraw2 and its like, from the function for one lane.
#define WARPSAN_WIDEN_TWO(from, Pair, lane_bits, Interpretation)                                        \
  static WARPSAN_HOST_DEVICE __half2_raw __nv_cvt_##from##x2_to_halfraw2(Pair x, Interpretation as) {   \
    return __half2_raw{__nv_cvt_##from##_to_halfraw(static_cast<unsigned char>(x), as).x,               \
                       __nv_cvt_##from##_to_halfraw(static_cast<unsigned char>(x >> lane_bits), as).x}; \
  }

// The types of one format: __nv_fp8_e4m3, __nv_fp8x2_e4m3 and __nv_fp8x4_e4m3 for (fp8, e4m3). `FROM` and
// `TO` are WARPSAN_KEEP or WARPSAN_DROP, for the constructors and the conversion operators. What follows them
// is added to the pair's operators.
#define WARPSAN_KEEP(...) __VA_ARGS__
#define WARPSAN_DROP(...)
#define WARPSAN_NARROW_TYPES(family, name, Format, FROM, TO, ...)                                           \
  WARPSAN_NARROW_SCALAR(__nv_##family##_##name, __nv_##family##_storage_t, Format, FROM, TO)                \
  WARPSAN_NARROW_PAIR(__nv_##family##x2_##name, __nv_##family##x2_storage_t, Format, FROM, TO, __VA_ARGS__) \
  WARPSAN_NARROW_QUAD(__nv_##family##x4_##name, __nv_##family##x4_storage_t, Format, FROM, TO)

#define WARPSAN_FROM_NUMBER(Type, Format, Source) \
  explicit WARPSAN_HOST_DEVICE Type(Source value) : __x(Format::encode(warpsan::exactly(value))) {}
#define WARPSAN_FROM_INTEGERS(Type, Format, Signed) \
  WARPSAN_FROM_NUMBER(Type, Format, Signed) WARPSAN_FROM_NUMBER(Type, Format, unsigned Signed)
#define WARPSAN_AS(Target, Format, convert) \
  explicit WARPSAN_HOST_DEVICE operator Target() const { return convert(Format::value_of(__x)); }
#define WARPSAN_AS_INTEGER(Integer, Format)                                            \
  explicit WARPSAN_HOST_DEVICE operator Integer() const {                              \
    return warpsan::to_integer<Integer>(Format::value_of(__x), warpsan::Rounding::rz); \
  }
#define WARPSAN_AS_INTEGERS(Size, Format) \
  WARPSAN_AS_INTEGER(signed Size, Format) WARPSAN_AS_INTEGER(unsigned Size, Format)
// clang-format off
#define WARPSAN_NARROW_SCALAR(Type, Storage, Format, FROM, TO) \
  struct Type {                                                \
    Storage __x;                                               \
    Type() = default;                                          \
    FROM(WARPSAN_FROM_NUMBER(Type, Format, __half)             \
         WARPSAN_FROM_NUMBER(Type, Format, __nv_bfloat16)      \
         WARPSAN_FROM_NUMBER(Type, Format, float)              \
         WARPSAN_FROM_NUMBER(Type, Format, double)             \
         WARPSAN_FROM_INTEGERS(Type, Format, short)            \
         WARPSAN_FROM_INTEGERS(Type, Format, int)              \
         WARPSAN_FROM_INTEGERS(Type, Format, long)             \
         WARPSAN_FROM_INTEGERS(Type, Format, long long))       \
    TO(WARPSAN_AS(__half, Format, __float2half)                \
       WARPSAN_AS(__nv_bfloat16, Format, __float2bfloat16)     \
       WARPSAN_AS(float, Format, float)                        \
       WARPSAN_AS(double, Format, double)                      \
       WARPSAN_AS(bool, Format, 0 !=)                          \
       WARPSAN_AS_INTEGER(char, Format)                        \
       WARPSAN_AS_INTEGERS(char, Format)                       \
       WARPSAN_AS_INTEGERS(short, Format)                      \
       WARPSAN_AS_INTEGERS(int, Format)                        \
       WARPSAN_AS_INTEGERS(long, Format)                       \
       WARPSAN_AS_INTEGERS(long long, Format))                 \
  };

#define WARPSAN_FROM_PAIR(Type, Storage, Format, Source) \
  explicit WARPSAN_HOST_DEVICE Type(const Source& pair)  \
      : __x(static_cast<Storage>(warpsan::encode_pair<Format>(pair))) {}
#define WARPSAN_AS_PAIR(Target, Format, make)                                        \
  explicit WARPSAN_HOST_DEVICE operator Target() const {                             \
    return make(warpsan::lane_of<Format>(__x, 0), warpsan::lane_of<Format>(__x, 1)); \
  }
#define WARPSAN_NARROW_PAIR(Type, Storage, Format, FROM, TO, ...) \
  struct Type {                                                   \
    Storage __x;                                                  \
    Type() = default;                                             \
    FROM(WARPSAN_FROM_PAIR(Type, Storage, Format, __half2)        \
         WARPSAN_FROM_PAIR(Type, Storage, Format, __nv_bfloat162) \
         WARPSAN_FROM_PAIR(Type, Storage, Format, float2)         \
         WARPSAN_FROM_PAIR(Type, Storage, Format, double2))       \
    TO(WARPSAN_AS_PAIR(__half2, Format, __floats2half2_rn)        \
       WARPSAN_AS_PAIR(float2, Format, make_float2)               \
       __VA_ARGS__)                                               \
  };

#define WARPSAN_FROM_PAIRS(Type, Storage, Format, Source)                  \
  explicit WARPSAN_HOST_DEVICE Type(const Source& low, const Source& high) \
      : __x(static_cast<Storage>(warpsan::encode_pair<Format>(low) |       \
                                 warpsan::encode_pair<Format>(high) << 2 * Format::lane_bits)) {}
#define WARPSAN_FROM_QUAD(Type, Storage, Format, Source)                 \
  explicit WARPSAN_HOST_DEVICE Type(const Source& quad)                  \
      : __x(static_cast<Storage>(warpsan::encode_pair<Format>(quad) |    \
                                 warpsan::encode_pair<Format>(make_double2(quad.z, quad.w)) \
                                     << 2 * Format::lane_bits)) {}
#define WARPSAN_NARROW_QUAD(Type, Storage, Format, FROM, TO)                                   \
  struct Type {                                                                                \
    Storage __x;                                                                               \
    Type() = default;                                                                          \
    FROM(WARPSAN_FROM_PAIRS(Type, Storage, Format, __half2)                                    \
         WARPSAN_FROM_PAIRS(Type, Storage, Format, __nv_bfloat162)                             \
         WARPSAN_FROM_QUAD(Type, Storage, Format, float4)                                      \
         WARPSAN_FROM_QUAD(Type, Storage, Format, double4)                                     \
         WARPSAN_FROM_QUAD(Type, Storage, Format, double4_16a)                                 \
         WARPSAN_FROM_QUAD(Type, Storage, Format, double4_32a))                                \
    TO(explicit WARPSAN_HOST_DEVICE operator float4() const {                                  \
      return make_float4(warpsan::lane_of<Format>(__x, 0), warpsan::lane_of<Format>(__x, 1),   \
                         warpsan::lane_of<Format>(__x, 2), warpsan::lane_of<Format>(__x, 3));  \
    })                                                                                         \
  };
// clang-format on
