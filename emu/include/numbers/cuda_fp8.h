/* Floats of 8 bits: __nv_fp8_e4m3, __nv_fp8_e5m2, the scale __nv_fp8_e8m0, and their vectors. */
#ifndef __CUDA_FP8_H__
#define __CUDA_FP8_H__

#include "cuda_bf16.h"
#include "device_types.h"

typedef unsigned char __nv_fp8_storage_t;
typedef unsigned short __nv_fp8x2_storage_t;
typedef unsigned int __nv_fp8x4_storage_t;
typedef enum __nv_saturation_t { __NV_NOSAT, __NV_SATFINITE } __nv_saturation_t;
typedef enum __nv_fp8_interpretation_t { __NV_E4M3, __NV_E5M2 } __nv_fp8_interpretation_t;

#if defined(__cplusplus)
#define __CUDA_FP8_TYPES_EXIST__

#include "warpsan/narrow_float.h"

static WARPSAN_HOST_DEVICE __nv_fp8_storage_t __nv_cvt_double_to_fp8(double x, __nv_saturation_t saturate,
                                                                     __nv_fp8_interpretation_t as) {
  return as == __NV_E4M3 ? warpsan::E4M3::encode(x, saturate == __NV_SATFINITE)
                         : warpsan::E5M2::encode(x, saturate == __NV_SATFINITE);
}
WARPSAN_NARROWING(fp8, __nv_fp8x2_storage_t, 8, __nv_saturation_t, __nv_fp8_interpretation_t)

static WARPSAN_HOST_DEVICE __half_raw __nv_cvt_fp8_to_halfraw(__nv_fp8_storage_t x,
                                                              __nv_fp8_interpretation_t as) {
  return __float2half(as == __NV_E4M3 ? warpsan::E4M3::value_of(x) : warpsan::E5M2::value_of(x));
}
WARPSAN_WIDEN_TWO(fp8, __nv_fp8x2_storage_t, 8, __nv_fp8_interpretation_t)

static WARPSAN_HOST_DEVICE __nv_fp8_storage_t __nv_cvt_double_to_e8m0(double x, __nv_saturation_t saturate,
                                                                      cudaRoundMode rounding) {
  return warpsan::E8M0::encode(x, saturate == __NV_SATFINITE, warpsan::rounding_of(rounding));
}
WARPSAN_NARROW_ONE(e8m0, float, float, __nv_saturation_t, cudaRoundMode)
WARPSAN_NARROW_ONE(e8m0, bfloat16raw, __nv_bfloat16_raw, __nv_saturation_t, cudaRoundMode)
WARPSAN_NARROW_TWO(e8m0, __nv_fp8x2_storage_t, 8, double2, double2, double, __nv_saturation_t, cudaRoundMode)
WARPSAN_NARROW_TWO(e8m0, __nv_fp8x2_storage_t, 8, float2, float2, float, __nv_saturation_t, cudaRoundMode)
WARPSAN_NARROW_TWO(e8m0, __nv_fp8x2_storage_t, 8, bfloat162raw, __nv_bfloat162_raw, __nv_bfloat16_raw,
                   __nv_saturation_t, cudaRoundMode)

static WARPSAN_HOST_DEVICE __nv_bfloat16_raw __nv_cvt_e8m0_to_bf16raw(__nv_fp8_storage_t x) {
  return __nv_bfloat16_raw{static_cast<unsigned short>(warpsan::to_bits(warpsan::E8M0::value_of(x)) >> 16)};
}
static WARPSAN_HOST_DEVICE __nv_bfloat162_raw __nv_cvt_e8m0x2_to_bf162raw(__nv_fp8x2_storage_t x) {
  return __nv_bfloat162_raw{__nv_cvt_e8m0_to_bf16raw(static_cast<__nv_fp8_storage_t>(x)).x,
                            __nv_cvt_e8m0_to_bf16raw(static_cast<__nv_fp8_storage_t>(x >> 8)).x};
}

#if defined(__CUDA_NO_FP8_CONVERSIONS__)
#define WARPSAN_FROM WARPSAN_DROP
#else
#define WARPSAN_FROM WARPSAN_KEEP
#endif
#if defined(__CUDA_NO_FP8_CONVERSIONS__) || defined(__CUDA_NO_FP8_CONVERSION_OPERATORS__)
#define WARPSAN_TO WARPSAN_DROP
#else
#define WARPSAN_TO WARPSAN_KEEP
#endif
WARPSAN_NARROW_TYPES(fp8, e4m3, warpsan::E4M3, WARPSAN_FROM, WARPSAN_TO, )
WARPSAN_NARROW_TYPES(fp8, e5m2, warpsan::E5M2, WARPSAN_FROM, WARPSAN_TO, )
WARPSAN_NARROW_TYPES(fp8, e8m0, warpsan::E8M0, WARPSAN_FROM, WARPSAN_TO,
                     WARPSAN_AS_PAIR(__nv_bfloat162, warpsan::E8M0, __floats2bfloat162_rn))
#undef WARPSAN_TO
#undef WARPSAN_FROM
#endif

#endif
