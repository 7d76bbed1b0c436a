// Defines one 16-bit float type, its pair and their functions. cuda_fp16.h and cuda_bf16.h each include this
// file once, after defining the macros that it undefines at its end.
//
// WARPSAN_NAMED(__float2, _rn) is __float2half_rn or __float2bfloat16_rn.
#include <math.h>

#include "../device_functions.h"
#include "soft_float.h"

// clang-format off
#include "float16_types.inc"
#include "float16_conversions.inc"
#include "float16_arithmetic.inc"
// clang-format on

#if defined(__CUDA__)

WARPSAN_SHUFFLES(WARPSAN_SCALAR)
WARPSAN_SHUFFLES(WARPSAN_PAIR)

#define WARPSAN_ATOMIC_ADD(Value, type)                                                                  \
  static WARPSAN_DEVICE Value atomicAdd(Value* address, Value operand) {                                 \
    return warpsan::from_bits<Value>(__warpsan_atomic(address, warpsan::to_bits(operand), 0,             \
                                                      warpsan::AtomicOp::add, warpsan::AtomicType::type, \
                                                      warpsan::Order::relaxed, warpsan::Scope::device)); \
  }
// Programs for older GPUs define these themselves.
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= WARPSAN_SCALAR_ATOMIC_ARCH
WARPSAN_ATOMIC_ADD(WARPSAN_SCALAR, WARPSAN_SCALAR_ATOMIC)
#endif
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= WARPSAN_PAIR_ATOMIC_ARCH
WARPSAN_ATOMIC_ADD(WARPSAN_PAIR, WARPSAN_PAIR_ATOMIC)
#endif
#undef WARPSAN_ATOMIC_ADD

#endif

#undef WARPSAN_SCALAR
#undef WARPSAN_PAIR
#undef WARPSAN_FORMAT
#undef WARPSAN_NAMED
#undef WARPSAN_SCALAR_RAW
#undef WARPSAN_PAIR_RAW
#undef WARPSAN_OTHER_SCALAR
#undef WARPSAN_BROADCAST
#undef WARPSAN_SCALAR_ATOMIC
#undef WARPSAN_PAIR_ATOMIC
#undef WARPSAN_SCALAR_ATOMIC_ARCH
#undef WARPSAN_PAIR_ATOMIC_ARCH
#undef WARPSAN_WITH_CONVERSIONS
#undef WARPSAN_WITH_SCALAR_OPERATORS
#undef WARPSAN_WITH_PAIR_OPERATORS
