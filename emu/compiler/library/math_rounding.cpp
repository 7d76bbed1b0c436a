// Arithmetic with an explicit rounding mode: __fadd_rz() and its relatives.
//
// Rounding to nearest uses the processor. The directed modes compute the exact result in integers and round
// it once, so they do not depend on the floating-point environment. No operation here may be contracted.
#include <bit>
#include <cstdint>
#include <type_traits>

#include <warpsan/soft_float.h>

using warpsan::Binary32;
using warpsan::Binary64;
using warpsan::Rounding;

namespace {

using Wide = __uint128_t;

// significand * 2^exponent. The lowest bit also stands for any nonzero bits that were dropped.
struct Exact {
  bool negative;
  Wide significand;
  int exponent;

  [[nodiscard]] int width() const {
    const auto high = static_cast<std::uint64_t>(significand >> 64);
    return high != 0 ? 128 - std::countl_zero(high)
                     : 64 - std::countl_zero(static_cast<std::uint64_t>(significand));
  }

  [[nodiscard]] Exact with_exponent(int target) const {
    if (target <= exponent) return {negative, significand << (exponent - target), target};
    const int shift = warpsan::lesser(target - exponent, 127);
    const Wide kept = significand >> shift;
    return {negative, kept | static_cast<Wide>(kept << shift != significand), target};
  }

  [[nodiscard]] Exact with_width(int bits) const { return with_exponent(exponent + width() - bits); }
};

Exact exact(double value) {
  const warpsan::DecodedFloat parts = warpsan::decode(value);
  return {parts.negative, parts.significand, parts.exponent};
}

Exact exact_product(const Exact& a, const Exact& b) {
  return {a.negative != b.negative, a.significand * b.significand, a.exponent + b.exponent};
}

// Bits are dropped only from an operand that is too small to cancel the other.
Exact exact_sum(Exact a, Exact b, Rounding rounding) {
  if (a.significand == 0) a.exponent = b.exponent;
  if (b.significand == 0) b.exponent = a.exponent;
  const int exponent = warpsan::greater(a.exponent + a.width(), b.exponent + b.width()) - 126;
  a = a.with_exponent(exponent);
  b = b.with_exponent(exponent);
  if (a.negative == b.negative) return {a.negative, a.significand + b.significand, exponent};
  if (a.significand == b.significand) return {rounding == Rounding::rd, 0, exponent};
  if (a.significand > b.significand) return {a.negative, a.significand - b.significand, exponent};
  return {b.negative, b.significand - a.significand, exponent};
}

Exact exact_quotient(Exact a, const Exact& b) {
  a = a.with_width(126);
  const auto inexact = static_cast<Wide>(a.significand % b.significand != 0);
  return {a.negative != b.negative, a.significand / b.significand | inexact, a.exponent - b.exponent};
}

Exact exact_root(Exact a) {
  a = a.with_width(112);
  a = a.with_exponent(a.exponent & ~1);
  auto root = static_cast<Wide>(__builtin_sqrt(static_cast<double>(a.significand)));
  while (root * root < a.significand) ++root;
  while (root * root > a.significand) --root;
  return {false, root | static_cast<Wide>(root * root != a.significand), a.exponent / 2};
}

template <class Real>
Real rounded(const Exact& value, Rounding rounding) {
  using Format = std::conditional_t<std::is_same_v<Real, float>, Binary32, Binary64>;
  const Exact narrow = value.with_width(64);
  return std::bit_cast<Real>(Format::encode(narrow.negative, static_cast<std::uint64_t>(narrow.significand),
                                            narrow.exponent, rounding));
}

// A GPU gives every single-precision NaN the same bits.
float canonical(float value) {
  return __builtin_isnan(value) ? std::bit_cast<float>(Binary32::canonical_nan) : value;
}
double canonical(double value) { return value; }

// Whether the processor's result is the right one: an operand that is not finite leaves nothing to round.
template <class... Real>
bool is_native(Rounding rounding, Real... operands) {
  return rounding == Rounding::rn || (!__builtin_isfinite(operands) || ...);
}

template <class Real>
Real add(Real a, Real b, Rounding rounding) {
  if (is_native(rounding, a, b)) return canonical(a + b);
  return rounded<Real>(exact_sum(exact(a), exact(b), rounding), rounding);
}

template <class Real>
Real multiply(Real a, Real b, Rounding rounding) {
  if (is_native(rounding, a, b)) return canonical(a * b);
  return rounded<Real>(exact_product(exact(a), exact(b)), rounding);
}

template <class Real>
Real multiply_add(Real a, Real b, Real c, Rounding rounding) {
  if (is_native(rounding, a, b, c)) return canonical(__builtin_elementwise_fma(a, b, c));
  return rounded<Real>(exact_sum(exact_product(exact(a), exact(b)), exact(c), rounding), rounding);
}

template <class Real>
Real divide(Real a, Real b, Rounding rounding) {
  if (is_native(rounding, a, b) || b == 0) return canonical(a / b);
  return rounded<Real>(exact_quotient(exact(a), exact(b)), rounding);
}

template <class Real>
Real square_root(Real a, Rounding rounding) {
  if (is_native(rounding, a) || a <= 0) return canonical(__builtin_elementwise_sqrt(a));
  return rounded<Real>(exact_root(exact(a)), rounding);
}

}  // namespace

#define ARITHMETIC(mode, Real, prefix)                                                      \
  Real __nv_##prefix##add_##mode(Real a, Real b) { return add(a, b, Rounding::mode); }      \
  Real __nv_##prefix##sub_##mode(Real a, Real b) { return add(a, -b, Rounding::mode); }     \
  Real __nv_##prefix##mul_##mode(Real a, Real b) { return multiply(a, b, Rounding::mode); } \
  Real __nv_##prefix##div_##mode(Real a, Real b) { return divide(a, b, Rounding::mode); }   \
  Real __nv_##prefix##rcp_##mode(Real a) { return divide<Real>(1, a, Rounding::mode); }     \
  Real __nv_##prefix##sqrt_##mode(Real a) { return square_root(a, Rounding::mode); }
#define MULTIPLY_ADD(mode, Real, name) \
  Real __nv_##name##_##mode(Real a, Real b, Real c) { return multiply_add(a, b, c, Rounding::mode); }

extern "C" {

WARPSAN_FOR_ROUNDINGS(ARITHMETIC, float, f)
WARPSAN_FOR_ROUNDINGS(ARITHMETIC, double, d)
WARPSAN_FOR_ROUNDINGS(MULTIPLY_ADD, float, fmaf)
WARPSAN_FOR_ROUNDINGS(MULTIPLY_ADD, float, fmaf_ieee)
WARPSAN_FOR_ROUNDINGS(MULTIPLY_ADD, double, fma)

float __nv_frsqrt_rn(float a) { return canonical(static_cast<float>(1 / __builtin_sqrt(a))); }
}
