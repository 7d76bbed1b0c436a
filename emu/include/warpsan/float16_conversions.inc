// Part of float16.inc: conversions, bit casts, and moves between the halves of pairs.

#define WARPSAN_TO_FLOAT WARPSAN_NAMED(__, 2float)
#define WARPSAN_FROM_FLOAT WARPSAN_NAMED(__float2, )

static WARPSAN_HOST_DEVICE float WARPSAN_TO_FLOAT(WARPSAN_SCALAR value) {
  return warpsan::widen(WARPSAN_FORMAT(), warpsan::to_bits(value));
}
static WARPSAN_HOST_DEVICE WARPSAN_SCALAR WARPSAN_NAMED(__double2, )(double value) {
  return WARPSAN_SCALAR_RAW{warpsan::narrow<WARPSAN_FORMAT>(value, warpsan::Rounding::rn)};
}
static WARPSAN_HOST_DEVICE WARPSAN_SCALAR WARPSAN_FROM_FLOAT(float value) {
  return WARPSAN_NAMED(__double2, )(value);
}

#define WARPSAN_ROUND_FLOAT(mode, ...)                                                          \
  static WARPSAN_HOST_DEVICE WARPSAN_SCALAR WARPSAN_NAMED(__float2, _##mode)(float value) {     \
    return WARPSAN_SCALAR_RAW{warpsan::narrow<WARPSAN_FORMAT>(value, warpsan::Rounding::mode)}; \
  }
#define WARPSAN_TO_INTEGER(mode, name, Integer)                                                  \
  static WARPSAN_HOST_DEVICE Integer WARPSAN_NAMED(__, 2##name##_##mode)(WARPSAN_SCALAR value) { \
    return warpsan::to_integer<Integer>(WARPSAN_TO_FLOAT(value), warpsan::Rounding::mode);       \
  }
#define WARPSAN_TO_AND_FROM(mode, name, Integer)                                                      \
  WARPSAN_TO_INTEGER(mode, name, Integer)                                                             \
  static WARPSAN_HOST_DEVICE WARPSAN_SCALAR WARPSAN_NAMED(__##name##2, _##mode)(Integer value) {      \
    return WARPSAN_SCALAR_RAW{warpsan::from_integer<WARPSAN_FORMAT>(value, warpsan::Rounding::mode)}; \
  }
WARPSAN_FOR_ROUNDINGS(WARPSAN_ROUND_FLOAT, )
WARPSAN_FOR_ROUNDINGS(WARPSAN_TO_AND_FROM, short, short)
WARPSAN_FOR_ROUNDINGS(WARPSAN_TO_AND_FROM, ushort, unsigned short)
WARPSAN_FOR_ROUNDINGS(WARPSAN_TO_AND_FROM, int, int)
WARPSAN_FOR_ROUNDINGS(WARPSAN_TO_AND_FROM, uint, unsigned)
WARPSAN_FOR_ROUNDINGS(WARPSAN_TO_AND_FROM, ll, long long)
WARPSAN_FOR_ROUNDINGS(WARPSAN_TO_AND_FROM, ull, unsigned long long)
WARPSAN_TO_INTEGER(rz, char, signed char)
WARPSAN_TO_INTEGER(rz, uchar, unsigned char)
#undef WARPSAN_TO_AND_FROM
#undef WARPSAN_TO_INTEGER
#undef WARPSAN_ROUND_FLOAT

#define WARPSAN_BIT_CAST(name, Integer)                                                     \
  static WARPSAN_HOST_DEVICE Integer WARPSAN_NAMED(__, _as_##name)(WARPSAN_SCALAR value) {  \
    return static_cast<Integer>(warpsan::to_bits(value));                                   \
  }                                                                                         \
  static WARPSAN_HOST_DEVICE WARPSAN_SCALAR WARPSAN_NAMED(__##name##_as_, )(Integer bits) { \
    return WARPSAN_SCALAR_RAW{static_cast<unsigned short>(bits)};                           \
  }
WARPSAN_BIT_CAST(short, short)
WARPSAN_BIT_CAST(ushort, unsigned short)
#undef WARPSAN_BIT_CAST

#define WARPSAN_MAKE_PAIR(name, parameters, low, high) \
  static WARPSAN_HOST_DEVICE WARPSAN_PAIR name parameters { return WARPSAN_PAIR(low, high); }
WARPSAN_MAKE_PAIR(WARPSAN_NAMED(make_, 2), (WARPSAN_SCALAR x, WARPSAN_SCALAR y), x, y)
WARPSAN_MAKE_PAIR(WARPSAN_NAMED(__halves2, 2), (WARPSAN_SCALAR x, WARPSAN_SCALAR y), x, y)
WARPSAN_MAKE_PAIR(WARPSAN_BROADCAST, (WARPSAN_SCALAR x), x, x)
WARPSAN_MAKE_PAIR(WARPSAN_NAMED(__low2, 2), (WARPSAN_PAIR a), a.x, a.x)
WARPSAN_MAKE_PAIR(WARPSAN_NAMED(__high2, 2), (WARPSAN_PAIR a), a.y, a.y)
WARPSAN_MAKE_PAIR(WARPSAN_NAMED(__lows2, 2), (WARPSAN_PAIR a, WARPSAN_PAIR b), a.x, b.x)
WARPSAN_MAKE_PAIR(WARPSAN_NAMED(__highs2, 2), (WARPSAN_PAIR a, WARPSAN_PAIR b), a.y, b.y)
WARPSAN_MAKE_PAIR(__lowhigh2highlow, (WARPSAN_PAIR a), a.y, a.x)
WARPSAN_MAKE_PAIR(WARPSAN_NAMED(__float2, 2_rn), (float x), WARPSAN_FROM_FLOAT(x), WARPSAN_FROM_FLOAT(x))
WARPSAN_MAKE_PAIR(WARPSAN_NAMED(__floats2, 2_rn), (float x, float y), WARPSAN_FROM_FLOAT(x),
                  WARPSAN_FROM_FLOAT(y))
WARPSAN_MAKE_PAIR(WARPSAN_NAMED(__float22, 2_rn), (float2 a), WARPSAN_FROM_FLOAT(a.x),
                  WARPSAN_FROM_FLOAT(a.y))
#undef WARPSAN_MAKE_PAIR

static WARPSAN_HOST_DEVICE WARPSAN_SCALAR WARPSAN_NAMED(__low2, )(WARPSAN_PAIR a) { return a.x; }
static WARPSAN_HOST_DEVICE WARPSAN_SCALAR WARPSAN_NAMED(__high2, )(WARPSAN_PAIR a) { return a.y; }
static WARPSAN_HOST_DEVICE float __low2float(WARPSAN_PAIR a) { return WARPSAN_TO_FLOAT(a.x); }
static WARPSAN_HOST_DEVICE float __high2float(WARPSAN_PAIR a) { return WARPSAN_TO_FLOAT(a.y); }
static WARPSAN_HOST_DEVICE float2 WARPSAN_NAMED(__, 22float2)(WARPSAN_PAIR a) {
  return make_float2(__low2float(a), __high2float(a));
}

#undef WARPSAN_FROM_FLOAT
#undef WARPSAN_TO_FLOAT
