// PTX's fundamental and packed types.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace warpsan::ptx {

enum class Kind : std::uint8_t {
  predicate,
  untyped,
  unsigned_integer,
  signed_integer,
  ieee_float,
  brain_float,
  tensor_float,
  e4m3,
  e5m2,
  e2m3,  // These two take a byte each.
  e3m2,
  e2m1,
  ue8m0
};

struct Type {
  Kind kind = Kind::untyped;
  unsigned bits = 0;   // Of one lane.
  unsigned lanes = 1;  // Two in a packed type such as f16x2.

  [[nodiscard]] constexpr unsigned width() const { return bits * lanes; }
  [[nodiscard]] constexpr Type lane() const { return {kind, bits}; }
  [[nodiscard]] constexpr Type with_bits(unsigned count) const { return {kind, count}; }
  [[nodiscard]] constexpr bool is_signed() const { return kind == Kind::signed_integer; }
  [[nodiscard]] constexpr bool is_float() const { return kind >= Kind::ieee_float; }
  [[nodiscard]] constexpr bool is_integer() const { return kind != Kind::predicate && !is_float(); }

  friend constexpr bool operator==(Type, Type) = default;
};

constexpr Type untyped(unsigned bits) { return {Kind::untyped, bits}; }

inline constexpr Type pred{Kind::predicate, 1};
inline constexpr Type u32{Kind::unsigned_integer, 32};
inline constexpr Type u64{Kind::unsigned_integer, 64};
inline constexpr Type s32{Kind::signed_integer, 32};
inline constexpr Type s64{Kind::signed_integer, 64};
inline constexpr Type f16{Kind::ieee_float, 16};
inline constexpr Type f32{Kind::ieee_float, 32};
inline constexpr Type f64{Kind::ieee_float, 64};
inline constexpr Type bf16{Kind::brain_float, 16};
inline constexpr Type f16x2{Kind::ieee_float, 16, 2};
inline constexpr Type bf16x2{Kind::brain_float, 16, 2};

// The type that a modifier names, written without its dot.
std::optional<Type> find_type(std::string_view name);

}  // namespace warpsan::ptx
