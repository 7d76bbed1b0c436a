/* Floats of 6 bits, each in a byte: __nv_fp6_e2m3, __nv_fp6_e3m2, and their vectors. */
#ifndef __CUDA_FP6_H__
#define __CUDA_FP6_H__

#include "cuda_fp8.h"

typedef __nv_fp8_storage_t __nv_fp6_storage_t;
typedef __nv_fp8x2_storage_t __nv_fp6x2_storage_t;
typedef __nv_fp8x4_storage_t __nv_fp6x4_storage_t;
typedef enum __nv_fp6_interpretation_t { __NV_E2M3, __NV_E3M2 } __nv_fp6_interpretation_t;

#if defined(__cplusplus)
#define __CUDA_FP6_TYPES_EXIST__

static WARPSAN_HOST_DEVICE __nv_fp6_storage_t __nv_cvt_double_to_fp6(double x, __nv_fp6_interpretation_t as,
                                                                     cudaRoundMode rounding) {
  return as == __NV_E2M3 ? warpsan::E2M3::encode(x, true, warpsan::rounding_of(rounding))
                         : warpsan::E3M2::encode(x, true, warpsan::rounding_of(rounding));
}
WARPSAN_NARROWING(fp6, __nv_fp6x2_storage_t, 8, __nv_fp6_interpretation_t, cudaRoundMode)

static WARPSAN_HOST_DEVICE __half_raw __nv_cvt_fp6_to_halfraw(__nv_fp6_storage_t x,
                                                              __nv_fp6_interpretation_t as) {
  return __float2half(as == __NV_E2M3 ? warpsan::E2M3::value_of(x) : warpsan::E3M2::value_of(x));
}
WARPSAN_WIDEN_TWO(fp6, __nv_fp6x2_storage_t, 8, __nv_fp6_interpretation_t)

#if defined(__CUDA_NO_FP6_CONVERSIONS__)
#define WARPSAN_FROM WARPSAN_DROP
#else
#define WARPSAN_FROM WARPSAN_KEEP
#endif
#if defined(__CUDA_NO_FP6_CONVERSIONS__) || defined(__CUDA_NO_FP6_CONVERSION_OPERATORS__)
#define WARPSAN_TO WARPSAN_DROP
#else
#define WARPSAN_TO WARPSAN_KEEP
#endif
WARPSAN_NARROW_TYPES(fp6, e2m3, warpsan::E2M3, WARPSAN_FROM, WARPSAN_TO, )
WARPSAN_NARROW_TYPES(fp6, e3m2, warpsan::E3M2, WARPSAN_FROM, WARPSAN_TO, )
#undef WARPSAN_TO
#undef WARPSAN_FROM
#endif

#endif
