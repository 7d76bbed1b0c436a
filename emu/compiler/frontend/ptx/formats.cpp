#include "compiler/frontend/ptx/formats.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace warpsan::compiler::from_ptx {
namespace {

using ptx::f32;
using ptx::f64;
using ptx::Kind;
using ptx::Type;

struct Format {
  explicit Format(Type type)
      : has_nan(type.kind != Kind::e2m1 && type.kind != Kind::e2m3 && type.kind != Kind::e3m2),
        has_infinity(has_nan && type.kind != Kind::e4m3) {
    if (!has_nan) exponent_bits = type.kind == Kind::e3m2 ? 3 : 2;
    if (type.kind == Kind::e4m3) exponent_bits = 4;
    if (type.kind == Kind::e5m2 || type == ptx::f16) exponent_bits = 5;
    if (type == f64) exponent_bits = 11;
    if (type.kind == Kind::tensor_float) padding_bits = 13;
    fraction_bits =
        static_cast<int>(has_nan ? type.bits : std::min(type.bits, 6U)) - 1 - exponent_bits - padding_bits;
  }

  // These describe the bits without their padding.
  [[nodiscard]] int bias() const { return (1 << (exponent_bits - 1)) - 1; }
  [[nodiscard]] std::uint64_t sign() const { return std::uint64_t{1} << (exponent_bits + fraction_bits); }
  [[nodiscard]] std::uint64_t nan() const { return sign() - 1; }
  [[nodiscard]] std::uint64_t exponent_mask() const { return sign() - (std::uint64_t{1} << fraction_bits); }
  [[nodiscard]] std::uint64_t largest() const {
    return has_infinity ? exponent_mask() - 1 : nan() - (has_nan ? 1 : 0);
  }

  int exponent_bits = 8;
  int fraction_bits;
  int padding_bits = 0;  // Below the fraction.
  bool has_nan;          // Without one, nan() is the largest number, which NaN becomes.
  bool has_infinity;
};

Value raw_bits(const Value& operand) { return operand.as(ptx::untyped(operand.type().bits)); }

Value flush(const Value& operand) {
  const Value sign = raw_bits(operand) & (std::uint64_t{1} << (operand.type().bits - 1));
  return select(is_subnormal(operand), sign.as(operand.type()), operand);
}

// Whether a result beyond the largest finite number becomes infinite.
Value overflows_to_infinity(const Value& real, Rounding rounding) {
  const Value infinite = abs(real) == real.real(std::numeric_limits<double>::infinity());
  if (rounding == Rounding::zero) return infinite;
  if (rounding == Rounding::down) return infinite | (real < 0);
  if (rounding == Rounding::up) return infinite | (real > 0);
  return infinite | 1;
}

// ue8m0 is the exponent of an f32 and nothing else. Its smallest value is 2^-127, and all ones are NaN.
constexpr int scale_nan = 0xff;

Value to_scale(const Value& real, Type type, Rounding rounding, bool finite) {
  const Format source(f64);
  const std::uint64_t fraction = (std::uint64_t{1} << source.fraction_bits) - 1;
  const Value rounded = abs(real).as(ptx::u64) + (rounding == Rounding::up ? fraction : 0);
  const Value exponent = (rounded >> source.fraction_bits).as(ptx::s32) - source.bias() + Format(f32).bias();
  return select(is_nan(real), scale_nan, max(min(exponent, finite ? scale_nan - 1 : scale_nan), 0)).as(type);
}

Value from_scale(const Value& scale) {
  const Format single(f32);
  const Value bits = scale.as(ptx::u32);
  const Value number = max(bits << single.fraction_bits, 1 << (single.fraction_bits - 1));
  return select(bits == scale_nan, single.nan(), number).as(f32);
}

// Scales the double `real` until the last place of the target is 1, and rounds it to an integer there.
Value narrow(const Value& real, Type type, Rounding rounding, bool finite) {
  if (type.kind == Kind::ue8m0) return to_scale(real, type, rounding, finite);
  const Format format(type);
  const Format source(f64);
  const Value bits = real.as(ptx::s64);
  const int lowest = 1 - format.bias();
  const Value own_exponent = ((bits & source.exponent_mask()) >> source.fraction_bits) - source.bias();
  const Value exponent = max(min(own_exponent, format.bias() + 2), lowest);
  const Value scale = ((source.bias() + format.fraction_bits - exponent) << source.fraction_bits).as(f64);
  const Value significand = abs(round_to_integral(real * scale, rounding)).to(ptx::u32);

  // The leading one of the significand carries into the exponent, which also covers subnormals.
  Value magnitude = ((exponent - lowest) << format.fraction_bits) + significand;
  Value beyond = format.largest();
  if (!finite && format.has_nan)
    beyond = select(overflows_to_infinity(real, rounding), format.largest() + 1, beyond);
  magnitude = select(magnitude > format.largest(), beyond, magnitude);
  const Value number = magnitude | select(bits < 0, format.sign(), 0);
  return (select(is_nan(real), format.nan(), number) << format.padding_bits).as(type);
}

}  // namespace

