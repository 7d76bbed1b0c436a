// Part of float16.inc: arithmetic, comparisons, math functions and operators.
//
// Each operation computes in float and rounds again. A float has more than twice the precision, so the result
// is the correctly rounded one; only the fused multiply-add needs more care. Nothing here is contracted.

#define WARPSAN_WIDE WARPSAN_NAMED(__, 2float)
#define WARPSAN_ROUNDED WARPSAN_NAMED(__double2, )

// Each defines a function of scalars from an expression in the floats x, y and z, and its version for pairs.
#define WARPSAN_UNARY(name, pair_name, ...)                           \
  static WARPSAN_HOST_DEVICE WARPSAN_SCALAR name(WARPSAN_SCALAR a) {  \
    const float x = WARPSAN_WIDE(a);                                  \
    return WARPSAN_ROUNDED(__VA_ARGS__);                              \
  }                                                                   \
  static WARPSAN_HOST_DEVICE WARPSAN_PAIR pair_name(WARPSAN_PAIR a) { \
    return WARPSAN_PAIR(name(a.x), name(a.y));                        \
  }
#define WARPSAN_BINARY(name, pair_name, ...)                                           \
  static WARPSAN_HOST_DEVICE WARPSAN_SCALAR name(WARPSAN_SCALAR a, WARPSAN_SCALAR b) { \
    const float x = WARPSAN_WIDE(a), y = WARPSAN_WIDE(b);                              \
    return WARPSAN_ROUNDED(__VA_ARGS__);                                               \
  }                                                                                    \
  static WARPSAN_HOST_DEVICE WARPSAN_PAIR pair_name(WARPSAN_PAIR a, WARPSAN_PAIR b) {  \
    return WARPSAN_PAIR(name(a.x, b.x), name(a.y, b.y));                               \
  }
#define WARPSAN_TERNARY(name, pair_name, ...)                                                            \
  static WARPSAN_HOST_DEVICE WARPSAN_SCALAR name(WARPSAN_SCALAR a, WARPSAN_SCALAR b, WARPSAN_SCALAR c) { \
    const float x = WARPSAN_WIDE(a), y = WARPSAN_WIDE(b), z = WARPSAN_WIDE(c);                           \
    return WARPSAN_ROUNDED(__VA_ARGS__);                                                                 \
  }                                                                                                      \
  static WARPSAN_HOST_DEVICE WARPSAN_PAIR pair_name(WARPSAN_PAIR a, WARPSAN_PAIR b, WARPSAN_PAIR c) {    \
    return WARPSAN_PAIR(name(a.x, b.x, c.x), name(a.y, b.y, c.y));                                       \
  }

