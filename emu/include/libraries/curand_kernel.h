// cuRAND in device code. Integers and uniform numbers are cuRAND's bit for bit; normal ones agree to
// rounding.
#ifndef CURAND_KERNEL_H_
#define CURAND_KERNEL_H_

#include <math.h>

#include "curand.h"
#include "warpsan/random_engines.h"
#include "warpsan/sobol_engines.h"

namespace warpsan {

constexpr double two_to_minus_32 = 1.0 / (1ULL << 32);
constexpr double two_to_minus_53 = 1.0 / (1ULL << 53);

// All lie in (0, 1].
template <class State>
WARPSAN_HOST_DEVICE float uniform_float(State* state) {
  return float(curand(state)) * float(two_to_minus_32) + float(two_to_minus_32 / 2);
}
template <class State>
WARPSAN_HOST_DEVICE double uniform_double(State* state) {
  const unsigned long long low = curand(state), high = curand(state);
  return double(low ^ high << 21) * two_to_minus_53 + two_to_minus_53 / 2;
}
WARPSAN_HOST_DEVICE double uniform_double(curandStateMRG32k3a* state) {
  return mrg::next(state) * (1.0 / mrg::First::modulus);
}
WARPSAN_HOST_DEVICE float uniform_float(curandStateMRG32k3a* state) { return float(uniform_double(state)); }

// The Box-Muller transform, of two uniform numbers.
template <class State>
WARPSAN_HOST_DEVICE float2 normal_floats(State* state) {
  const float radius = sqrtf(-2 * logf(uniform_float(state))), angle = float(2 * M_PI) * uniform_float(state);
  return make_float2(radius * sinf(angle), radius * cosf(angle));
}
template <class State>
WARPSAN_HOST_DEVICE double2 normal_doubles(State* state) {
  const double radius = sqrt(-2 * log(uniform_double(state))), angle = 2 * M_PI * uniform_double(state);
  return make_double2(radius * sin(angle), radius * cos(angle));
}

enum SpareKind { no_spare, spare_normal, spare_log_normal };

}  // namespace warpsan

template <class State>
WARPSAN_HOST_DEVICE float curand_uniform(State* state) {
  return warpsan::uniform_float(state);
}
template <class State>
WARPSAN_HOST_DEVICE double curand_uniform_double(State* state) {
  return warpsan::uniform_double(state);
}
// Philox spends only one word on a single double.
WARPSAN_HOST_DEVICE double curand_uniform_double(curandStatePhilox4_32_10* state) {
  return (curand(state) + 1.0) * warpsan::two_to_minus_32;
}
WARPSAN_HOST_DEVICE double2 curand_uniform2_double(curandStatePhilox4_32_10* state) {
  return double2{warpsan::uniform_double(state), warpsan::uniform_double(state)};
}

// Defines `single`, which keeps the second value of `pair` for its next call.
#define WARPSAN_SINGLE(Real, suffix, kind, single, parameters, pair) \
  template <class State>                                             \
  WARPSAN_HOST_DEVICE Real single parameters {                       \
    if (state->boxmuller_flag##suffix == warpsan::kind) {            \
      state->boxmuller_flag##suffix = warpsan::no_spare;             \
      return state->boxmuller_extra##suffix;                         \
    }                                                                \
    const Real##2 values = pair;                                     \
    state->boxmuller_flag##suffix = warpsan::kind;                   \
    state->boxmuller_extra##suffix = values.y;                       \
    return values.x;                                                 \
  }

// Defines `quad`, which only Philox has, from two pairs.
#define WARPSAN_QUAD(Real, quad, parameters, pair)         \
  WARPSAN_HOST_DEVICE Real##4 quad parameters {            \
    const Real##2 first = pair, second = pair;             \
    return Real##4 {first.x, first.y, second.x, second.y}; \
  }

#define WARPSAN_NORMALS(Real, suffix, exponential)                                                       \
  template <class State>                                                                                 \
  WARPSAN_HOST_DEVICE Real##2 curand_normal2##suffix(State* state) {                                     \
    return warpsan::normal_##Real##s(state);                                                             \
  }                                                                                                      \
  template <class State>                                                                                 \
  WARPSAN_HOST_DEVICE Real##2 curand_log_normal2##suffix(State* state, Real mean, Real deviation) {      \
    const Real##2 normal = curand_normal2##suffix(state);                                                \
    return Real##2 {exponential(mean + deviation * normal.x), exponential(mean + deviation * normal.y)}; \
  }                                                                                                      \
  WARPSAN_SINGLE(Real, suffix, spare_normal, curand_normal##suffix, (State * state),                     \
                 curand_normal2##suffix(state))                                                          \
  WARPSAN_SINGLE(Real, suffix, spare_log_normal, curand_log_normal##suffix,                              \
                 (State * state, Real mean, Real deviation),                                             \
                 curand_log_normal2##suffix(state, mean, deviation))                                     \
  WARPSAN_QUAD(Real, curand_normal4##suffix, (curandStatePhilox4_32_10 * state),                         \
               curand_normal2##suffix(state))                                                            \
  WARPSAN_QUAD(Real, curand_log_normal4##suffix,                                                         \
               (curandStatePhilox4_32_10 * state, Real mean, Real deviation),                            \
               curand_log_normal2##suffix(state, mean, deviation))

WARPSAN_NORMALS(float, , expf)
WARPSAN_NORMALS(double, _double, exp)
WARPSAN_QUAD(float, curand_uniform4, (curandStatePhilox4_32_10 * state),
             (float2{curand_uniform(state), curand_uniform(state)}))
WARPSAN_QUAD(double, curand_uniform4_double, (curandStatePhilox4_32_10 * state),
             curand_uniform2_double(state))

#undef WARPSAN_NORMALS
#undef WARPSAN_QUAD
#undef WARPSAN_SINGLE

#endif