Value is_subnormal(const Value& operand) {
  const Format format(operand.type());
  const Value magnitude = (raw_bits(operand) >> format.padding_bits) & format.nan();
  return ((magnitude & format.exponent_mask()) == 0) & (magnitude != 0);
}

Value widen(const Value& operand) {
  const Type type = operand.type();
  if (type == f32 || type == f64) return operand;
  if (type.kind == Kind::ue8m0) return from_scale(operand);
  const Format format(type);
  const Format single(f32);
  const Value bits = operand.as(ptx::u32) >> format.padding_bits;
  const int shift = single.fraction_bits - format.fraction_bits;
  if (format.exponent_bits == single.exponent_bits) return (bits << shift).as(f32);

  const Value magnitude = bits & format.nan();
  const Value aligned = (magnitude << shift).as(f32);
  const Value number = (aligned * aligned.real(std::ldexp(1.0, single.bias() - format.bias()))).as(ptx::u32);
  const Value special = aligned.as(ptx::u32) | single.exponent_mask();
  const Value sign = (bits & format.sign()) << (31 - format.exponent_bits - format.fraction_bits);
  return (select(magnitude > format.largest(), special, number) | sign).as(f32);
}

Value round_to_integral(const Value& real, Rounding rounding) {
  static const std::map<Rounding, std::string_view> names = {{Rounding::nearest_even, "rint"},
                                                             {Rounding::nearest_away, "round"},
                                                             {Rounding::zero, "trunc"},
                                                             {Rounding::down, "floor"},
                                                             {Rounding::up, "ceil"}};
  return intrinsic(names.at(rounding), {real});
}

FloatMode::FloatMode(Operation& op)
    : rounding(op.choose<Rounding>({{"rn", Rounding::nearest_even},
                                    {"rna", Rounding::nearest_away},
                                    {"rz", Rounding::zero},
                                    {"rm", Rounding::down},
                                    {"rp", Rounding::up}})),
      flushes(op.take("ftz")),
      saturates(op.take("sat")),
      relu(op.take("relu")),
      finite(op.take("satfinite")) {}

Value FloatMode::input(const Value& operand) const { return widen(flushes ? flush(operand) : operand); }

Value FloatMode::output(Value exact, Type type) const {
  if (saturates) exact = min(max(exact, 0), 1);
  if (relu) exact = select(exact <= 0, 0, exact);
  const bool is_native = type == f64 || (type == f32 && (exact.type() == f32 || !directed_suffix()));
  const Value result = is_native
                           ? exact.to(type)
                           : narrow(exact.to(f64), type, rounding.value_or(Rounding::nearest_even), finite);
  return flushes ? flush(result) : result;
}

std::optional<std::string> FloatMode::directed_suffix() const {
  if (rounding == Rounding::zero) return "_rz";
  if (rounding == Rounding::down) return "_rd";
  if (rounding == Rounding::up) return "_ru";
  return std::nullopt;
}

Value compare(std::string_view relation, const Value& a, const Value& b) {
  if (!a.type().is_float()) {
    static const std::map<std::string_view, std::string_view> unsigned_relations = {
        {"lo", "lt"}, {"ls", "le"}, {"hi", "gt"}, {"hs", "ge"}};
    if (const auto found = unsigned_relations.find(relation); found != unsigned_relations.end()) {
      const Type type = ptx::untyped(a.type().bits);
      return compare(found->second, a.as(type), b.as(type));
    }
  } else if (relation.size() == 3) {
    const Value unordered = is_nan(a) | is_nan(b);
    if (relation == "nan") return unordered;
    if (relation == "num") return ~unordered;
    return unordered | compare(relation.substr(0, 2), a, b);
  }
  if (relation == "eq") return a == b;
  if (relation == "ne") return a.type().is_float() ? (a < b) | (a > b) : a != b;
  if (relation == "lt") return a < b;
  if (relation == "le") return a <= b;
  if (relation == "gt") return a > b;
  if (relation == "ge") return a >= b;
  throw UnsupportedPtx{};
}

}  // namespace warpsan::compiler::from_ptx
