// Atomics on 16 bytes, for any trivially copyable type of that size and alignment.
#pragma once

#include "bits.h"
#include "primitives.h"

namespace warpsan {

struct alignas(16) Wide {
  unsigned long long low, high;
};

template <class Value, class Result = Value>
using IfWide =
    typename EnableIf<sizeof(Value) == 16 && alignof(Value) >= 16 && __is_trivially_copyable(Value),
                      Result>::type;

template <class Value>
WARPSAN_DEVICE Wide to_wide(const Value& value) {
  return __builtin_bit_cast(Wide, value);
}

// PTX spells the order and the scope in the instruction. Both are constants once this is inlined.
#define WARPSAN_PTX(opcode, ordering, rest)                                                  \
  asm volatile(                                                                              \
      "{ .reg .b128 old, given, expected; mov.b128 old, {%3, %4};"                           \
      "mov.b128 given, {%3, %4}; mov.b128 expected, {%5, %6};" opcode ordering rest          \
      "; mov.b128 {%0, %1}, old; }"                                                          \
      : "=l"(old.low), "=l"(old.high)                                                        \
      : "l"(address), "l"(given.low), "l"(given.high), "l"(expected.low), "l"(expected.high) \
      : "memory")
#define WARPSAN_IN_ORDER(wanted, opcode, rest)                                  \
  if (order == Order::wanted) {                                                 \
    if (scope == Scope::block) WARPSAN_PTX(opcode, #wanted ".cta", rest);       \
    if (scope == Scope::cluster) WARPSAN_PTX(opcode, #wanted ".cluster", rest); \
    if (scope == Scope::device) WARPSAN_PTX(opcode, #wanted ".gpu", rest);      \
    if (scope == Scope::system) WARPSAN_PTX(opcode, #wanted ".sys", rest);      \
  }
#define WARPSAN_UPDATE(rest)               \
  WARPSAN_IN_ORDER(relaxed, "atom.", rest) \
  WARPSAN_IN_ORDER(acquire, "atom.", rest) \
  WARPSAN_IN_ORDER(release, "atom.", rest) \
  WARPSAN_IN_ORDER(acq_rel, "atom.", rest)

template <AtomicOp Op, class Value>
WARPSAN_DEVICE Value wide_atomic(const volatile Value* address, Wide given, Wide expected, Order order,
                                 Scope scope) {
  if (order == Order::seq_cst) __warpsan_fence(order, scope);
  Wide old{};
  if (Op == AtomicOp::load) {
    if (order != Order::relaxed) order = Order::acquire;
    WARPSAN_IN_ORDER(relaxed, "ld.", ".b128 old, [%2]")
    WARPSAN_IN_ORDER(acquire, "ld.", ".b128 old, [%2]")
  } else if (Op == AtomicOp::store) {
    if (order != Order::relaxed) order = Order::release;
    WARPSAN_IN_ORDER(relaxed, "st.", ".b128 [%2], given")
    WARPSAN_IN_ORDER(release, "st.", ".b128 [%2], given")
  } else {
    if (order == Order::seq_cst) order = Order::acq_rel;
    if (Op == AtomicOp::exchange) {
      WARPSAN_UPDATE(".exch.b128 old, [%2], given")
    } else {
      WARPSAN_UPDATE(".cas.b128 old, [%2], expected, given")
    }
  }
  return __builtin_bit_cast(Value, old);
}

#undef WARPSAN_UPDATE
#undef WARPSAN_IN_ORDER
#undef WARPSAN_PTX

}  // namespace warpsan

#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 900
#define WARPSAN_WIDE_ATOMICS(suffix, scope)                                                               \
  template <class Value>                                                                                  \
  WARPSAN_DEVICE warpsan::IfWide<Value> atomicCAS##suffix(Value* address, Value compare, Value operand) { \
    return warpsan::wide_atomic<warpsan::AtomicOp::compare_exchange>(                                     \
        address, warpsan::to_wide(operand), warpsan::to_wide(compare), warpsan::Order::relaxed,           \
        warpsan::Scope::scope);                                                                           \
  }                                                                                                       \
  template <class Value>                                                                                  \
  WARPSAN_DEVICE warpsan::IfWide<Value> atomicExch##suffix(Value* address, Value operand) {               \
    return warpsan::wide_atomic<warpsan::AtomicOp::exchange>(                                             \
        address, warpsan::to_wide(operand), {}, warpsan::Order::relaxed, warpsan::Scope::scope);          \
  }
WARPSAN_WIDE_ATOMICS(, device)
WARPSAN_WIDE_ATOMICS(_block, block)
WARPSAN_WIDE_ATOMICS(_system, system)
#undef WARPSAN_WIDE_ATOMICS
#endif
