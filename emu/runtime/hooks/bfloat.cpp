// What LLVM calls to round to a bfloat16, which Triton's kernels have as a type. libgcc has these only from
// GCC 13 on. The result lies in the low half of a floating-point register.
#include <bit>
#include <cmath>
#include <cstdint>

extern "C" float __truncsfbf2(float value) {
  const auto bits = std::bit_cast<std::uint32_t>(value);
  const std::uint32_t to_nearest_even = bits + 0x7fff + (bits >> 16 & 1);
  return std::bit_cast<float>(std::isnan(value) ? 0x7fffU : to_nearest_even >> 16);
}

// An inexact step goes to the odd neighbour, so that the second rounding sees no false tie.
extern "C" float __truncdfbf2(double value) {
  const auto near = static_cast<float>(value);
  auto bits = std::bit_cast<std::uint32_t>(near);
  if (near != value && bits % 2 == 0) bits += std::abs(near) < std::abs(value) ? 1 : -1;
  return __truncsfbf2(std::bit_cast<float>(bits));
}