#define WARPSAN_ARITHMETIC(name, op)                      \
  WARPSAN_BINARY(__h##name, __h##name##2, x op y)         \
  WARPSAN_BINARY(__h##name##_rn, __h##name##2_rn, x op y) \
  WARPSAN_BINARY(__h##name##_sat, __h##name##2_sat, warpsan::clamp_to_unit(x op y))
WARPSAN_ARITHMETIC(add, +)
WARPSAN_ARITHMETIC(sub, -)
WARPSAN_ARITHMETIC(mul, *)
WARPSAN_BINARY(__hdiv, __h2div, x / y)
WARPSAN_BINARY(__hmin, __hmin2, warpsan::minimum_number(x, y))
WARPSAN_BINARY(__hmax, __hmax2, warpsan::maximum_number(x, y))
WARPSAN_BINARY(__hmin_nan, __hmin2_nan, __builtin_isunordered(x, y) ? NAN : warpsan::minimum_number(x, y))
WARPSAN_BINARY(__hmax_nan, __hmax2_nan, __builtin_isunordered(x, y) ? NAN : warpsan::maximum_number(x, y))
WARPSAN_UNARY(__hneg, __hneg2, -x)
WARPSAN_UNARY(__habs, __habs2, fabsf(x))
WARPSAN_TERNARY(__hfma, __hfma2, warpsan::multiply_add_to_odd(x, y, z))
WARPSAN_TERNARY(__hfma_sat, __hfma2_sat, warpsan::clamp_to_unit(warpsan::multiply_add_to_odd(x, y, z)))
WARPSAN_TERNARY(__hfma_relu, __hfma2_relu, warpsan::clamp_to_positive(warpsan::multiply_add_to_odd(x, y, z)))

// a * b + c, where a pair is a complex number.
static WARPSAN_HOST_DEVICE WARPSAN_PAIR __hcmadd(WARPSAN_PAIR a, WARPSAN_PAIR b, WARPSAN_PAIR c) {
  return WARPSAN_PAIR(__hfma(__hneg(a.y), b.y, __hfma(a.x, b.x, c.x)),
                      __hfma(a.y, b.x, __hfma(a.x, b.y, c.y)));
}

#define WARPSAN_MATH(name, ...) WARPSAN_UNARY(h##name, h2##name, __VA_ARGS__)
WARPSAN_MATH(ceil, ceilf(x))
WARPSAN_MATH(cos, cosf(x))
WARPSAN_MATH(exp, expf(x))
WARPSAN_MATH(exp10, powf(10, x))
WARPSAN_MATH(exp2, exp2f(x))
WARPSAN_MATH(floor, floorf(x))
WARPSAN_MATH(log, logf(x))
WARPSAN_MATH(log10, log10f(x))
WARPSAN_MATH(log2, log2f(x))
WARPSAN_MATH(rcp, 1 / x)
WARPSAN_MATH(rint, rintf(x))
WARPSAN_MATH(rsqrt, 1 / sqrtf(x))
WARPSAN_MATH(sin, sinf(x))
WARPSAN_MATH(sqrt, sqrtf(x))
WARPSAN_MATH(tanh, tanhf(x))
WARPSAN_MATH(tanh_approx, tanhf(x))
WARPSAN_MATH(trunc, truncf(x))

// A comparison of pairs gives ones and zeros, a mask, or whether it holds for both halves.
#define WARPSAN_COMPARISON(name, ...)                                                                  \
  static WARPSAN_HOST_DEVICE bool __h##name(WARPSAN_SCALAR a, WARPSAN_SCALAR b) {                      \
    const float x = WARPSAN_WIDE(a), y = WARPSAN_WIDE(b);                                              \
    return __VA_ARGS__;                                                                                \
  }                                                                                                    \
  static WARPSAN_HOST_DEVICE unsigned __h##name##2_mask(WARPSAN_PAIR a, WARPSAN_PAIR b) {              \
    return (__h##name(a.x, b.x) ? 0xffffU : 0) | (__h##name(a.y, b.y) ? 0xffff0000U : 0);              \
  }                                                                                                    \
  static WARPSAN_HOST_DEVICE WARPSAN_PAIR __h##name##2(WARPSAN_PAIR a, WARPSAN_PAIR b) {               \
    return warpsan::from_bits<WARPSAN_PAIR>(__h##name##2_mask(a, b) & WARPSAN_FORMAT::one * 0x10001U); \
  }                                                                                                    \
  static WARPSAN_HOST_DEVICE bool __hb##name##2(WARPSAN_PAIR a, WARPSAN_PAIR b) {                      \
    return __h##name##2_mask(a, b) == ~0U;                                                             \
  }
// With the suffix u, a NaN makes the comparison true.
#define WARPSAN_COMPARISONS(name, op)                              \
  WARPSAN_COMPARISON(name, !__builtin_isunordered(x, y) && x op y) \
  WARPSAN_COMPARISON(name##u, __builtin_isunordered(x, y) || x op y)
WARPSAN_COMPARISONS(eq, ==)
WARPSAN_COMPARISONS(ne, !=)
WARPSAN_COMPARISONS(lt, <)
WARPSAN_COMPARISONS(le, <=)
WARPSAN_COMPARISONS(gt, >)
WARPSAN_COMPARISONS(ge, >=)

static WARPSAN_HOST_DEVICE bool __hisnan(WARPSAN_SCALAR a) { return __hneu(a, a); }
static WARPSAN_HOST_DEVICE WARPSAN_PAIR __hisnan2(WARPSAN_PAIR a) { return __hneu2(a, a); }
static WARPSAN_HOST_DEVICE int __hisinf(WARPSAN_SCALAR a) {
  return int(WARPSAN_WIDE(a) == INFINITY) - int(WARPSAN_WIDE(a) == -INFINITY);
}

#define WARPSAN_OPERATOR(Value, op, function)                                                      \
  WARPSAN_HOST_DEVICE Value operator op(const Value& a, const Value& b) { return function(a, b); } \
  WARPSAN_HOST_DEVICE Value& operator op## = (Value & a, const Value& b) { return a = function(a, b); }
#define WARPSAN_STEP(Value, twice, op)                                         \
  WARPSAN_HOST_DEVICE Value& operator twice(Value& a) {                        \
    return a = a op warpsan::from_bits<Value>(WARPSAN_FORMAT::one * 0x10001U); \
  }                                                                            \
  WARPSAN_HOST_DEVICE Value operator twice(Value& a, int) {                    \
    const Value old = a;                                                       \
    twice a;                                                                   \
    return old;                                                                \
  }
#define WARPSAN_RELATION(Value, op, function) \
  WARPSAN_HOST_DEVICE bool operator op(const Value& a, const Value& b) { return function(a, b); }
// `both` and `two` are empty for scalars, and what a pair's function has more in its name.
#define WARPSAN_OPERATORS(Value, both, two)                                      \
  WARPSAN_OPERATOR(Value, +, __hadd##two)                                        \
  WARPSAN_OPERATOR(Value, -, __hsub##two)                                        \
  WARPSAN_OPERATOR(Value, *, __hmul##two)                                        \
  WARPSAN_OPERATOR(Value, /, __h##two##div)                                      \
  WARPSAN_STEP(Value, ++, +)                                                     \
  WARPSAN_STEP(Value, --, -)                                                     \
  WARPSAN_HOST_DEVICE Value operator+(const Value& a) { return a; }              \
  WARPSAN_HOST_DEVICE Value operator-(const Value& a) { return __hneg##two(a); } \
  WARPSAN_RELATION(Value, ==, __h##both##eq##two)                                \
  WARPSAN_RELATION(Value, !=, __h##both##neu##two)                               \
  WARPSAN_RELATION(Value, <, __h##both##lt##two)                                 \
  WARPSAN_RELATION(Value, <=, __h##both##le##two)                                \
  WARPSAN_RELATION(Value, >, __h##both##gt##two)                                 \
  WARPSAN_RELATION(Value, >=, __h##both##ge##two)
#if defined(WARPSAN_WITH_SCALAR_OPERATORS)
WARPSAN_OPERATORS(WARPSAN_SCALAR, , )
#endif
#if defined(WARPSAN_WITH_PAIR_OPERATORS)
WARPSAN_OPERATORS(WARPSAN_PAIR, b, 2)
#endif

#undef WARPSAN_OPERATORS
#undef WARPSAN_RELATION
#undef WARPSAN_STEP
#undef WARPSAN_OPERATOR
#undef WARPSAN_COMPARISONS
#undef WARPSAN_COMPARISON
#undef WARPSAN_MATH
#undef WARPSAN_ARITHMETIC
#undef WARPSAN_TERNARY
#undef WARPSAN_BINARY
#undef WARPSAN_UNARY
#undef WARPSAN_ROUNDED
#undef WARPSAN_WIDE
