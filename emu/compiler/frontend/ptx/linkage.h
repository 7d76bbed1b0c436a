// What the asm statements of one function leave to those of other functions, or expect from them.
//
// NVIDIA's compiler pastes asm text together after inlining, so libraries spread one carry chain, or the
// declaration and the uses of one register, over several small functions.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "ptx/syntax.h"

namespace warpsan::compiler::from_ptx {

class PtxLinkage {
 public:
  // In the order of the function's statements.
  void add(const ptx::Body& body);

  // Names that are used without a declaration. The carry flag counts as one; asm operands do not.
  [[nodiscard]] const std::set<std::string>& imports() const { return imports_; }
  // Whether `name` is still declared at the end of the function.
  [[nodiscard]] bool exports(const std::string& name) const;
  [[nodiscard]] bool has_label(const std::string& name) const { return labels_.contains(name); }
  [[nodiscard]] bool is_balanced() const { return scopes_.size() == 1 && !closes_outer_scope_; }

 private:
  void add(const ptx::Instruction& instruction);
  void use(const ptx::Operand& operand);

  std::vector<std::vector<ptx::Declaration>> scopes_{1};
  std::set<std::string> imports_;
  std::set<std::string> labels_;
  bool sets_carry_ = false;
  bool closes_outer_scope_ = false;
};

}  // namespace warpsan::compiler::from_ptx
