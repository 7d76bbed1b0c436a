/* Floats of 4 bits: __nv_fp4_e2m1, and its vectors, which have two in a byte. */
#ifndef __CUDA_FP4_H__
#define __CUDA_FP4_H__

#include "cuda_fp6.h"

typedef __nv_fp8_storage_t __nv_fp4_storage_t;
typedef __nv_fp8_storage_t __nv_fp4x2_storage_t;
typedef __nv_fp8x2_storage_t __nv_fp4x4_storage_t;
typedef enum __nv_fp4_interpretation_t { __NV_E2M1 } __nv_fp4_interpretation_t;

#if defined(__cplusplus)
#define __CUDA_FP4_TYPES_EXIST__

static WARPSAN_HOST_DEVICE __nv_fp4_storage_t __nv_cvt_double_to_fp4(double x, __nv_fp4_interpretation_t,
                                                                     cudaRoundMode rounding) {
  return warpsan::E2M1::encode(x, true, warpsan::rounding_of(rounding));
}
WARPSAN_NARROWING(fp4, __nv_fp4x2_storage_t, 4, __nv_fp4_interpretation_t, cudaRoundMode)

static WARPSAN_HOST_DEVICE __half_raw __nv_cvt_fp4_to_halfraw(__nv_fp4_storage_t x,
                                                              __nv_fp4_interpretation_t) {
  return __float2half(warpsan::E2M1::value_of(x));
}
WARPSAN_WIDEN_TWO(fp4, __nv_fp4x2_storage_t, 4, __nv_fp4_interpretation_t)

#if defined(__CUDA_NO_FP4_CONVERSIONS__)
#define WARPSAN_FROM WARPSAN_DROP
#else
#define WARPSAN_FROM WARPSAN_KEEP
#endif
#if defined(__CUDA_NO_FP4_CONVERSIONS__) || defined(__CUDA_NO_FP4_CONVERSION_OPERATORS__)
#define WARPSAN_TO WARPSAN_DROP
#else
#define WARPSAN_TO WARPSAN_KEEP
#endif
WARPSAN_NARROW_TYPES(fp4, e2m1, warpsan::E2M1, WARPSAN_FROM, WARPSAN_TO, )
#undef WARPSAN_TO
#undef WARPSAN_FROM
#endif

#endif
