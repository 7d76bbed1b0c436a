// The origins of the values of unset local variables. Each has two sites in a row: where the variable is
// read, and where it is declared. Until the value is first read, both are the declaration.
#pragma once

#include "compiler/instrument/values/shadow_rules.h"
#include "compiler/ir/function_context.h"

namespace warpsan::compiler {

class LocalOrigins {
 public:
  explicit LocalOrigins(FunctionContext& context);

  // Of an op::Unset.
  Value* of(const Instruction& unset);
  // The shadow of `source`, as the instruction reads it. `source` is its operand, or the load itself.
  Shadow read_by(IRBuilderBase& builder, const Instruction& reader, const Value* source, Shadow shadow);

 private:
  Value* add(const Instruction& reader, const Instruction& unset);

  FunctionContext& context_;
  DenseMap<const Value*, const Instruction*>
      unsets_;  // For values and variables that may hold one unchanged.
  DenseMap<const Instruction*, Value*> declared_;
};

}  // namespace warpsan::compiler
