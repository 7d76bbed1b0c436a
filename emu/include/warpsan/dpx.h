// The DPX functions: minima and maxima fused with an addition, a third operand or a clamp at zero, on one
// word or on its two halves. Additions wrap.
#pragma once

#include "bits.h"

namespace warpsan {

// The larger or smaller of `a + addend`, `b` and `c`, and at least zero with `Relu`, in each lane of a word.
template <class Lane, bool Larger, bool Relu>
WARPSAN_HOST_DEVICE unsigned extreme(unsigned a, unsigned addend, unsigned b, unsigned c) {
  unsigned result = 0;
  for (unsigned at = 0; at < 32; at += 8 * sizeof(Lane)) {
    const Lane x = Lane((a >> at) + (addend >> at)), y = Lane(b >> at), z = Lane(c >> at);
    const Lane best = Larger ? greater(x, greater(y, z)) : lesser(x, lesser(y, z));
    result |= unsigned{BitsOf<Lane>(Relu ? greater(best, Lane(0)) : best)} << at;
  }
  return result;
}

}  // namespace warpsan

#define WARPSAN_OF_THREE(name, larger, suffix, Word, Lane, relu)                     \
  static WARPSAN_HOST_DEVICE Word __vi##name##3_##suffix(Word a, Word b, Word c) {   \
    return Word(warpsan::extreme<Lane, larger, relu>(a, 0, b, c));                   \
  }                                                                                  \
  static WARPSAN_HOST_DEVICE Word __viadd##name##_##suffix(Word a, Word b, Word c) { \
    return Word(warpsan::extreme<Lane, larger, relu>(a, b, c, c));                   \
  }
#define WARPSAN_WITH_RELU(name, larger, suffix, Word, Lane)                      \
  WARPSAN_OF_THREE(name, larger, suffix##_relu, Word, Lane, true)                \
  static WARPSAN_HOST_DEVICE Word __vi##name##_##suffix##_relu(Word a, Word b) { \
    return __vi##name##3_##suffix##_relu(a, b, b);                               \
  }
// These also tell whether the result is `a`.
#define WARPSAN_ON_WORDS(name, larger, suffix, Word)                                       \
  WARPSAN_OF_THREE(name, larger, suffix, Word, Word, false)                                \
  static WARPSAN_HOST_DEVICE Word __vib##name##_##suffix(Word a, Word b, bool* is_first) { \
    const Word result = __vi##name##3_##suffix(a, b, b);                                   \
    *is_first = result == a;                                                               \
    return result;                                                                         \
  }
#define WARPSAN_ON_HALVES(name, larger, suffix, Lane)                                            \
  WARPSAN_OF_THREE(name, larger, suffix, unsigned, Lane, false)                                  \
  static WARPSAN_HOST_DEVICE unsigned __vib##name##_##suffix(unsigned a, unsigned b, bool* high, \
                                                             bool* low) {                        \
    const unsigned result = __vi##name##3_##suffix(a, b, b);                                     \
    *high = (result ^ a) >> 16 == 0;                                                             \
    *low = (result ^ a) << 16 == 0;                                                              \
    return result;                                                                               \
  }
#define WARPSAN_DPX(name, larger)                        \
  WARPSAN_ON_WORDS(name, larger, s32, int)               \
  WARPSAN_ON_WORDS(name, larger, u32, unsigned)          \
  WARPSAN_ON_HALVES(name, larger, s16x2, short)          \
  WARPSAN_ON_HALVES(name, larger, u16x2, unsigned short) \
  WARPSAN_WITH_RELU(name, larger, s32, int, int)         \
  WARPSAN_WITH_RELU(name, larger, s16x2, unsigned, short)

WARPSAN_DPX(max, true)
WARPSAN_DPX(min, false)

#undef WARPSAN_DPX
#undef WARPSAN_ON_HALVES
#undef WARPSAN_ON_WORDS
#undef WARPSAN_WITH_RELU
#undef WARPSAN_OF_THREE
