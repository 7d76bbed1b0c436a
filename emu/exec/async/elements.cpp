#include "exec/async/elements.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>

#include "model/vectors.h"

namespace warpsan::exec {
namespace {

using abi::Element;

template <class Word>
Word word_at(const std::byte* bytes, std::size_t index) {
  Word word{};
  std::memcpy(&word, bytes + index * sizeof word, sizeof word);
  return word;
}

// Without branches or subnormal floats, so that loops over it are vectorised and never slow.
[[gnu::always_inline]] inline float from_half(std::uint32_t bits) {
  const std::uint32_t size = bits & 0x7fff;
  const std::uint32_t normal = (size << 13) + (size >= 0x7c00 ? 0x70000000 : 0x38000000);
  const auto subnormal = std::bit_cast<std::uint32_t>(static_cast<float>(static_cast<int>(size)) * 0x1p-24F);
  return std::bit_cast<float>((size < 0x400 ? subnormal : normal) | (bits & 0x8000) << 16);
}

// The bits of the nearest float with so many bits after the point and so many of exponent.
std::uint32_t round_to(double number, int fraction_bits, int exponent_bits) {
  const std::uint32_t infinity = ((1U << exponent_bits) - 1) << fraction_bits;
  const std::uint32_t sign = std::signbit(number) ? 1U << (fraction_bits + exponent_bits) : 0;
  if (std::isnan(number)) return infinity | ((1U << fraction_bits) - 1);
  if (std::isinf(number)) return sign | infinity;
  const int least = 2 - (1 << (exponent_bits - 1));
  const int exponent = std::max(number == 0 ? least : std::ilogb(number), least);
  const auto steps =
      static_cast<std::uint64_t>(std::nearbyint(std::ldexp(std::abs(number), fraction_bits - exponent)));
  return sign | static_cast<std::uint32_t>(std::min<std::uint64_t>(
                    (static_cast<std::uint64_t>(exponent - least) << fraction_bits) + steps, infinity));
}

template <class Number>
Number combine(AtomicOp op, Number old, Number operand) {
  if constexpr (std::is_floating_point_v<Number>) {
    return op == AtomicOp::add   ? old + operand
           : op == AtomicOp::min ? std::fmin(old, operand)
                                 : std::fmax(old, operand);
  } else {
    using Bits = std::make_unsigned_t<Number>;
    switch (op) {
      case AtomicOp::min:
        return std::min(old, operand);
      case AtomicOp::max:
        return std::max(old, operand);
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
        return static_cast<Number>(static_cast<Bits>(old) + static_cast<Bits>(operand));
    }
  }
}

template <class Number>
void reduce_as(AtomicOp op, std::byte* target, const std::byte* source, std::size_t bytes) {
  for (std::size_t n = 0; n < bytes / sizeof(Number); ++n) {
    const Number result = combine(op, word_at<Number>(target, n), word_at<Number>(source, n));
    std::memcpy(target + n * sizeof result, &result, sizeof result);
  }
}

}  // namespace

WARPSAN_WIDEST_VECTORS void to_floats(Element element, const std::byte* bytes, std::size_t count,
                                      float* floats) {
  const auto each = [&](auto convert) __attribute__((always_inline)) {
    for (std::size_t n = 0; n < count; ++n) floats[n] = static_cast<float>(convert(n));
  };
  const auto byte = [&](std::size_t n) { return std::uint32_t{word_at<std::uint8_t>(bytes, n)}; };
  switch (element) {
    case Element::f16:
      return each([&](std::size_t n) { return from_half(word_at<std::uint16_t>(bytes, n)); });
    case Element::bf16:
      return each([&](std::size_t n) {
        return std::bit_cast<float>(std::uint32_t{word_at<std::uint16_t>(bytes, n)} << 16);
      });
    case Element::tf32:
      return each(
          [&](std::size_t n) { return std::bit_cast<float>(word_at<std::uint32_t>(bytes, n) & ~0x1fffU); });
    case Element::e5m2:
      return each([&](std::size_t n) { return from_half(byte(n) << 8); });
    case Element::e4m3:
      return each([&](std::size_t n) {
        return (byte(n) & 0x7f) == 0x7f ? NAN
                                        : from_half((byte(n) & 0x80) << 8 | (byte(n) & 0x7f) << 7) * 256;
      });
    case Element::u8:
      return each(byte);
    case Element::s8:
      return each([&](std::size_t n) { return word_at<std::int8_t>(bytes, n); });
    case Element::u4:
      return each([&](std::size_t n) { return byte(n / 2) >> n % 2 * 4 & 15; });
    case Element::s4:
      return each([&](std::size_t n) { return static_cast<int>((byte(n / 2) >> n % 2 * 4 & 15) ^ 8) - 8; });
    case Element::b1:
      return each([&](std::size_t n) { return byte(n / 8) >> n % 8 & 1; });
    default:
      return each([&](std::size_t n) { return word_at<float>(bytes, n); });
  }
}

std::uint32_t bits_of_number(Element element, double number) {
  if (element == Element::f16) return round_to(number, 10, 5);
  return element == Element::bf16 ? round_to(number, 7, 8)
                                  : std::bit_cast<std::uint32_t>(static_cast<float>(number));
}

void reduce(AtomicOp op, Element element, std::byte* target, const std::byte* source, std::size_t bytes) {
  switch (element) {
    case Element::u8:
      return reduce_as<std::uint8_t>(op, target, source, bytes);
    case Element::u16:
      return reduce_as<std::uint16_t>(op, target, source, bytes);
    case Element::u32:
      return reduce_as<std::uint32_t>(op, target, source, bytes);
    case Element::s32:
      return reduce_as<std::int32_t>(op, target, source, bytes);
    case Element::u64:
      return reduce_as<std::uint64_t>(op, target, source, bytes);
    case Element::s64:
      return reduce_as<std::int64_t>(op, target, source, bytes);
    case Element::f64:
      return reduce_as<double>(op, target, source, bytes);
    case Element::f16:
    case Element::bf16:
      for (std::size_t at = 0; at < bytes; at += 2) {
        float old = 0, operand = 0;
        to_floats(element, target + at, 1, &old);
        to_floats(element, source + at, 1, &operand);
        const auto result =
            static_cast<std::uint16_t>(bits_of_number(element, combine<double>(op, old, operand)));
        std::memcpy(target + at, &result, sizeof result);
      }
      return;
    default:
      return reduce_as<float>(op, target, source, bytes);
  }
}

}  // namespace warpsan::exec
