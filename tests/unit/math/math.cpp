// The math library against the processor's own rounding modes, and against identities.
#include <bit>
#include <cfenv>
#include <cmath>
#include <cstdint>
#include <functional>
#include <limits>
#include <numbers>
#include <random>
#include <sstream>
#include <type_traits>

#include "catch.h"

#define DIRECTED(Result, name, ...)                                               \
  extern "C" Result __nv_##name##_rz(__VA_ARGS__), __nv_##name##_ru(__VA_ARGS__), \
      __nv_##name##_rd(__VA_ARGS__);
DIRECTED(float, fadd, float, float)
DIRECTED(float, fmul, float, float)
DIRECTED(float, fdiv, float, float)
DIRECTED(float, fsqrt, float)
DIRECTED(float, fmaf, float, float, float)
DIRECTED(double, dsub, double, double)
DIRECTED(double, dmul, double, double)
DIRECTED(double, ddiv, double, double)
DIRECTED(double, dsqrt, double)
DIRECTED(double, fma, double, double, double)
DIRECTED(float, double2float, double)
DIRECTED(float, ll2float, std::int64_t)
DIRECTED(double, ull2double, std::uint64_t)

extern "C" {
unsigned short __nv_float2half_rn(float);
float __nv_half2float(unsigned short);
double __nv_erfinv(double), __nv_erfcinv(double), __nv_erfcx(double), __nv_normcdf(double),
    __nv_normcdfinv(double);
double __nv_sinpi(double), __nv_cospi(double), __nv_cyl_bessel_i0(double), __nv_cyl_bessel_i1(double);
}

namespace {

// Favours zeros, subnormals, infinities, and numbers with few bits that lie close together.
template <class Value>
Value draw(std::mt19937_64& random) {
  using Bits = std::conditional_t<sizeof(Value) == 4, std::uint32_t, std::uint64_t>;
  const auto bits = static_cast<Bits>(random());
  if constexpr (std::is_integral_v<Value>) {
    return static_cast<Value>(bits) >> random() % 64;
  } else {
    using Limits = std::numeric_limits<Value>;
    const Value sign = random() % 2 == 0 ? 1 : -1;
    const Value edges[] = {
        0, 1, 1 + Limits::epsilon(), Limits::denorm_min(), Limits::min(), Limits::max(), Limits::infinity()};
    switch (random() % 4) {
      case 0:
        return sign * edges[random() % std::size(edges)];
      case 1:
        return sign * std::ldexp(static_cast<Value>(bits >> random() % (8 * sizeof bits)),
                                 -static_cast<int>(random() % 64));
      case 2:
        return sign * static_cast<Value>(random() % 5);
      default:
        return std::bit_cast<Value>(bits);
    }
  }
}

template <class Result, class Reference, class... Operand>
void compare_once(Result (*function)(Operand...), int mode, Reference reference, Operand... operands) {
  std::fesetround(mode);
  const volatile Result expected = reference(operands...);
  std::fesetround(FE_TONEAREST);
  const Result actual = function(operands...);
  if (std::isnan(expected) ? std::isnan(actual)
                           : actual == expected && std::signbit(actual) == std::signbit(expected))
    return;
  std::ostringstream text;
  ((text << std::hexfloat << operands << ' '), ...) << "gave " << actual << " and not " << expected;
  FAIL(text.str());
}

template <class Result, class Reference, class... Operand>
void compare(Result (*function)(Operand...), int mode, Reference reference) {
  std::mt19937_64 random(mode);
  for (int trial = 0; trial < 20000; ++trial)
    compare_once(function, mode, reference, draw<Operand>(random)...);
  SUCCEED();
}

bool is_close(double actual, double expected, double tolerance = 1e-14) {
  return std::abs(actual - expected) <= tolerance * std::abs(expected);
}

}  // namespace

