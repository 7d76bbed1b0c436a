// atomicAdd() and its relatives. All are relaxed; the suffix of the name gives the scope.
#pragma once

#include "../vector_types.h"
#include "bits.h"
#include "primitives.h"

namespace warpsan {

template <class Value>
struct AtomicTypeOf {
  static constexpr AtomicType value = sizeof(Value) == 1   ? AtomicType::u8
                                      : sizeof(Value) == 2 ? AtomicType::u16
                                      : sizeof(Value) == 4 ? AtomicType::u32
                                                           : AtomicType::u64;
};
#define WARPSAN_ATOMIC_TYPE(Value, type)                  \
  template <>                                             \
  struct AtomicTypeOf<Value> {                            \
    static constexpr AtomicType value = AtomicType::type; \
  };
WARPSAN_ATOMIC_TYPE(int, s32)
WARPSAN_ATOMIC_TYPE(long, s64)
WARPSAN_ATOMIC_TYPE(long long, s64)
WARPSAN_ATOMIC_TYPE(float, f32)
WARPSAN_ATOMIC_TYPE(double, f64)

template <AtomicOp Op, Scope Within, Order Ordering = Order::relaxed, class Value>
WARPSAN_DEVICE Value atomic(const volatile Value* address, Value operand, Value compare = Value()) {
  return from_bits<Value>(__warpsan_atomic(address, to_bits(operand), to_bits(compare), Op,
                                           AtomicTypeOf<Value>::value, Ordering, Within));
}

template <Scope Within, Order Ordering = Order::relaxed, class Value>
WARPSAN_DEVICE Value atomic_load(const volatile Value* address) {
  return atomic<AtomicOp::load, Within, Ordering>(address, Value());
}

}  // namespace warpsan

// Calls X(name, scope, ...) for the three spellings of one atomic function.
#define WARPSAN_FOR_SCOPES(X, name, ...)              \
  X(name, warpsan::Scope::device, __VA_ARGS__)        \
  X(name##_block, warpsan::Scope::block, __VA_ARGS__) \
  X(name##_system, warpsan::Scope::system, __VA_ARGS__)

#define WARPSAN_UPDATE(name, scope, op, Value)                              \
  static WARPSAN_DEVICE Value name(Value* address, Value operand) {         \
    return warpsan::atomic<warpsan::AtomicOp::op, scope>(address, operand); \
  }
#define WARPSAN_SUBTRACT(name, scope, Value)                                                       \
  static WARPSAN_DEVICE Value name(Value* address, Value operand) {                                \
    return warpsan::atomic<warpsan::AtomicOp::add, scope>(address, Value(0U - unsigned(operand))); \
  }
#define WARPSAN_COMPARE_AND_SWAP(name, scope, Value)                                               \
  static WARPSAN_DEVICE Value name(Value* address, Value compare, Value operand) {                 \
    return warpsan::atomic<warpsan::AtomicOp::compare_exchange, scope>(address, operand, compare); \
  }
#define WARPSAN_ATOMIC(name, op, Value) WARPSAN_FOR_SCOPES(WARPSAN_UPDATE, name, op, Value)
#define WARPSAN_INTEGER_ATOMIC(name, op) \
  WARPSAN_ATOMIC(name, op, int)          \
  WARPSAN_ATOMIC(name, op, unsigned)     \
  WARPSAN_ATOMIC(name, op, unsigned long long)
#define WARPSAN_ATOMIC_ON_ALL_INTEGERS(name, op) \
  WARPSAN_INTEGER_ATOMIC(name, op)               \
  WARPSAN_ATOMIC(name, op, long long)

WARPSAN_INTEGER_ATOMIC(atomicAdd, add)
WARPSAN_ATOMIC(atomicAdd, add, float)
WARPSAN_FOR_SCOPES(WARPSAN_SUBTRACT, atomicSub, int)
WARPSAN_FOR_SCOPES(WARPSAN_SUBTRACT, atomicSub, unsigned)
WARPSAN_INTEGER_ATOMIC(atomicExch, exchange)
WARPSAN_ATOMIC(atomicExch, exchange, float)
WARPSAN_ATOMIC_ON_ALL_INTEGERS(atomicMin, min)
WARPSAN_ATOMIC_ON_ALL_INTEGERS(atomicMax, max)
WARPSAN_ATOMIC_ON_ALL_INTEGERS(atomicAnd, bit_and)
WARPSAN_ATOMIC_ON_ALL_INTEGERS(atomicOr, bit_or)
WARPSAN_ATOMIC_ON_ALL_INTEGERS(atomicXor, bit_xor)
WARPSAN_ATOMIC(atomicInc, wrap_increment, unsigned)
WARPSAN_ATOMIC(atomicDec, wrap_decrement, unsigned)
WARPSAN_FOR_SCOPES(WARPSAN_COMPARE_AND_SWAP, atomicCAS, int)
WARPSAN_FOR_SCOPES(WARPSAN_COMPARE_AND_SWAP, atomicCAS, unsigned)
WARPSAN_FOR_SCOPES(WARPSAN_COMPARE_AND_SWAP, atomicCAS, unsigned long long)

// Programs for older GPUs define these themselves.
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 600
WARPSAN_ATOMIC(atomicAdd, add, double)
#endif
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 700
WARPSAN_FOR_SCOPES(WARPSAN_COMPARE_AND_SWAP, atomicCAS, unsigned short)
#endif

// Only each element of a vector is updated atomically.
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 900
namespace warpsan {
template <class Vector>
WARPSAN_DEVICE void require_aligned(Vector* vector) {
  const auto address = reinterpret_cast<unsigned long long>(vector);
  if (address % sizeof(Vector) != 0) __warpsan_misaligned(address, sizeof(Vector));
}
}  // namespace warpsan

#define WARPSAN_ADD_ELEMENTS(name, scope, ...)                                                              \
  static WARPSAN_DEVICE float2 name(float2* address, float2 operand) {                                      \
    warpsan::require_aligned(address);                                                                      \
    return float2{name(&address->x, operand.x), name(&address->y, operand.y)};                              \
  }                                                                                                         \
  static WARPSAN_DEVICE float4 name(float4* address, float4 operand) {                                      \
    warpsan::require_aligned(address);                                                                      \
    return float4{name(&address->x, operand.x), name(&address->y, operand.y), name(&address->z, operand.z), \
                  name(&address->w, operand.w)};                                                            \
  }
WARPSAN_FOR_SCOPES(WARPSAN_ADD_ELEMENTS, atomicAdd, )
#undef WARPSAN_ADD_ELEMENTS
#endif

#undef WARPSAN_ATOMIC_ON_ALL_INTEGERS
#undef WARPSAN_INTEGER_ATOMIC
#undef WARPSAN_ATOMIC
#undef WARPSAN_COMPARE_AND_SWAP
#undef WARPSAN_SUBTRACT
#undef WARPSAN_UPDATE
#undef WARPSAN_FOR_SCOPES
