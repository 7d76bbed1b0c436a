// The conversions and bit casts of libdevice.
#include <bit>
#include <cstdint>

#include <warpsan/soft_float.h>

using warpsan::Binary16;
using warpsan::Binary32;
using warpsan::Binary64;
using warpsan::Rounding;

namespace {

template <class Real, class Format, class Integer>
Real to_real(Integer value, Rounding rounding) {
  if (rounding == Rounding::rn) return static_cast<Real>(value);
  return std::bit_cast<Real>(warpsan::from_integer<Format>(value, rounding));
}

}  // namespace

#define TO_INTEGER(mode, Real, name, Integer)                   \
  Integer __nv_##Real##2##name##_##mode(Real value) {           \
    return warpsan::to_integer<Integer>(value, Rounding::mode); \
  }
#define TO_REAL(mode, Real, Format, name, Integer) \
  Real __nv_##name##2##Real##_##mode(Integer value) { return to_real<Real, Format>(value, Rounding::mode); }
#define CONVERSIONS(name, Integer)                               \
  WARPSAN_FOR_ROUNDINGS(TO_INTEGER, float, name, Integer)        \
  WARPSAN_FOR_ROUNDINGS(TO_INTEGER, double, name, Integer)       \
  WARPSAN_FOR_ROUNDINGS(TO_REAL, float, Binary32, name, Integer) \
  WARPSAN_FOR_ROUNDINGS(TO_REAL, double, Binary64, name, Integer)
#define TO_FLOAT(mode)                                                             \
  float __nv_double2float_##mode(double value) {                                   \
    return std::bit_cast<float>(warpsan::narrow<Binary32>(value, Rounding::mode)); \
  }

extern "C" {

CONVERSIONS(int, int)
CONVERSIONS(uint, unsigned)
CONVERSIONS(ll, long long)
CONVERSIONS(ull, unsigned long long)

TO_FLOAT(rz)
TO_FLOAT(ru)
TO_FLOAT(rd)
float __nv_double2float_rn(double value) { return static_cast<float>(value); }

unsigned short __nv_float2half_rn(float value) { return warpsan::narrow<Binary16>(value, Rounding::rn); }
float __nv_half2float(unsigned short bits) { return warpsan::widen(Binary16(), bits); }

int __nv_float_as_int(float value) { return std::bit_cast<int>(value); }
unsigned __nv_float_as_uint(float value) { return std::bit_cast<unsigned>(value); }
float __nv_int_as_float(int bits) { return std::bit_cast<float>(bits); }
float __nv_uint_as_float(unsigned bits) { return std::bit_cast<float>(bits); }
long long __nv_double_as_longlong(double value) { return std::bit_cast<long long>(value); }
double __nv_longlong_as_double(long long bits) { return std::bit_cast<double>(bits); }
int __nv_double2hiint(double value) { return static_cast<int>(std::bit_cast<std::uint64_t>(value) >> 32); }
int __nv_double2loint(double value) { return static_cast<int>(std::bit_cast<std::uint64_t>(value)); }
double __nv_hiloint2double(unsigned high, unsigned low) {
  return std::bit_cast<double>(std::uint64_t{high} << 32 | low);
}

long long __nv_llrint(double value) { return __nv_double2ll_rn(value); }
long long __nv_llrintf(float value) { return __nv_float2ll_rn(value); }
long long __nv_llround(double value) { return __nv_double2ll_rz(__builtin_round(value)); }
long long __nv_llroundf(float value) { return __nv_float2ll_rz(__builtin_roundf(value)); }
}
