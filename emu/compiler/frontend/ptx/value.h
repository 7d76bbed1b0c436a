// Arithmetic that writes LLVM IR, so that the meaning of a PTX instruction reads as a formula.
//
// Invariant: no operation yields poison, whatever its operands hold at run time.
#pragma once

#include <concepts>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "ptx/type.h"

namespace llvm {
class IRBuilderBase;
class Type;
class Value;
}  // namespace llvm

namespace warpsan::compiler::from_ptx {

// A run-time value. f32 and f64 are floats; every other type, half precision included, is held as its bits.
// An address is a u64.
class Value {
 public:
  // A literal takes the type of whatever it is combined with.
  template <std::integral Integer>
  Value(Integer literal)  // NOLINT(google-explicit-constructor)
      : literal_(static_cast<std::int64_t>(literal)) {}
  Value(llvm::IRBuilderBase& builder, llvm::Value* ir, ptx::Type type)
      : builder_(&builder), ir_(ir), type_(type) {}

  [[nodiscard]] bool is_literal() const { return ir_ == nullptr; }
  [[nodiscard]] std::int64_t literal() const { return literal_; }
  [[nodiscard]] llvm::Value* ir() const { return ir_; }
  [[nodiscard]] ptx::Type type() const { return type_; }
  [[nodiscard]] llvm::IRBuilderBase& builder() const { return *builder_; }

  // A constant of the same type, which must be f32 or f64.
  [[nodiscard]] Value real(double number) const;
  // The same number. Floats round to nearest, or towards zero and saturate on the way to an integer.
  [[nodiscard]] Value to(ptx::Type type) const;
  // The same bits, cut short or extended with zeros.
  [[nodiscard]] Value as(ptx::Type type) const;
  // Field `index` of a value that is packed with fields of `type`.
  [[nodiscard]] Value field(unsigned index, ptx::Type type) const;

 private:
  llvm::IRBuilderBase* builder_ = nullptr;
  llvm::Value* ir_ = nullptr;
  ptx::Type type_ = ptx::u32;
  std::int64_t literal_ = 0;
};

using Values = std::vector<Value>;

llvm::Type* ir_type(llvm::IRBuilderBase& builder, ptx::Type type);
// `value.to(type)`, for a literal too.
Value typed(llvm::IRBuilderBase& builder, const Value& value, ptx::Type type);

// The right operand is converted to the type of the left, and at most one may be a literal.
Value operator+(const Value& a, const Value& b);
Value operator-(const Value& a, const Value& b);
Value operator*(const Value& a, const Value& b);
Value operator/(const Value& a, const Value& b);  // An integer divided by zero has all bits set.
Value operator%(const Value& a, const Value& b);
Value operator&(const Value& a, const Value& b);
Value operator|(const Value& a, const Value& b);
Value operator^(const Value& a, const Value& b);
Value operator<<(const Value& a, const Value& count);  // Counts beyond the width shift everything out.
Value operator>>(const Value& a, const Value& count);
Value operator==(const Value& a, const Value& b);
Value operator!=(const Value& a, const Value& b);
Value operator<(const Value& a, const Value& b);
Value operator<=(const Value& a, const Value& b);
Value operator>(const Value& a, const Value& b);
Value operator>=(const Value& a, const Value& b);
Value operator~(const Value& a);
Value operator-(const Value& a);

Value select(const Value& condition, const Value& if_true, const Value& if_false);
Value min(const Value& a, const Value& b);  // Of floats: ignores a NaN, and orders the zeros.
Value max(const Value& a, const Value& b);
Value abs(const Value& a);
Value is_nan(const Value& a);
// The fields side by side, the first in the lowest bits.
Value pack(std::span<const Value> fields);
// Lets the compiler fuse this sum or product with its neighbour.
Value contractible(const Value& a);
// LLVM's intrinsic `llvm.<name>`, overloaded on the type of its first argument, which the result has too.
Value intrinsic(std::string_view name, const Values& arguments);

}  // namespace warpsan::compiler::from_ptx
