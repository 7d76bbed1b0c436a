// The new value that each atomic operation computes, on the bits of its type.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>

#include "abi/primitives.h"

namespace warpsan {

// A 16-bit floating-point format with this many bits of fraction: 10 for half, 7 for bfloat16.
template <int fraction_bits>
struct Float16 {
  static constexpr int bias = (1 << (14 - fraction_bits)) - 1;
  static constexpr std::uint32_t infinity = 0x7fff >> fraction_bits << fraction_bits;

  static double widen(std::uint32_t bits) {
    const std::uint32_t magnitude = bits & 0x7fff;
    const int exponent = std::max(1, static_cast<int>(magnitude >> fraction_bits));
    double value = std::ldexp(magnitude - ((exponent - 1) << fraction_bits), exponent - bias - fraction_bits);
    if (magnitude >= infinity) value = magnitude == infinity ? INFINITY : NAN;
    return (bits & 0x8000) != 0 ? -value : value;
  }

  static std::uint32_t narrow(double value) {
    if (std::isnan(value)) return 0x7fff;
    const int exponent = std::clamp(std::ilogb(value), 1 - bias, bias + 1);
    const double steps = std::nearbyint(std::ldexp(std::fabs(value), fraction_bits - exponent));
    const double magnitude = std::min<double>(steps + ((exponent + bias - 1) << fraction_bits), infinity);
    return static_cast<std::uint32_t>(magnitude) | (std::signbit(value) ? 0x8000 : 0);
  }
};

template <class Real>
[[gnu::always_inline]] inline Real apply_real(Real old, Real operand, AtomicOp op) {
  if (op == AtomicOp::add) return old + operand;
  return op == AtomicOp::min ? std::fmin(old, operand) : std::fmax(old, operand);
}

// Both halves of the word. A single value ignores the upper one.
template <class Format>
std::uint64_t apply_halves(std::uint64_t old, std::uint64_t operand, AtomicOp op) {
  const auto half = [&](int shift) {
    return Format::narrow(
               apply_real(Format::widen(old >> shift & 0xffff), Format::widen(operand >> shift & 0xffff), op))
           << shift;
  };
  return half(0) | half(16);
}

[[gnu::always_inline]] inline std::uint64_t apply_arithmetic(std::uint64_t old, std::uint64_t operand,
                                                             AtomicOp op, AtomicType type) {
  bool less = old < operand;
  switch (type) {
    case AtomicType::f32:
      return std::bit_cast<std::uint32_t>(
          apply_real(std::bit_cast<float>(static_cast<std::uint32_t>(old)),
                     std::bit_cast<float>(static_cast<std::uint32_t>(operand)), op));
    case AtomicType::f64:
      return std::bit_cast<std::uint64_t>(
          apply_real(std::bit_cast<double>(old), std::bit_cast<double>(operand), op));
    case AtomicType::f16:
    case AtomicType::f16x2:
      return apply_halves<Float16<10>>(old, operand, op);
    case AtomicType::bf16:
    case AtomicType::bf16x2:
      return apply_halves<Float16<7>>(old, operand, op);
    case AtomicType::s32:
      less = static_cast<std::int32_t>(old) < static_cast<std::int32_t>(operand);
      break;
    case AtomicType::s64:
      less = static_cast<std::int64_t>(old) < static_cast<std::int64_t>(operand);
      break;
    default:
      break;
  }
  if (op == AtomicOp::add) return old + operand;
  return less == (op == AtomicOp::min) ? old : operand;
}

// Bits beyond the type's size are left to the caller to drop.
[[gnu::always_inline]] inline std::uint64_t apply_atomic(std::uint64_t old, std::uint64_t operand,
                                                         std::uint64_t compare, AtomicOp op,
                                                         AtomicType type) {
  switch (op) {
    case AtomicOp::load:
      return old;
    case AtomicOp::store:
    case AtomicOp::exchange:
      return operand;
    case AtomicOp::compare_exchange:
      return old == compare ? operand : old;
    case AtomicOp::bit_and:
      return old & operand;
    case AtomicOp::bit_or:
      return old | operand;
    case AtomicOp::bit_xor:
      return old ^ operand;
    case AtomicOp::wrap_increment:
      return old >= operand ? 0 : old + 1;
    case AtomicOp::wrap_decrement:
      return old == 0 || old > operand ? operand : old - 1;
    default:
      return apply_arithmetic(old, operand, op, type);
  }
}

}  // namespace warpsan
