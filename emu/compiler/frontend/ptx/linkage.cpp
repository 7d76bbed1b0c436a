#include "compiler/frontend/ptx/linkage.h"

#include <algorithm>

namespace warpsan::compiler::from_ptx {
namespace {

constexpr const char* carry_flag = "CC.CF";

bool is_asm_operand(const std::string& name) {
  return name.starts_with('%') && name.find_first_not_of("0123456789", 1) == std::string::npos;
}

}  // namespace

void PtxLinkage::add(const ptx::Body& body) {
  for (const ptx::Statement& statement : body) {
    if (const auto* instruction = std::get_if<ptx::Instruction>(&statement)) {
      add(*instruction);
    } else if (const auto* declaration = std::get_if<ptx::Declaration>(&statement)) {
      scopes_.back().push_back(*declaration);
    } else if (const auto* label = std::get_if<ptx::Label>(&statement)) {
      labels_.insert(label->name);
    } else if (std::holds_alternative<ptx::OpenScope>(statement)) {
      scopes_.emplace_back();
    } else if (std::holds_alternative<ptx::CloseScope>(statement)) {
      if (scopes_.size() == 1) {
        closes_outer_scope_ = true;
      } else {
        scopes_.pop_back();
      }
    }
  }
}

void PtxLinkage::add(const ptx::Instruction& instruction) {
  const std::string& opcode = instruction.opcode;
  if (!sets_carry_ && (opcode == "addc" || opcode == "subc" || opcode == "madc")) imports_.insert(carry_flag);
  if (std::ranges::count(instruction.modifiers, "cc") != 0) sets_carry_ = true;
  if (instruction.guard) use(*instruction.guard);
  if (opcode == "bra") return;
  for (const ptx::Operand& operand : instruction.operands) use(operand);
}

void PtxLinkage::use(const ptx::Operand& operand) {
  if (operand.form == ptx::Operand::Form::name && !is_asm_operand(operand.name) && !exports(operand.name)) {
    imports_.insert(operand.name);
  }
  for (const ptx::Operand& element : operand.elements) use(element);
}

bool PtxLinkage::exports(const std::string& name) const {
  if (name == carry_flag) return sets_carry_;
  return std::ranges::any_of(scopes_, [&](const auto& scope) {
    return std::ranges::any_of(scope, [&](const ptx::Declaration& entry) { return entry.declares(name); });
  });
}

}  // namespace warpsan::compiler::from_ptx
