// PTX's floating-point formats, rounding modes and comparisons.
//
// Formats narrower than f32 are converted by integer and double arithmetic, so that the result is the same on
// every host and needs no support library.
#pragma once

#include <optional>
#include <string_view>

#include "compiler/frontend/ptx/operation.h"

namespace warpsan::compiler::from_ptx {

enum class Rounding : std::uint8_t { nearest_even, nearest_away, zero, down, up };

// The modifiers that shape a floating-point result.
struct FloatMode {
  explicit FloatMode(Operation& op);

  // An operand in one lane of any format, exactly, as an f32 or f64.
  [[nodiscard]] Value input(const Value& operand) const;
  // `exact` as one lane of `type`.
  [[nodiscard]] Value output(Value exact, ptx::Type type) const;
  // The math library's suffix for a rounding that the host's arithmetic does not do.
  [[nodiscard]] std::optional<std::string> directed_suffix() const;

  std::optional<Rounding> rounding;
  bool flushes;    // .ftz
  bool saturates;  // .sat: to [0, 1]
  bool relu;
  bool finite;  // .satfinite
};

Value widen(const Value& operand);
Value round_to_integral(const Value& real, Rounding rounding);
Value is_subnormal(const Value& operand);

// `relation` is the modifier of `setp`.
Value compare(std::string_view relation, const Value& a, const Value& b);

}  // namespace warpsan::compiler::from_ptx
