// Finds the values of a function that may be undefined. Only those get a shadow.
#pragma once

#include "compiler/instrument/values/homes.h"

namespace warpsan::compiler {

class Suspects {
 public:
  // With `follows_loads`, all that is loaded from Home::memory is suspect.
  Suspects(Function& function, const Homes& homes, bool is_kernel, bool follows_loads);

  [[nodiscard]] bool contains(const Value* value) const { return values_.contains(value); }
  // Whether the memory behind the pointer may hold an undefined value that is followed.
  [[nodiscard]] bool may_hold(const Value* pointer) const;

  // In `a < b ? b : a`, the branch only chooses a value. If its condition is undefined, that is no use yet,
  // and the chosen value is undefined. For such a branch this gives the block whose phis have the choice;
  // else null.
  [[nodiscard]] BasicBlock* end_of_choice(const Instruction* branch) const { return choices_.lookup(branch); }
  [[nodiscard]] bool ends_choice(const BasicBlock* block) const { return ends_.contains(block); }

 private:
  bool is_suspect(const Instruction& instruction) const;
  bool note_write(const Instruction& instruction);

  const Homes& homes_;
  bool follows_loads_;
  bool stack_is_suspect_;
  DenseSet<const Value*> values_;
  DenseSet<const AllocaInst*> twins_;
  DenseMap<const Instruction*, BasicBlock*> choices_;
  DenseSet<const BasicBlock*> ends_;
};

// The op::GiveFragments whose product this op::TakeFragment takes.
const CallInst& fragments_for(const Instruction& take);

}  // namespace warpsan::compiler
