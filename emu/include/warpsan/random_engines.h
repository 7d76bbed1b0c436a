// Part of curand_kernel.h: the generators XORWOW, Philox4x32-10 and MRG32k3a, with cuRAND's states and
// seeding.
#pragma once

#include "../vector_functions.h"

// The second value of a Box-Muller pair waits here for the next call.
#define WARPSAN_SPARE_NORMALS \
  int boxmuller_flag;         \
  int boxmuller_flag_double;  \
  float boxmuller_extra;      \
  double boxmuller_extra_double;

typedef struct curandStateXORWOW {
  unsigned d, v[5];
  WARPSAN_SPARE_NORMALS
} curandStateXORWOW_t, curandState_t, curandState;

typedef struct curandStatePhilox4_32_10 {
  uint4 ctr, output;
  uint2 key;
  unsigned STATE;  // The next word of `output`.
  WARPSAN_SPARE_NORMALS
} curandStatePhilox4_32_10_t;

typedef struct curandStateMRG32k3a {
  unsigned s1[3], s2[3];
  WARPSAN_SPARE_NORMALS
} curandStateMRG32k3a_t;

#undef WARPSAN_SPARE_NORMALS

namespace warpsan {
namespace xorwow {

constexpr unsigned weyl_increment = 362437;

// The xorshift part of the state. A step is linear over GF(2).
struct Shifts {
  unsigned v0, v1, v2, v3, v4;

  WARPSAN_HOST_DEVICE Shifts next() const {
    const unsigned mixed = v0 ^ v0 >> 2;
    return {v1, v2, v3, v4, v4 ^ v4 << 4 ^ mixed ^ mixed << 1};
  }
};

WARPSAN_HOST_DEVICE Shifts load(const curandStateXORWOW* state) {
  return {state->v[0], state->v[1], state->v[2], state->v[3], state->v[4]};
}

WARPSAN_HOST_DEVICE void store(curandStateXORWOW* state, Shifts shifts) {
  __builtin_memcpy(state->v, &shifts, sizeof shifts);
}

// A polynomial over GF(2), modulo the step's characteristic polynomial of degree 160. x^n stands for n steps.
struct Jump {
  unsigned long long low, middle, high;

  static WARPSAN_HOST_DEVICE Jump one_step() { return {2, 0, 0}; }
  static WARPSAN_HOST_DEVICE Jump x_to_160() {
    return {0x861003000060001ULL, 0xf3c003500062121ULL, 0xf0eULL};
  }
  // x^(2^67).
  static WARPSAN_HOST_DEVICE Jump one_subsequence() {
    return {0x77bbc24826294934ULL, 0x930052d41a87dad0ULL, 0x947e6dd2ULL};
  }

  WARPSAN_HOST_DEVICE unsigned long long top_mask() const { return 0 - (high >> 31); }
  WARPSAN_HOST_DEVICE Jump shifted() const {
    return {low << 1, middle << 1 | low >> 63, (high << 1 | middle >> 63) & 0xffffffff};
  }
  WARPSAN_HOST_DEVICE Jump plus(Jump other, unsigned long long mask) const {
    return {low ^ (other.low & mask), middle ^ (other.middle & mask), high ^ (other.high & mask)};
  }

