// The real functions of libdevice, on the host's libm. The fast versions are as accurate as the others.
#include <math.h>

#include <bit>
#include <climits>
#include <cstdint>
#include <initializer_list>
#include <span>

#include <warpsan/soft_float.h>
#include <warpsan/special_functions.h>

namespace {

// The modified Bessel function of the first kind, of order 0 or 1.
double bessel_i(int order, double x) {
  const double size = fabs(x);
  const double sign = order == 0 ? 1 : copysign(1, x);
  if (size > 720) return sign * HUGE_VAL;
  double term = 1;
  double sum = 1;
  if (size < 25) {
    for (int k = 1; term > sum * 0x1p-56; ++k) sum += term *= size * size / (4 * k * (k + order));
    return order == 0 ? sum : sum * x / 2;
  }
  for (int k = 1; k < 24; ++k) sum += term *= ((2 * k - 1) * (2 * k - 1) - 4 * order) / (8 * k * size);
  const double half_growth = exp(size / 2);  // Squared last, to overflow only if the result does.
  return sign * sum * half_growth / sqrt(2 * warpsan::half_turn * size) * half_growth;
}

double bessel_i0(double x) { return bessel_i(0, x); }
double bessel_i1(double x) { return bessel_i(1, x); }

// lgamma itself writes a global variable.
double log_gamma(double x) {
  int sign = 0;
  return lgamma_r(x, &sign);
}

template <class Range>
double length(const Range& coordinates) {
  double result = 0;
  for (const double coordinate : coordinates) result = hypot(result, coordinate);
  return result;
}

double integer_power(double base, int exponent) { return exponent == 2 ? base * base : pow(base, exponent); }

}  // namespace

#define LIBM_1(name)                               \
  double __nv_##name(double x) { return name(x); } \
  float __nv_##name##f(float x) { return name##f(x); }
#define LIBM_2(name)                                            \
  double __nv_##name(double x, double y) { return name(x, y); } \
  float __nv_##name##f(float x, float y) { return name##f(x, y); }
#define THROUGH_DOUBLE(name, definition)                 \
  double __nv_##name(double x) { return definition(x); } \
  float __nv_##name##f(float x) { return static_cast<float>(definition(x)); }
#define FAST(name) \
  float __nv_fast_##name(float x) { return name(x); }

// The functions whose two precisions differ only in type and in the suffix of their names.
#define OF_PRECISION(Real, f)                                                                            \
  Real __nv_fma##f(Real x, Real y, Real z) { return fma##f(x, y, z); }                                   \
  Real __nv_fmin##f(Real x, Real y) { return warpsan::minimum_number(x, y); }                            \
  Real __nv_fmax##f(Real x, Real y) { return warpsan::maximum_number(x, y); }                            \
  Real __nv_powi##f(Real x, int n) { return static_cast<Real>(integer_power(x, n)); }                    \
  Real __nv_ldexp##f(Real x, int n) { return ldexp##f(x, n); }                                           \
  Real __nv_scalbn##f(Real x, int n) { return scalbn##f(x, n); }                                         \
  int __nv_ilogb##f(Real x) { return x == 0 || isnan(x) ? INT_MIN : ilogb##f(x); }                       \
  Real __nv_jn##f(int order, Real x) { return order < 0 ? NAN : jn##f(order, x); }                       \
  Real __nv_yn##f(int order, Real x) { return order < 0 ? NAN : yn##f(order, x); }                       \
  Real __nv_nan##f(const signed char*) { return NAN; }                                                   \
  Real __nv_rsqrt##f(Real x) { return 1 / sqrt##f(x); }                                                  \
  Real __nv_rhypot##f(Real x, Real y) { return static_cast<Real>(1 / length(Point{x, y})); }             \
  Real __nv_norm3d##f(Real x, Real y, Real z) { return static_cast<Real>(length(Point{x, y, z})); }      \
  Real __nv_rnorm3d##f(Real x, Real y, Real z) { return static_cast<Real>(1 / length(Point{x, y, z})); } \
  Real __nv_norm4d##f(Real x, Real y, Real z, Real w) {                                                  \
    return static_cast<Real>(length(Point{x, y, z, w}));                                                 \
  }                                                                                                      \
  Real __nv_rnorm4d##f(Real x, Real y, Real z, Real w) {                                                 \
    return static_cast<Real>(1 / length(Point{x, y, z, w}));                                             \
  }                                                                                                      \
  Real __nv_norm##f(int count, const Real* x) { return static_cast<Real>(length(std::span(x, count))); } \
  Real __nv_rnorm##f(int count, const Real* x) {                                                         \
    return static_cast<Real>(1 / length(std::span(x, count)));                                           \
  }                                                                                                      \
  OUTPUT_PARAMETERS(Real, f)

