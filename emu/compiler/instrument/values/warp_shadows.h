// The shadows of what the lanes of a warp compute together. They travel by further warp operations.
#pragma once

#include "compiler/instrument/values/shadow_rules.h"
#include "compiler/ir/operations.h"

namespace warpsan::compiler {

// Of the 64-bit result, given that of the lane's own value.
Shadow shadow_of_meeting(IRBuilderBase& builder, const op::WarpOperation& operation, Shadow value);

// A sum of mma is undefined if it was before, or if its row of A or its column of B holds an undefined bit.
class FragmentShadows {
 public:
  // `given` are those of the operands of op::GiveFragments.
  FragmentShadows(IRBuilderBase& builder, const op::TakeFragment& take, ArrayRef<Shadow> given);

  [[nodiscard]] Shadow of(IRBuilderBase& builder, const op::TakeFragment& take) const;

 private:
  std::array<Shadow, 2> sums_;
  Value* lane_;
  Shadow lines_;  // A bit for each row, and from bit 16 on for each column.
};

}  // namespace warpsan::compiler
