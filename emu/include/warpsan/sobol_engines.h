// Part of curand_kernel.h: one dimension of a Sobol sequence, in Gray code order, with cuRAND's states.
#pragma once

#include <math.h>

#include "../host_defines.h"

namespace warpsan {

// The inverse of the standard normal distribution function, for p in (0, 0.5].
WARPSAN_HOST_DEVICE double normal_quantile(double p) {
  // Abramowitz and Stegun's formula 26.2.22 is good to 0.003, and each of Halley's steps triples the digits.
  const double t = sqrt(-2 * log(p));
  double x = (2.30753 + 0.27061 * t) / (1 + t * (0.99229 + 0.04481 * t)) - t;
  for (int step = 0; step < 2; ++step) {
    const double newton = (0.5 * erfc(-x * M_SQRT1_2) - p) * sqrt(2 * M_PI) * exp(0.5 * x * x);
    x -= newton / (1 + 0.5 * x * newton);
  }
  return x;
}

// The middle of the interval that the leading bits stand for.
WARPSAN_HOST_DEVICE float unit_float(unsigned bits) {
  return float(bits) / 4294967296.0f + 0.5f / 4294967296.0f;
}
WARPSAN_HOST_DEVICE float unit_float(unsigned long long bits) { return unit_float(unsigned(bits >> 32)); }
WARPSAN_HOST_DEVICE double unit_double(unsigned long long bits) {
  return (double(bits >> 11) + 0.5) / double(1ULL << 53);
}
WARPSAN_HOST_DEVICE double unit_double(unsigned bits) { return (bits + 1.0) / 4294967296.0; }

// The upper half mirrors the lower one, so that both tails keep their precision.
WARPSAN_HOST_DEVICE double normal_of(unsigned bits) {
  const bool is_upper = bits >> 31 != 0;
  const double lower = normal_quantile(((is_upper ? ~bits : bits) + 0.5) / 4294967296.0);
  return is_upper ? -lower : lower;
}
WARPSAN_HOST_DEVICE double normal_of(unsigned long long bits) {
  const bool is_upper = bits >> 63 != 0;
  const double lower = normal_quantile(unit_double(is_upper ? ~bits : bits));
  return is_upper ? -lower : lower;
}

}  // namespace warpsan

// `i` is the position, `x` the value there, and `c` the constant that scrambles all values.
#define WARPSAN_SOBOL(State, Word)                                                                          \
  typedef struct State {                                                                                    \
    Word i, x, c, direction_vectors[8 * sizeof(Word)];                                                      \
  } State##_t;                                                                                              \
  WARPSAN_HOST_DEVICE void skipahead(Word count, State* state) {                                            \
    state->i += count;                                                                                      \
    state->x = state->c;                                                                                    \
    for (Word gray = state->i ^ state->i >> 1; gray != 0; gray &= gray - 1)                                 \
      state->x ^= state->direction_vectors[__builtin_ctzll(gray)];                                          \
  }                                                                                                         \
  WARPSAN_HOST_DEVICE void curand_init(const Word* directions, Word scramble, Word offset, State* state) {  \
    for (unsigned bit = 0; bit < 8 * sizeof(Word); ++bit) state->direction_vectors[bit] = directions[bit];  \
    state->i = 0;                                                                                           \
    state->c = scramble;                                                                                    \
    skipahead(offset, state);                                                                               \
  }                                                                                                         \
  WARPSAN_HOST_DEVICE Word curand(State* state) {                                                           \
    const Word value = state->x;                                                                            \
    ++state->i;                                                                                             \
    state->x ^= state->direction_vectors[state->i != 0 ? __builtin_ctzll(state->i) : 8 * sizeof(Word) - 1]; \
    return value;                                                                                           \
  }                                                                                                         \
  WARPSAN_HOST_DEVICE float curand_uniform(State* state) { return warpsan::unit_float(curand(state)); }     \
  WARPSAN_HOST_DEVICE double curand_uniform_double(State* state) {                                          \
    return warpsan::unit_double(curand(state));                                                             \
  }                                                                                                         \
  WARPSAN_HOST_DEVICE double curand_normal_double(State* state) {                                           \
    return warpsan::normal_of(curand(state));                                                               \
  }                                                                                                         \
  WARPSAN_HOST_DEVICE float curand_normal(State* state) {                                                   \
    return float(warpsan::normal_of(unsigned(curand(state) >> (8 * sizeof(Word) - 32))));                   \
  }                                                                                                         \
  WARPSAN_HOST_DEVICE float curand_log_normal(State* state, float mean, float deviation) {                  \
    return expf(mean + deviation * curand_normal(state));                                                   \
  }                                                                                                         \
  WARPSAN_HOST_DEVICE double curand_log_normal_double(State* state, double mean, double deviation) {        \
    return exp(mean + deviation * curand_normal_double(state));                                             \
  }

WARPSAN_SOBOL(curandStateSobol32, unsigned)
WARPSAN_SOBOL(curandStateSobol64, unsigned long long)
WARPSAN_SOBOL(curandStateScrambledSobol32, unsigned)
WARPSAN_SOBOL(curandStateScrambledSobol64, unsigned long long)
#undef WARPSAN_SOBOL

WARPSAN_HOST_DEVICE void curand_init(const unsigned* directions, unsigned offset, curandStateSobol32* state) {
  curand_init(directions, 0, offset, state);
}
WARPSAN_HOST_DEVICE void curand_init(const unsigned long long* directions, unsigned long long offset,
                                     curandStateSobol64* state) {
  curand_init(directions, 0, offset, state);
}