#define COMPARE(name, ...)                                 \
  SECTION(#name) {                                         \
    compare(__nv_##name##_rz, FE_TOWARDZERO, __VA_ARGS__); \
    compare(__nv_##name##_ru, FE_UPWARD, __VA_ARGS__);     \
    compare(__nv_##name##_rd, FE_DOWNWARD, __VA_ARGS__);   \
  }

TEST_CASE("directed rounding agrees with the processor") {
  const auto root = [](auto x) { return std::sqrt(x); };
  const auto fused = [](auto x, auto y, auto z) { return std::fma(x, y, z); };
  COMPARE(fadd, std::plus<float>())
  COMPARE(fmul, std::multiplies<float>())
  COMPARE(fdiv, std::divides<float>())
  COMPARE(fsqrt, root)
  COMPARE(fmaf, fused)
  COMPARE(dsub, std::minus<double>())
  COMPARE(dmul, std::multiplies<double>())
  COMPARE(ddiv, std::divides<double>())
  COMPARE(dsqrt, root)
  COMPARE(fma, fused)
  COMPARE(double2float, [](double x) { return static_cast<float>(x); })
  COMPARE(ll2float, [](std::int64_t x) { return static_cast<float>(x); })
  COMPARE(ull2double, [](std::uint64_t x) { return static_cast<double>(static_cast<long double>(x)); })
}

TEST_CASE("every half survives a float, and a tie goes to the even neighbour") {
  int wrong = 0;
  for (unsigned short bits = 0; bits < 0x7bff; ++bits) {
    const float value = __nv_half2float(bits);
    const float tie = (value + __nv_half2float(bits + 1)) / 2;
    if (__nv_float2half_rn(-value) != (bits | 0x8000) || __nv_float2half_rn(tie) != bits + bits % 2 ||
        __nv_float2half_rn(std::nextafter(tie, 0.0F)) != bits ||
        __nv_float2half_rn(std::nextafter(tie, 1e9F)) != bits + 1)
      ++wrong;
  }
  CHECK(wrong == 0);
  CHECK(__nv_half2float(0x7bff) == 65504);
  CHECK(__nv_float2half_rn(65520) == 0x7c00);
}

TEST_CASE("the inverse error functions invert") {
  for (const double x : {1e-200, 1e-3, 0.3, 0.47, 0.48, 0.9}) CHECK(is_close(__nv_erfinv(std::erf(-x)), -x));
  for (const double x : {-1.0, 0.3, 0.48, 2.0, 9.0, 24.9, 26.0})
    CHECK(is_close(__nv_erfcinv(std::erfc(x)), x));
  for (const double x : {-37.0, -5.0, -1.0, 0.5}) CHECK(is_close(__nv_normcdfinv(__nv_normcdf(x)), x));
  CHECK(__nv_erfinv(-1) == -HUGE_VAL);
  CHECK(__nv_erfcinv(0) == HUGE_VAL);
  CHECK(std::isnan(__nv_erfinv(1.5)));
  CHECK(std::isnan(__nv_erfcinv(-1)));
}

TEST_CASE("the other special functions agree with their definitions") {
  for (const long double x : {-3.0L, 0.5L, 24.0L, 26.0L, 90.0L}) {
    CHECK(is_close(__nv_erfcx(static_cast<double>(x)), static_cast<double>(std::exp(x * x) * std::erfc(x))));
  }
  for (const double x : {0.5, 7.0, 24.0, 26.0, 300.0}) {
    CHECK(is_close(__nv_cyl_bessel_i0(-x), std::cyl_bessel_i(0, x), 1e-12));
    CHECK(is_close(__nv_cyl_bessel_i1(-x), -std::cyl_bessel_i(1, x), 1e-12));
  }
  for (const double x : {-1.7, 0.1, 0.6, 2.25}) {
    CHECK(is_close(__nv_sinpi(x), std::sin(std::numbers::pi * x)));
    CHECK(is_close(__nv_cospi(x), std::cos(std::numbers::pi * x)));
  }
  CHECK(__nv_sinpi(1e15) == 0);
  CHECK(__nv_cospi(1e15 + 0.5) == 0);
  CHECK(__nv_cospi(3) == -1);
}