// libm writes into a local variable, and the store through the caller's pointer stays visible to the checks.
#define OUTPUT_PARAMETERS(Real, f)                          \
  Real __nv_frexp##f(Real x, int* exponent) {               \
    int local = 0;                                          \
    const Real fraction = frexp##f(x, &local);              \
    *exponent = local;                                      \
    return fraction;                                        \
  }                                                         \
  Real __nv_modf##f(Real x, Real* integral) {               \
    *integral = trunc##f(x);                                \
    return copysign##f(isinf(x) ? 0 : x - trunc##f(x), x);  \
  }                                                         \
  Real __nv_remquo##f(Real x, Real y, int* quotient) {      \
    int local = 0;                                          \
    const Real rest = remquo##f(x, y, &local);              \
    *quotient = local;                                      \
    return rest;                                            \
  }                                                         \
  void __nv_sincos##f(Real x, Real* sine, Real* cosine) {   \
    *sine = sin##f(x);                                      \
    *cosine = cos##f(x);                                    \
  }                                                         \
  void __nv_sincospi##f(Real x, Real* sine, Real* cosine) { \
    *sine = __nv_sinpi##f(x);                               \
    *cosine = __nv_cospi##f(x);                             \
  }

using Point = std::initializer_list<double>;

extern "C" {

LIBM_1(acos)
LIBM_1(acosh)
LIBM_1(asin)
LIBM_1(asinh)
LIBM_1(atan)
LIBM_1(atanh)
LIBM_1(cbrt)
LIBM_1(ceil)
LIBM_1(cos)
LIBM_1(cosh)
LIBM_1(erf)
LIBM_1(erfc)
LIBM_1(exp)
LIBM_1(exp10)
LIBM_1(exp2)
LIBM_1(expm1)
LIBM_1(fabs)
LIBM_1(floor)
LIBM_1(j0)
LIBM_1(j1)
LIBM_1(log)
LIBM_1(log10)
LIBM_1(log1p)
LIBM_1(log2)
LIBM_1(logb)
LIBM_1(nearbyint)
LIBM_1(rint)
LIBM_1(round)
LIBM_1(sin)
LIBM_1(sinh)
LIBM_1(sqrt)
LIBM_1(tan)
LIBM_1(tanh)
LIBM_1(tgamma)
LIBM_1(trunc)
LIBM_1(y0)
LIBM_1(y1)

LIBM_2(atan2)
LIBM_2(copysign)
LIBM_2(fdim)
LIBM_2(fmod)
LIBM_2(hypot)
LIBM_2(nextafter)
LIBM_2(pow)
LIBM_2(remainder)

THROUGH_DOUBLE(cospi, warpsan::cos_pi)
THROUGH_DOUBLE(cyl_bessel_i0, bessel_i0)
THROUGH_DOUBLE(cyl_bessel_i1, bessel_i1)
THROUGH_DOUBLE(erfcinv, warpsan::inverse_erfc)
THROUGH_DOUBLE(erfcx, warpsan::scaled_erfc)
THROUGH_DOUBLE(erfinv, warpsan::inverse_erf)
THROUGH_DOUBLE(lgamma, log_gamma)
THROUGH_DOUBLE(normcdf, warpsan::normal_cdf)
THROUGH_DOUBLE(normcdfinv, warpsan::inverse_normal_cdf)
THROUGH_DOUBLE(rcbrt, warpsan::reciprocal_cbrt)
THROUGH_DOUBLE(sinpi, warpsan::sin_pi)

OF_PRECISION(float, f)
OF_PRECISION(double, )

FAST(cosf)
FAST(exp10f)
FAST(expf)
FAST(log10f)
FAST(log2f)
FAST(logf)
FAST(sinf)
FAST(tanf)
void __nv_fast_sincosf(float x, float* sine, float* cosine) { __nv_sincosf(x, sine, cosine); }
// These two keep the GPU's limits: no negative base, and a reciprocal that flushes to zero.
float __nv_fast_powf(float x, float y) { return x < 0 || (x == 0 && y == 0) ? NAN : powf(x, y); }
float __nv_fast_fdividef(float x, float y) { return fabsf(y) > 0x1p126F ? x * copysignf(0, y) : x / y; }

// The upper half of the reciprocal of the upper half.
double __nv_rcp64h(double x) {
  const auto upper = [](double value) {
    return std::bit_cast<double>(std::bit_cast<std::uint64_t>(value) >> 32 << 32);
  };
  return upper(1 / upper(x));
}

float __nv_saturatef(float x) { return warpsan::clamp_to_unit(x); }

int __nv_finitef(float x) { return static_cast<int>(isfinite(x)); }
int __nv_isfinited(double x) { return static_cast<int>(isfinite(x)); }
int __nv_isinff(float x) { return static_cast<int>(fabsf(x) == HUGE_VALF); }
int __nv_isinfd(double x) { return static_cast<int>(fabs(x) == HUGE_VAL); }
int __nv_isnanf(float x) { return static_cast<int>(isnan(x)); }
int __nv_isnand(double x) { return static_cast<int>(isnan(x)); }
int __nv_signbitf(float x) { return static_cast<int>(signbit(x)); }
int __nv_signbitd(double x) { return static_cast<int>(signbit(x)); }
}
