// Gives device variables their run-time homes: shared ones in the block's window, others in device memory.
#pragma once

#include "abi/module.h"
#include "compiler/llvm.h"

namespace warpsan::compiler {

class FunctionContext;

bool is_shared(const GlobalVariable& variable);
inline bool is_dynamic_shared(const GlobalVariable& variable) {
  return is_shared(variable) && variable.isDeclaration();
}
// Constant data that host code cannot name, which can stay where it is.
bool is_literal(const GlobalVariable& variable);
// Unlike that of a string, its address must be the same wherever it is taken.
inline bool is_named_literal(const GlobalVariable& variable) {
  return is_literal(variable) && !variable.hasGlobalUnnamedAddr();
}
// Of a local or global variable, if it is known here.
std::optional<std::uint64_t> size_of_object(const Value& object);

// Turns clang's annotations into an attribute that `kind_of` reads.
void mark_managed_variables(Module& module);
abi::VariableKind kind_of(const GlobalVariable& variable);

struct KernelLayout {
  MapVector<GlobalVariable*, std::uint64_t> offsets;
  GlobalVariable* dynamic = nullptr;
  std::uint64_t dynamic_offset = 0;
  std::uint64_t static_bytes = 0;
  bool uses_common = false;
};

// Replaces every use of a variable by its run-time address.
class VariableHomes {
 public:
  VariableHomes(Module& module, ArrayRef<Function*> kernels);

  // Call when the function is otherwise complete. The layout matters only for kernels.
  KernelLayout move_uses(FunctionContext& context);

  // Each variable with the global that will hold its abi::Variable or abi::SharedVariable.
  MapVector<GlobalVariable*, GlobalVariable*> descriptors;
  MapVector<GlobalVariable*, GlobalVariable*> common_shared;
  std::vector<GlobalVariable*> literals;

 private:
  Value* address_of(GlobalVariable& variable, FunctionContext& context, KernelLayout& layout);
};

}  // namespace warpsan::compiler
