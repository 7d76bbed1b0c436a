// Proves which values and branches of an instrumented kernel are the same for all threads of a block.
#pragma once

#include "compiler/llvm.h"

namespace warpsan::compiler {

// The field of the kernel's abi::Thread that this value loads, if it does.
std::optional<std::uint64_t> thread_field_of(const Value& value);

// Whether running the instruction earlier, or again, gives the same value and does no harm.
bool is_repeatable(const Instruction& instruction);

class Uniformity {
 public:
  explicit Uniformity(Function& kernel);

  [[nodiscard]] bool is_uniform(const Value* value) const { return !varying_.contains(value); }
  // Whether either all threads of a block get here, equally often, or none.
  [[nodiscard]] bool is_reached_together(const BasicBlock* block) const {
    return !divergent_.contains(block);
  }

 private:
  DenseSet<const Value*> varying_;
  DenseSet<const BasicBlock*> divergent_;
};

}  // namespace warpsan::compiler
