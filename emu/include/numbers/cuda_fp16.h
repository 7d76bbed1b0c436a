/* IEEE half precision: __half and __half2. */
#ifndef __CUDA_FP16_H__
#define __CUDA_FP16_H__

#include "vector_functions.h"

typedef struct __align__(2) __half_raw {
  unsigned short x;
} __half_raw;
typedef struct __align__(4) __half2_raw {
  unsigned short x, y;
} __half2_raw;

#if defined(__cplusplus)
#define __CUDA_FP16_TYPES_EXIST__

#define WARPSAN_SCALAR __half
#define WARPSAN_PAIR __half2
#define WARPSAN_FORMAT warpsan::Binary16
#define WARPSAN_NAMED(prefix, suffix) prefix##half##suffix
#define WARPSAN_SCALAR_RAW __half_raw
#define WARPSAN_PAIR_RAW __half2_raw
#define WARPSAN_OTHER_SCALAR __nv_bfloat16
#define WARPSAN_BROADCAST __half2half2
#define WARPSAN_SCALAR_ATOMIC f16
#define WARPSAN_PAIR_ATOMIC f16x2
#define WARPSAN_SCALAR_ATOMIC_ARCH 700
#define WARPSAN_PAIR_ATOMIC_ARCH 600
#if !defined(__CUDA_NO_HALF_CONVERSIONS__)
#define WARPSAN_WITH_CONVERSIONS
#endif
#if !defined(__CUDA_NO_HALF_OPERATORS__)
#define WARPSAN_WITH_SCALAR_OPERATORS
#endif
#if !defined(__CUDA_NO_HALF2_OPERATORS__)
#define WARPSAN_WITH_PAIR_OPERATORS
#endif
#include "warpsan/float16.inc"

#if !defined(CUDA_NO_HALF)
typedef __half half;
typedef __half2 half2;
#endif
typedef __half __nv_half, nv_half;
typedef __half2 __nv_half2, nv_half2;
typedef __half_raw __nv_half_raw;
typedef __half2_raw __nv_half2_raw;

#define CUDART_ZERO_FP16 __ushort_as_half(0x0000)
#define CUDART_NEG_ZERO_FP16 __ushort_as_half(0x8000)
#define CUDART_MIN_DENORM_FP16 __ushort_as_half(0x0001)
#define CUDART_ONE_FP16 __ushort_as_half(0x3c00)
#define CUDART_MAX_NORMAL_FP16 __ushort_as_half(0x7bff)
#define CUDART_INF_FP16 __ushort_as_half(0x7c00)
#define CUDART_NAN_FP16 __ushort_as_half(0x7fff)
#endif

#endif
