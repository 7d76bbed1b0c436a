// Arithmetic on doubles whose rounding mode is an argument, and on pairs of floats.
#pragma once

#include "../device_types.h"
#include "../vector_types.h"

#define WARPSAN_IN_MODE(name, ...)                    \
  (mode == cudaRoundZero     ? name##_rz(__VA_ARGS__) \
   : mode == cudaRoundPosInf ? name##_ru(__VA_ARGS__) \
   : mode == cudaRoundMinInf ? name##_rd(__VA_ARGS__) \
                             : name##_rn(__VA_ARGS__))
#define WARPSAN_ARITHMETIC(name)                                                                 \
  static WARPSAN_DEVICE double name(double a, double b, cudaRoundMode mode = cudaRoundNearest) { \
    return WARPSAN_IN_MODE(__##name, a, b);                                                      \
  }
#define WARPSAN_CONVERSION(Result, name, Source, usual)                         \
  static WARPSAN_DEVICE Result name(Source value, cudaRoundMode mode = usual) { \
    return WARPSAN_IN_MODE(__##name, value);                                    \
  }
#define WARPSAN_EXACT(name, Source) \
  static WARPSAN_DEVICE double name(Source value, cudaRoundMode = cudaRoundNearest) { return value; }

static WARPSAN_DEVICE double fma(double a, double b, double c, cudaRoundMode mode) {
  return WARPSAN_IN_MODE(__fma, a, b, c);
}
WARPSAN_ARITHMETIC(dadd)
WARPSAN_ARITHMETIC(dsub)
WARPSAN_ARITHMETIC(dmul)
WARPSAN_CONVERSION(int, double2int, double, cudaRoundZero)
WARPSAN_CONVERSION(unsigned, double2uint, double, cudaRoundZero)
WARPSAN_CONVERSION(long long, double2ll, double, cudaRoundZero)
WARPSAN_CONVERSION(unsigned long long, double2ull, double, cudaRoundZero)
WARPSAN_CONVERSION(double, ll2double, long long, cudaRoundNearest)
WARPSAN_CONVERSION(double, ull2double, unsigned long long, cudaRoundNearest)
WARPSAN_EXACT(int2double, int)
WARPSAN_EXACT(uint2double, unsigned)
WARPSAN_EXACT(float2double, float)

#undef WARPSAN_EXACT
#undef WARPSAN_CONVERSION
#undef WARPSAN_ARITHMETIC
#undef WARPSAN_IN_MODE

#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 1000
#define WARPSAN_ON_PAIRS(mode)                                                 \
  static WARPSAN_DEVICE float2 __fadd2_##mode(float2 a, float2 b) {            \
    return float2{__fadd_##mode(a.x, b.x), __fadd_##mode(a.y, b.y)};           \
  }                                                                            \
  static WARPSAN_DEVICE float2 __fmul2_##mode(float2 a, float2 b) {            \
    return float2{__fmul_##mode(a.x, b.x), __fmul_##mode(a.y, b.y)};           \
  }                                                                            \
  static WARPSAN_DEVICE float2 __ffma2_##mode(float2 a, float2 b, float2 c) {  \
    return float2{__fmaf_##mode(a.x, b.x, c.x), __fmaf_##mode(a.y, b.y, c.y)}; \
  }
WARPSAN_ON_PAIRS(rn)
WARPSAN_ON_PAIRS(rz)
WARPSAN_ON_PAIRS(ru)
WARPSAN_ON_PAIRS(rd)
#undef WARPSAN_ON_PAIRS
#endif