  // Both use Horner's rule.
  WARPSAN_HOST_DEVICE Jump squared() const {
    Jump result = {0, 0, 0}, rest = *this;
    for (int term = 0; term < 160; ++term, rest = rest.shifted()) {
      result = result.shifted().plus(x_to_160(), result.top_mask()).plus(*this, rest.top_mask());
    }
    return result;
  }
  WARPSAN_HOST_DEVICE Shifts from(Shifts start) const {
    Shifts result = {0, 0, 0, 0, 0};
    Jump rest = *this;
    for (int term = 0; term < 160; ++term, rest = rest.shifted()) {
      const auto mask = static_cast<unsigned>(rest.top_mask());
      const Shifts next = result.next();
      result = {next.v0 ^ (start.v0 & mask), next.v1 ^ (start.v1 & mask), next.v2 ^ (start.v2 & mask),
                next.v3 ^ (start.v3 & mask), next.v4 ^ (start.v4 & mask)};
    }
    return result;
  }
};

WARPSAN_HOST_DEVICE void advance(curandStateXORWOW* state, Jump jump, unsigned long long times) {
  Shifts shifts = load(state);
  for (; times != 0; times /= 2, jump = jump.squared()) {
    if (times % 2 != 0) shifts = jump.from(shifts);
  }
  store(state, shifts);
}

}  // namespace xorwow

namespace philox {

WARPSAN_HOST_DEVICE uint4 encrypt(uint4 block, uint2 key) {
  for (int round = 0; round < 10; ++round) {
    const unsigned long long first = 0xd2511f53ULL * block.x, second = 0xcd9e8d57ULL * block.z;
    block = make_uint4(unsigned(second >> 32) ^ block.y ^ key.x, unsigned(second),
                       unsigned(first >> 32) ^ block.w ^ key.y, unsigned(first));
    key = make_uint2(key.x + 0x9e3779b9, key.y + 0xbb67ae85);
  }
  return block;
}

// Adds to both halves of the 128-bit counter.
WARPSAN_HOST_DEVICE void advance(curandStatePhilox4_32_10* state, unsigned long long subsequences,
                                 unsigned long long blocks) {
  const uint4 counter = state->ctr;
  const unsigned long long low = (1ULL * counter.y << 32 | counter.x) + blocks;
  const unsigned long long high = (1ULL * counter.w << 32 | counter.z) + subsequences + (low < blocks);
  state->ctr = make_uint4(unsigned(low), unsigned(low >> 32), unsigned(high), unsigned(high >> 32));
  state->output = encrypt(state->ctr, state->key);
}

}  // namespace philox

namespace mrg {

// The recurrence s[n + 3] = C2 * s[n + 2] + C1 * s[n + 1] + C0 * s[n], modulo a prime.
template <unsigned long long Modulus, unsigned long long C0, unsigned long long C1, unsigned long long C2>
struct Recurrence {
  // Three successive values; or a polynomial modulo the characteristic one, where x^n stands for n steps.
  struct Triple {
    unsigned long long a, b, c;
  };

  static constexpr unsigned long long modulus = Modulus;

  static WARPSAN_HOST_DEVICE unsigned dot(Triple x, Triple y) {
    return unsigned((x.a * y.a % Modulus + x.b * y.b % Modulus + x.c * y.c % Modulus) % Modulus);
  }
  static WARPSAN_HOST_DEVICE Triple times_x(Triple p) {
    return {p.c * C0 % Modulus, (p.c * C1 + p.a) % Modulus, (p.c * C2 + p.b) % Modulus};
  }
  static WARPSAN_HOST_DEVICE Triple squared(Triple p) {
    const Triple q = times_x(p), r = times_x(q);
    return {dot(p, {p.a, q.a, r.a}), dot(p, {p.b, q.b, r.b}), dot(p, {p.c, q.c, r.c})};
  }

  static WARPSAN_HOST_DEVICE unsigned step(unsigned (&values)[3]) {
    const unsigned next = dot({C0, C1, C2}, {values[0], values[1], values[2]});
    values[0] = values[1];
    values[1] = values[2];
    return values[2] = next;
  }

  // Takes times * 2^doublings steps.
  static WARPSAN_HOST_DEVICE void advance(unsigned (&values)[3], unsigned long long times, int doublings) {
    Triple jump = {0, 1, 0};
    for (; times != 0 && doublings != 0; --doublings) jump = squared(jump);
    for (; times != 0; times /= 2, jump = squared(jump)) {
      if (times % 2 == 0) continue;
      const Triple start = {values[0], values[1], values[2]};
      values[0] = dot(jump, start);
      values[1] = dot(times_x(jump), start);
      values[2] = dot(times_x(times_x(jump)), start);
    }
  }
};

using First = Recurrence<4294967087, 4294967087 - 810728, 1403580, 0>;
using Second = Recurrence<4294944443, 4294944443 - 1370589, 0, 527612>;

// From 1 to the first modulus.
WARPSAN_HOST_DEVICE double next(curandStateMRG32k3a* state) {
  const unsigned first = First::step(state->s1), second = Second::step(state->s2);
  return first - second + (first <= second ? unsigned(First::modulus) : 0);
}

WARPSAN_HOST_DEVICE void advance(curandStateMRG32k3a* state, unsigned long long times, int doublings) {
  First::advance(state->s1, times, doublings);
  Second::advance(state->s2, times, doublings);
}

}  // namespace mrg
}  // namespace warpsan

// XORWOW. Subsequences are 2^67 apart.

WARPSAN_HOST_DEVICE unsigned curand(curandStateXORWOW* state) {
  const warpsan::xorwow::Shifts shifts = warpsan::xorwow::load(state).next();
  warpsan::xorwow::store(state, shifts);
  return shifts.v4 + (state->d += warpsan::xorwow::weyl_increment);
}

