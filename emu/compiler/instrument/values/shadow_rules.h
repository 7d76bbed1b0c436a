// The shadow of a computed value, from those of its operands. See abi/values.h.
//
// A bit of the result is undefined if it could differ between two choices of the operands' undefined bits.
// That holds exactly for masks, shifts, casts, selects, integer sums and comparisons. A product is undefined
// from its lowest undefined bit upwards. Any other result, as of a floating-point operation, is undefined as
// a whole.
#pragma once

#include "compiler/llvm.h"

namespace warpsan::compiler {

struct Shadow {
  Value* bits = nullptr;    // An integer as wide as the value. Null if the value is surely defined.
  Value* origin = nullptr;  // It matters only where `bits` is not 0.

  explicit operator bool() const { return bits != nullptr; }
};

IntegerType* type_of_shadow(const Value& value, const DataLayout& layout);

// `shadow`, with zeros for a null one.
Shadow spelled_out(IRBuilderBase& builder, Shadow shadow, Type* type);

// The origin of the last of these that has undefined bits.
Value* origin_among(IRBuilderBase& builder, ArrayRef<Shadow> shadows);

// For an instruction without effects, other than a phi or a load. There is a shadow for each of its operands.
Shadow shadow_of_result(IRBuilderBase& builder, Instruction& instruction, ArrayRef<Shadow> operands);

}  // namespace warpsan::compiler
