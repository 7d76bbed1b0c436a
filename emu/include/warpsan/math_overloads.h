// The math overloads that nvcc has and clang's headers lack, on the device and on the host.
#pragma once

#include "../host_defines.h"
#include "bits.h"
#include "special_functions.h"

// Float overloads of the C functions.

#define WARPSAN_FLOAT_1(Result, name) \
  static WARPSAN_DEVICE Result name(float x) { return name##f(x); }
#define WARPSAN_FLOAT_2(name, Second) \
  static WARPSAN_DEVICE float name(float x, Second y) { return name##f(x, y); }
WARPSAN_FLOAT_1(float, acosh)
WARPSAN_FLOAT_1(float, asinh)
WARPSAN_FLOAT_1(float, atanh)
WARPSAN_FLOAT_1(float, cbrt)
WARPSAN_FLOAT_1(float, cyl_bessel_i0)
WARPSAN_FLOAT_1(float, cyl_bessel_i1)
WARPSAN_FLOAT_1(float, erf)
WARPSAN_FLOAT_1(float, erfc)
WARPSAN_FLOAT_1(float, exp10)
WARPSAN_FLOAT_1(float, exp2)
WARPSAN_FLOAT_1(float, expm1)
WARPSAN_FLOAT_1(int, ilogb)
WARPSAN_FLOAT_1(float, j0)
WARPSAN_FLOAT_1(float, j1)
WARPSAN_FLOAT_1(float, lgamma)
WARPSAN_FLOAT_1(long long, llrint)
WARPSAN_FLOAT_1(long long, llround)
WARPSAN_FLOAT_1(float, log1p)
WARPSAN_FLOAT_1(float, log2)
WARPSAN_FLOAT_1(float, logb)
WARPSAN_FLOAT_1(long, lrint)
WARPSAN_FLOAT_1(long, lround)
WARPSAN_FLOAT_1(float, nearbyint)
WARPSAN_FLOAT_1(float, rint)
WARPSAN_FLOAT_1(float, round)
WARPSAN_FLOAT_1(float, tgamma)
WARPSAN_FLOAT_1(float, trunc)
WARPSAN_FLOAT_1(float, y0)
WARPSAN_FLOAT_1(float, y1)
WARPSAN_FLOAT_2(copysign, float)
WARPSAN_FLOAT_2(fdim, float)
WARPSAN_FLOAT_2(fmax, float)
WARPSAN_FLOAT_2(fmin, float)
WARPSAN_FLOAT_2(hypot, float)
WARPSAN_FLOAT_2(nextafter, float)
WARPSAN_FLOAT_2(remainder, float)
WARPSAN_FLOAT_2(scalbln, long)
WARPSAN_FLOAT_2(scalbn, int)
#undef WARPSAN_FLOAT_2
#undef WARPSAN_FLOAT_1

static WARPSAN_DEVICE float fma(float x, float y, float z) { return fmaf(x, y, z); }
static WARPSAN_DEVICE float remquo(float x, float y, int* quotient) { return remquof(x, y, quotient); }
static WARPSAN_DEVICE float jn(int order, float x) { return jnf(order, x); }
static WARPSAN_DEVICE float yn(int order, float x) { return ynf(order, x); }
static WARPSAN_HOST_DEVICE void sincos(float x, float* sine, float* cosine) { sincosf(x, sine, cosine); }
static WARPSAN_DEVICE double nan(const char*) { return __builtin_nan(""); }
static WARPSAN_DEVICE float nanf(const char*) { return __builtin_nanf(""); }
static WARPSAN_DEVICE int __signbit(double x) { return __signbitd(x); }
static WARPSAN_DEVICE float __tanhf(float x) { return tanhf(x); }

// CUDA's additions to libm, which host code may call too. Newer C libraries have some of them.

#define WARPSAN_ON_HOST(name, definition)                                \
  static inline double name(double x) { return warpsan::definition(x); } \
  static inline float name##f(float x) { return float(warpsan::definition(x)); }
#if defined(__GLIBC__)
#define WARPSAN_GLIBC (__GLIBC__ * 100 + __GLIBC_MINOR__)
#else
#define WARPSAN_GLIBC 0
#endif
#if WARPSAN_GLIBC < 241
WARPSAN_ON_HOST(sinpi, sin_pi)
WARPSAN_ON_HOST(cospi, cos_pi)
#endif
#if WARPSAN_GLIBC < 242
WARPSAN_ON_HOST(rsqrt, reciprocal_sqrt)
#endif
WARPSAN_ON_HOST(rcbrt, reciprocal_cbrt)
WARPSAN_ON_HOST(erfinv, inverse_erf)
WARPSAN_ON_HOST(erfcinv, inverse_erfc)
WARPSAN_ON_HOST(erfcx, scaled_erfc)
WARPSAN_ON_HOST(normcdf, normal_cdf)
WARPSAN_ON_HOST(normcdfinv, inverse_normal_cdf)
#undef WARPSAN_GLIBC
#undef WARPSAN_ON_HOST

static inline void sincospi(double x, double* sine, double* cosine) {
  *sine = sinpi(x);
  *cosine = cospi(x);
}
static inline void sincospif(float x, float* sine, float* cosine) {
  *sine = sinpif(x);
  *cosine = cospif(x);
}
static WARPSAN_HOST_DEVICE void sincospi(float x, float* sine, float* cosine) { sincospif(x, sine, cosine); }

#define WARPSAN_FLOAT_ANYWHERE(name) \
  static WARPSAN_HOST_DEVICE float name(float x) { return name##f(x); }
WARPSAN_FLOAT_ANYWHERE(sinpi)
WARPSAN_FLOAT_ANYWHERE(cospi)
WARPSAN_FLOAT_ANYWHERE(rsqrt)
WARPSAN_FLOAT_ANYWHERE(rcbrt)
WARPSAN_FLOAT_ANYWHERE(erfinv)
WARPSAN_FLOAT_ANYWHERE(erfcinv)
WARPSAN_FLOAT_ANYWHERE(erfcx)
WARPSAN_FLOAT_ANYWHERE(normcdf)
WARPSAN_FLOAT_ANYWHERE(normcdfinv)
#undef WARPSAN_FLOAT_ANYWHERE

// Unqualified min and max. Mixed signs compare as unsigned, and mixed precisions as double.

#define WARPSAN_INTEGER_MIN_MAX(qualifiers, prefix, Result, Left, Right)                          \
  static qualifiers Result prefix##min(Left a, Right b) { return warpsan::lesser<Result>(a, b); } \
  static qualifiers Result prefix##max(Left a, Right b) { return warpsan::greater<Result>(a, b); }
#define WARPSAN_UNSIGNED_MIN_MAX(Signed)                                                            \
  WARPSAN_INTEGER_MIN_MAX(WARPSAN_HOST_DEVICE, , unsigned Signed, unsigned Signed, unsigned Signed) \
  WARPSAN_INTEGER_MIN_MAX(WARPSAN_HOST_DEVICE, , unsigned Signed, unsigned Signed, Signed)          \
  WARPSAN_INTEGER_MIN_MAX(WARPSAN_HOST_DEVICE, , unsigned Signed, Signed, unsigned Signed)
#define WARPSAN_FLOAT_MIN_MAX(Result, Left, Right, suffix)                                              \
  static WARPSAN_HOST_DEVICE Result min(Left a, Right b) { return fmin##suffix(Result(a), Result(b)); } \
  static WARPSAN_HOST_DEVICE Result max(Left a, Right b) { return fmax##suffix(Result(a), Result(b)); }

// Clang has the device's side of these four.
WARPSAN_INTEGER_MIN_MAX(inline, , int, int, int)
WARPSAN_INTEGER_MIN_MAX(inline, u, unsigned, unsigned, unsigned)
WARPSAN_INTEGER_MIN_MAX(inline, ll, long long, long long, long long)
WARPSAN_INTEGER_MIN_MAX(inline, ull, unsigned long long, unsigned long long, unsigned long long)

WARPSAN_INTEGER_MIN_MAX(WARPSAN_HOST_DEVICE, , long, long, long)
WARPSAN_INTEGER_MIN_MAX(WARPSAN_HOST_DEVICE, , long long, long long, long long)
WARPSAN_UNSIGNED_MIN_MAX(int)
WARPSAN_UNSIGNED_MIN_MAX(long)
WARPSAN_UNSIGNED_MIN_MAX(long long)
WARPSAN_FLOAT_MIN_MAX(float, float, float, f)
WARPSAN_FLOAT_MIN_MAX(double, double, double, )
WARPSAN_FLOAT_MIN_MAX(double, float, double, )
WARPSAN_FLOAT_MIN_MAX(double, double, float, )
#undef WARPSAN_FLOAT_MIN_MAX
#undef WARPSAN_UNSIGNED_MIN_MAX
#undef WARPSAN_INTEGER_MIN_MAX
