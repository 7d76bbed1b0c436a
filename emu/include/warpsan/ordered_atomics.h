// nvcc's __nv_atomic_ built-ins. Their order and scope must be constants.
#pragma once

#include "atomics.h"
#include "wide_atomics.h"

enum {
  __NV_ATOMIC_RELAXED,
  __NV_ATOMIC_CONSUME,
  __NV_ATOMIC_ACQUIRE,
  __NV_ATOMIC_RELEASE,
  __NV_ATOMIC_ACQ_REL,
  __NV_ATOMIC_SEQ_CST
};

enum {
  __NV_THREAD_SCOPE_THREAD,
  __NV_THREAD_SCOPE_BLOCK,
  __NV_THREAD_SCOPE_CLUSTER,
  __NV_THREAD_SCOPE_DEVICE,
  __NV_THREAD_SCOPE_SYSTEM
};

namespace warpsan {

// As under nvcc, consume becomes acquire and thread scope becomes block scope.
WARPSAN_DEVICE Order order_of(int order) { return Order(order - (order > __NV_ATOMIC_CONSUME)); }
WARPSAN_DEVICE Scope scope_of(int scope) { return Scope(scope - (scope > __NV_THREAD_SCOPE_THREAD)); }

template <AtomicOp Op, class Value>
WARPSAN_DEVICE typename EnableIf<sizeof(Value) <= 8, Value>::type ordered_atomic(
    const volatile Value* address, Value operand, int order, int scope, Value compare = Value()) {
  return from_bits<Value>(__warpsan_atomic(address, to_bits(operand), to_bits(compare), Op,
                                           AtomicTypeOf<Value>::value, order_of(order), scope_of(scope)));
}

template <AtomicOp Op, class Value>
WARPSAN_DEVICE typename EnableIf<sizeof(Value) == 16, Value>::type ordered_atomic(
    const volatile Value* address, Value operand, int order, int scope, Value compare = Value()) {
  static_assert(Op <= AtomicOp::compare_exchange, "16 bytes can only be loaded, stored and exchanged");
  return wide_atomic<Op>(address, to_wide(operand), to_wide(compare), order_of(order), scope_of(scope));
}

template <class Value>
WARPSAN_DEVICE typename EnableIf<sizeof(Value) <= 8, bool>::type same_bits(Value a, Value b) {
  return to_bits(a) == to_bits(b);
}
template <class Value>
WARPSAN_DEVICE typename EnableIf<sizeof(Value) == 16, bool>::type same_bits(Value a, Value b) {
  return to_wide(a).low == to_wide(b).low && to_wide(a).high == to_wide(b).high;
}

}  // namespace warpsan

#define WARPSAN_OPERAND typename warpsan::Identity<Value>::type
#define WARPSAN_ORDER_AND_SCOPE int order, int scope = __NV_THREAD_SCOPE_SYSTEM

#define WARPSAN_ORDERED(Result, name, op, sign)                                                      \
  template <class Value>                                                                             \
  WARPSAN_DEVICE Result __nv_atomic_##name(Value* address, WARPSAN_OPERAND operand,                  \
                                           WARPSAN_ORDER_AND_SCOPE) {                                \
    return Result(                                                                                   \
        warpsan::ordered_atomic<warpsan::AtomicOp::op, Value>(address, sign operand, order, scope)); \
  }
#define WARPSAN_ORDERED_UPDATE(name, op, sign) \
  WARPSAN_ORDERED(void, name, op, sign)        \
  WARPSAN_ORDERED(Value, fetch_##name, op, sign)
WARPSAN_ORDERED_UPDATE(add, add, )
WARPSAN_ORDERED_UPDATE(sub, add, -)
WARPSAN_ORDERED_UPDATE(min, min, )
WARPSAN_ORDERED_UPDATE(max, max, )
WARPSAN_ORDERED_UPDATE(and, bit_and, )
WARPSAN_ORDERED_UPDATE(or, bit_or, )
WARPSAN_ORDERED_UPDATE(xor, bit_xor, )
WARPSAN_ORDERED(Value, exchange_n, exchange, )
WARPSAN_ORDERED(void, store_n, store, )
#undef WARPSAN_ORDERED_UPDATE
#undef WARPSAN_ORDERED

template <class Value>
WARPSAN_DEVICE Value __nv_atomic_load_n(const Value* address, WARPSAN_ORDER_AND_SCOPE) {
  return warpsan::ordered_atomic<warpsan::AtomicOp::load>(address, Value(), order, scope);
}

// One instruction does both outcomes, so it has the stronger of the two orders.
template <class Value>
WARPSAN_DEVICE bool __nv_atomic_compare_exchange_n(Value* address, Value* expected, WARPSAN_OPERAND desired,
                                                   bool /*weak*/, int on_success, WARPSAN_ORDER_AND_SCOPE) {
  const bool needs_both = on_success == __NV_ATOMIC_RELEASE && order != __NV_ATOMIC_RELAXED;
  const int stronger = warpsan::greater(on_success + needs_both, order);
  const Value wanted = *expected;
  const Value old =
      warpsan::ordered_atomic<warpsan::AtomicOp::compare_exchange>(address, desired, stronger, scope, wanted);
  if (warpsan::same_bits(old, wanted)) return true;
  *expected = old;
  return false;
}

// The forms that take and give their values through pointers.
template <class Value>
WARPSAN_DEVICE void __nv_atomic_load(const Value* address, Value* result, WARPSAN_ORDER_AND_SCOPE) {
  *result = __nv_atomic_load_n(address, order, scope);
}
template <class Value>
WARPSAN_DEVICE void __nv_atomic_store(Value* address, const Value* value, WARPSAN_ORDER_AND_SCOPE) {
  __nv_atomic_store_n(address, *value, order, scope);
}
template <class Value>
WARPSAN_DEVICE void __nv_atomic_exchange(Value* address, const Value* value, Value* old,
                                         WARPSAN_ORDER_AND_SCOPE) {
  *old = __nv_atomic_exchange_n(address, *value, order, scope);
}
template <class Value>
WARPSAN_DEVICE bool __nv_atomic_compare_exchange(Value* address, Value* expected, const Value* desired,
                                                 bool weak, int on_success, WARPSAN_ORDER_AND_SCOPE) {
  return __nv_atomic_compare_exchange_n(address, expected, *desired, weak, on_success, order, scope);
}

static WARPSAN_DEVICE void __nv_atomic_thread_fence(WARPSAN_ORDER_AND_SCOPE) {
  if (order != __NV_ATOMIC_RELAXED) __warpsan_fence(warpsan::order_of(order), warpsan::scope_of(scope));
}

#undef WARPSAN_ORDER_AND_SCOPE
#undef WARPSAN_OPERAND
