#include "ptx/type.h"

#include <map>

namespace warpsan::ptx {

std::optional<Type> find_type(std::string_view name) {
  static const std::map<std::string_view, Type> types = {
      {"pred", pred},
      {"b1", untyped(1)},
      {"b8", untyped(8)},
      {"b16", untyped(16)},
      {"b32", untyped(32)},
      {"b64", untyped(64)},
      {"b128", untyped(128)},
      {"u4", u32.with_bits(4)},
      {"u8", u32.with_bits(8)},
      {"u16", u32.with_bits(16)},
      {"u32", u32},
      {"u64", u64},
      {"s4", s32.with_bits(4)},
      {"s8", s32.with_bits(8)},
      {"s16", s32.with_bits(16)},
      {"s32", s32},
      {"s64", s64},
      {"u16x2", {Kind::unsigned_integer, 16, 2}},
      {"s16x2", {Kind::signed_integer, 16, 2}},
      {"f16", f16},
      {"f32", f32},
      {"f64", f64},
      {"bf16", bf16},
      {"f16x2", f16x2},
      {"bf16x2", bf16x2},
      {"f32x2", {Kind::ieee_float, 32, 2}},
      {"tf32", {Kind::tensor_float, 32}},
      {"e4m3", {Kind::e4m3, 8}},
      {"e5m2", {Kind::e5m2, 8}},
      {"e4m3x2", {Kind::e4m3, 8, 2}},
      {"e5m2x2", {Kind::e5m2, 8, 2}},
      {"e2m3x2", {Kind::e2m3, 8, 2}},
      {"e3m2x2", {Kind::e3m2, 8, 2}},
      {"e2m1x2", {Kind::e2m1, 4, 2}},
      {"ue8m0x2", {Kind::ue8m0, 8, 2}},
  };
  const auto found = types.find(name);
  if (found == types.end()) return std::nullopt;
  return found->second;
}

}  // namespace warpsan::ptx