WARPSAN_HOST_DEVICE void skipahead(unsigned long long count, curandStateXORWOW* state) {
  warpsan::xorwow::advance(state, warpsan::xorwow::Jump::one_step(), count);
  state->d += warpsan::xorwow::weyl_increment * unsigned(count);
}

WARPSAN_HOST_DEVICE void skipahead_sequence(unsigned long long count, curandStateXORWOW* state) {
  warpsan::xorwow::advance(state, warpsan::xorwow::Jump::one_subsequence(), count);
}

WARPSAN_HOST_DEVICE void curand_init(unsigned long long seed, unsigned long long subsequence,
                                     unsigned long long offset, curandStateXORWOW* state) {
  const unsigned low = 1099087573U * (unsigned(seed) ^ 0xaad26b49),
                 high = 2591861531U * (unsigned(seed >> 32) ^ 0xf7dcefdd);
  *state = {6615241 + low + high,
            {123456789 + low, 362436069 ^ low, 521288629 + high, 88675123 ^ high, 5783321 + low},
            0,
            0,
            0,
            0};
  skipahead_sequence(subsequence, state);
  skipahead(offset, state);
}

// Philox. Subsequences are 2^66 apart.

WARPSAN_HOST_DEVICE void skipahead(unsigned long long count, curandStatePhilox4_32_10* state) {
  const unsigned word = state->STATE + count % 4;
  state->STATE = word % 4;
  if (count >= 4 || word >= 4) warpsan::philox::advance(state, 0, count / 4 + word / 4);
}

WARPSAN_HOST_DEVICE void skipahead_sequence(unsigned long long count, curandStatePhilox4_32_10* state) {
  warpsan::philox::advance(state, count, 0);
}

WARPSAN_HOST_DEVICE unsigned curand(curandStatePhilox4_32_10* state) {
  const uint4 words = state->output;
  const unsigned word = state->STATE;
  skipahead(1, state);
  return word == 0 ? words.x : word == 1 ? words.y : word == 2 ? words.z : words.w;
}

WARPSAN_HOST_DEVICE uint4 curand4(curandStatePhilox4_32_10* state) {
  return uint4{curand(state), curand(state), curand(state), curand(state)};
}

WARPSAN_HOST_DEVICE void curand_init(unsigned long long seed, unsigned long long subsequence,
                                     unsigned long long offset, curandStatePhilox4_32_10* state) {
  *state = {{0, 0, 0, 0}, {0, 0, 0, 0}, {unsigned(seed), unsigned(seed >> 32)}, 0, 0, 0, 0, 0};
  skipahead_sequence(subsequence, state);
  skipahead(offset, state);
}

// MRG32k3a. Subsequences are 2^76 apart, and sequences 2^127.

WARPSAN_HOST_DEVICE unsigned curand(curandStateMRG32k3a* state) {
  return unsigned(warpsan::mrg::next(state) * 1.000000048662);  // Stretched over all 32 bits.
}

WARPSAN_HOST_DEVICE void skipahead(unsigned long long count, curandStateMRG32k3a* state) {
  warpsan::mrg::advance(state, count, 0);
}
WARPSAN_HOST_DEVICE void skipahead_subsequence(unsigned long long count, curandStateMRG32k3a* state) {
  warpsan::mrg::advance(state, count, 76);
}
WARPSAN_HOST_DEVICE void skipahead_sequence(unsigned long long count, curandStateMRG32k3a* state) {
  warpsan::mrg::advance(state, count, 127);
}

WARPSAN_HOST_DEVICE void curand_init(unsigned long long seed, unsigned long long subsequence,
                                     unsigned long long offset, curandStateMRG32k3a* state) {
  const unsigned long long low = 12345ULL * (seed == 0 ? 1 : unsigned(seed) ^ 0x55555555);
  const unsigned long long high = 12345ULL * (seed == 0 ? 1 : unsigned(seed >> 32) ^ 0xaaaaaaaa);
  const unsigned long long first = warpsan::mrg::First::modulus, second = warpsan::mrg::Second::modulus;
  *state = {{unsigned(low % first), unsigned(high % first), unsigned(low % first)},
            {unsigned(high % second), unsigned(low % second), unsigned(high % second)},
            0,
            0,
            0,
            0};
  skipahead_subsequence(subsequence, state);
  skipahead(offset, state);
}
