/* The upper half of a float: __nv_bfloat16 and __nv_bfloat162. */
#ifndef __CUDA_BF16_H__
#define __CUDA_BF16_H__

#include "cuda_fp16.h"

typedef struct __align__(2) __nv_bfloat16_raw {
  unsigned short x;
} __nv_bfloat16_raw;
typedef struct __align__(4) __nv_bfloat162_raw {
  unsigned short x, y;
} __nv_bfloat162_raw;

#if defined(__cplusplus)
#define __CUDA_BF16_TYPES_EXIST__

#define WARPSAN_SCALAR __nv_bfloat16
#define WARPSAN_PAIR __nv_bfloat162
#define WARPSAN_FORMAT warpsan::Bfloat16
#define WARPSAN_NAMED(prefix, suffix) prefix##bfloat16##suffix
#define WARPSAN_SCALAR_RAW __nv_bfloat16_raw
#define WARPSAN_PAIR_RAW __nv_bfloat162_raw
#define WARPSAN_OTHER_SCALAR __half
#define WARPSAN_BROADCAST __bfloat162bfloat162
#define WARPSAN_SCALAR_ATOMIC bf16
#define WARPSAN_PAIR_ATOMIC bf16x2
#define WARPSAN_SCALAR_ATOMIC_ARCH 800
#define WARPSAN_PAIR_ATOMIC_ARCH 800
#if !defined(__CUDA_NO_BFLOAT16_CONVERSIONS__)
#define WARPSAN_WITH_CONVERSIONS
#endif
#if !defined(__CUDA_NO_BFLOAT16_OPERATORS__)
#define WARPSAN_WITH_SCALAR_OPERATORS
#endif
#if !defined(__CUDA_NO_BFLOAT162_OPERATORS__)
#define WARPSAN_WITH_PAIR_OPERATORS
#endif
#include "warpsan/float16.inc"

WARPSAN_HOST_DEVICE __half::__half(const __nv_bfloat16& other)
    : __half(__float2half(__bfloat162float(other))) {}
WARPSAN_HOST_DEVICE __nv_bfloat16::__nv_bfloat16(const __half& other)
    : __nv_bfloat16(__float2bfloat16(__half2float(other))) {}

#if !defined(CUDA_NO_BFLOAT16)
typedef __nv_bfloat16 nv_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;
#endif

#define CUDART_ZERO_BF16 __ushort_as_bfloat16(0x0000)
#define CUDART_NEG_ZERO_BF16 __ushort_as_bfloat16(0x8000)
#define CUDART_MIN_DENORM_BF16 __ushort_as_bfloat16(0x0001)
#define CUDART_ONE_BF16 __ushort_as_bfloat16(0x3f80)
#define CUDART_MAX_NORMAL_BF16 __ushort_as_bfloat16(0x7f7f)
#define CUDART_INF_BF16 __ushort_as_bfloat16(0x7f80)
#define CUDART_NAN_BF16 __ushort_as_bfloat16(0x7fff)
#endif

#endif
