// Small tools for the other headers, in C++11 for host and device.
#pragma once

#include "../host_defines.h"

namespace warpsan {

// Keeps a parameter out of template argument deduction.
template <class Value>
struct Identity {
  using type = Value;
};

template <bool Condition, class Value = void>
struct EnableIf {};
template <class Value>
struct EnableIf<true, Value> : Identity<Value> {};

template <unsigned long Bytes>
struct UnsignedOfSize;
template <>
struct UnsignedOfSize<1> : Identity<unsigned char> {};
template <>
struct UnsignedOfSize<2> : Identity<unsigned short> {};
template <>
struct UnsignedOfSize<4> : Identity<unsigned> {};
template <>
struct UnsignedOfSize<8> : Identity<unsigned long long> {};

template <class Value>
using BitsOf = typename UnsignedOfSize<sizeof(Value)>::type;

template <class Value>
WARPSAN_HOST_DEVICE BitsOf<Value> to_bits(Value value) {
  BitsOf<Value> bits;
  __builtin_memcpy(&bits, &value, sizeof bits);
  return bits;
}

// The value whose bits are the low ones of `bits`.
template <class Value>
WARPSAN_HOST_DEVICE Value from_bits(unsigned long long bits) {
  const auto narrow = static_cast<BitsOf<Value>>(bits);
  Value value;
  __builtin_memcpy(static_cast<void*>(&value), &narrow, sizeof value);
  return value;
}

template <class Value>
WARPSAN_HOST_DEVICE constexpr Value lesser(Value a, Value b) {
  return b < a ? b : a;
}

template <class Value>
WARPSAN_HOST_DEVICE constexpr Value greater(Value a, Value b) {
  return a < b ? b : a;
}

}  // namespace warpsan

#if defined(__CUDA__)
// The compiler's plugin names a class by this, in place of `this->` in a constant condition.
template <class Pointer>
using __warpsan_pointee = __remove_pointer(Pointer);
#endif
