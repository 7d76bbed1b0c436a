// The functions that CUDA adds to libm, as host code. The device's math library is built from the same text.
//
// Each is within a few units in the last place of a double, so its float version is all but correctly
// rounded.
#pragma once

namespace warpsan {

constexpr double half_turn = 3.14159265358979323846;
constexpr double root_pi = 1.77245385090551602730;
constexpr double root_two = 1.41421356237309504880;

inline double reciprocal_sqrt(double x) { return 1 / __builtin_sqrt(x); }
inline double reciprocal_cbrt(double x) { return 1 / __builtin_cbrt(x); }

// Both reduce their argument exactly, so multiples of one half give exact results.
inline double cos_pi(double x) {
  const double turns = __builtin_fabs(__builtin_remainder(x, 2));
  if (turns < 0.25) return __builtin_cos(half_turn * turns);
  return __builtin_sin(half_turn * (0.5 - turns));
}
inline double sin_pi(double x) {
  const double turns = __builtin_remainder(x, 2);
  const double size = __builtin_fabs(turns);
  const double sine = __builtin_sin(half_turn * (size > 0.5 ? 1 - size : size));
  return __builtin_copysign(sine, sine == 0 ? x : turns);
}

// exp(x * x) * erfc(x).
inline double scaled_erfc(double x) {
  if (x > 25) {  // Beyond this erfc underflows, and the asymptotic series has converged.
    double sum = 1;
    for (int odd = 17; odd > 0; odd -= 2) sum = 1 - sum * odd / (2 * x * x);
    return sum / root_pi / x;
  }
  if (x < -27) return __builtin_inf();
  const double square = x * x;
  return __builtin_exp(square) * __builtin_erfc(x) * (1 + __builtin_fma(x, x, -square));
}

// For |y| <= 1/2, by Newton's method.
inline double inverse_erf_near_zero(double y) {
  double x = y * root_pi / 2;
  for (int step = 0; step < 5; ++step) x -= (__builtin_erf(x) - y) * __builtin_exp(x * x) * root_pi / 2;
  return __builtin_copysign(x, y);
}

// For y <= 1/2, by Newton's method on the logarithm, which is concave and never underflows.
inline double inverse_erfc_near_zero(double y) {
  if (y == 0) return __builtin_inf();
  const double target = __builtin_log(y);
  double x = __builtin_sqrt(-target);
  for (int step = 0; step < 6; ++step) {
    const double scaled = scaled_erfc(x);
    x += (__builtin_log(scaled) - __builtin_fma(x, x, target)) * scaled * root_pi / 2;
  }
  return x;
}

inline double inverse_erf(double y) {
  const double size = __builtin_fabs(y);
  return size <= 0.5 ? inverse_erf_near_zero(y) : __builtin_copysign(inverse_erfc_near_zero(1 - size), y);
}

inline double inverse_erfc(double y) { return y <= 0.5 ? inverse_erfc_near_zero(y) : inverse_erf(1 - y); }

inline double normal_cdf(double x) {
  const double scaled = -x / root_two;
  if (!(scaled > 1 && scaled < 28)) return __builtin_erfc(scaled) / 2;
  // In the tail, erfc would magnify the rounding error of `scaled`; the scaled function does not.
  const double square = x * x;
  return scaled_erfc(scaled) / 2 * (1 - __builtin_fma(x, x, -square) / 2) * __builtin_exp(-square / 2);
}

inline double inverse_normal_cdf(double p) { return 0 - root_two * inverse_erfc(2 * p); }

}  // namespace warpsan
