// Finds asm statements, binds their operands, and hands their text to the translator.
#include "compiler/frontend/ptx/lowering.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "compiler/frontend/ptx/linkage.h"
#include "compiler/frontend/ptx/translator.h"
#include "ptx/parser.h"

namespace warpsan::compiler::from_ptx {
namespace {

// How many levels of calls may lie between asm statements that share a register.
constexpr int max_inlining_rounds = 16;

// Numbered as in the asm text: outputs first.
struct AsmOperand {
  std::string constraint;
  llvm::Value* input = nullptr;  // Null for an output.
  std::optional<unsigned> tied_output;

  [[nodiscard]] bool is_immediate() const { return constraint == "n" || constraint == "i"; }

  [[nodiscard]] std::optional<ptx::Type> register_type() const {
    static const std::map<std::string, ptx::Type> types = {
        {"b", ptx::pred},        {"c", ptx::untyped(16)}, {"h", ptx::untyped(16)}, {"r", ptx::untyped(32)},
        {"f", ptx::untyped(32)}, {"l", ptx::untyped(64)}, {"d", ptx::untyped(64)}, {"N", ptx::untyped(64)},
        {"n", ptx::s64},         {"i", ptx::s64},         {"q", ptx::untyped(128)}};
    const auto found = types.find(constraint);
    if (found == types.end()) return std::nullopt;
    return found->second;
  }
};

const llvm::InlineAsm& assembly_of(const llvm::CallBase& statement) {
  return *llvm::cast<llvm::InlineAsm>(statement.getCalledOperand());
}

std::vector<AsmOperand> operands_of(const llvm::CallBase& statement) {
  if (llvm::isa<llvm::CallBrInst>(statement)) throw ptx::Malformed("device code has no `asm goto`");
  std::vector<AsmOperand> operands;
  unsigned next_argument = 0;
  for (const llvm::InlineAsm::ConstraintInfo& info : assembly_of(statement).ParseConstraints()) {
    if (info.Type == llvm::InlineAsm::isClobber) continue;
    AsmOperand operand{info.Codes.empty() ? "" : info.Codes.front(), nullptr, std::nullopt};
    if (info.hasArg()) operand.input = statement.getArgOperand(next_argument++);
    if (unsigned output = 0; !llvm::StringRef(operand.constraint).getAsInteger(10, output)) {
      operand.tied_output = output;
    } else if (info.isIndirect || !operand.register_type()) {
      throw ptx::Malformed("PTX has no operand constraint `" + operand.constraint + '`');
    }
    operands.push_back(operand);
  }
  return operands;
}

// A constant is pasted in, because it may be part of an expression or even of a modifier.
std::string spell(const std::vector<AsmOperand>& operands, unsigned number) {
  if (number < operands.size() && operands[number].is_immediate()) {
    if (const auto* constant = llvm::dyn_cast_or_null<llvm::ConstantInt>(operands[number].input)) {
      return constant->isOne() ? "1" : std::to_string(constant->getSExtValue());  // `true` is not -1.
    }
  }
  return '%' + std::to_string(number);
}

// Undoes LLVM's escapes: `$$`, `$1`, `${1:modifier}` and `${:uid}`.
std::string text_of(const llvm::CallBase& statement) {
  const std::vector<AsmOperand> operands = operands_of(statement);
  llvm::StringRef rest = assembly_of(statement).getAsmString();
  std::string text;
  while (!rest.empty()) {
    if (rest.starts_with("$$") || rest.starts_with("%%")) {
      text += rest.front();
      rest = rest.drop_front(2);
    } else if (rest.consume_front("$")) {
      const bool braced = rest.consume_front("{");
      unsigned number = 0;
      text += rest.consumeInteger(10, number) ? "0" : spell(operands, number);
      if (braced) rest = rest.split('}').second;
    } else {
      text += rest.front();
      rest = rest.drop_front();
    }
  }
  return text;
}

std::vector<llvm::CallBase*> asm_statements(llvm::Function& function) {
  std::vector<llvm::CallBase*> statements;
  for (llvm::Instruction& instruction : llvm::instructions(function)) {
    auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
    if (call != nullptr && call->isInlineAsm()) statements.push_back(call);
  }
  return statements;
}

// The functions that have asm statements, in the module's order.
using Linkages = std::vector<std::pair<llvm::Function*, PtxLinkage>>;

Linkages find_linkages(llvm::Module& module) {
  Linkages linkages;
  for (llvm::Function& function : module) {
    const std::vector<llvm::CallBase*> statements = asm_statements(function);
    if (statements.empty()) continue;
    PtxLinkage& linkage = linkages.emplace_back(&function, PtxLinkage{}).second;
    for (const llvm::CallBase* statement : statements) {
      try {
        linkage.add(ptx::parse(text_of(*statement)));
      } catch (const ptx::Malformed&) {
        break;  // Reported when the statement is translated.
      }
    }
  }
  return linkages;
}

bool is_exported(const Linkages& linkages, const std::string& name) {
  return llvm::any_of(linkages, [&](const auto& entry) { return entry.second.exports(name); });
}

bool inline_into_callers(llvm::Function& function) {
  std::vector<llvm::CallBase*> calls;
  for (llvm::User* user : function.users()) {
    auto* call = llvm::dyn_cast<llvm::CallBase>(user);
    if (call != nullptr && call->getCalledFunction() == &function && call->getFunction() != &function) {
      calls.push_back(call);
    }
  }
  bool changed = false;
  for (llvm::CallBase* call : calls) {
    llvm::InlineFunctionInfo info;
    changed |= llvm::InlineFunction(*call, info).isSuccess();
  }
  if (changed && function.use_empty() && function.isDiscardableIfUnused()) function.eraseFromParent();
  return changed;
}

// Inlines the functions whose asm makes sense only together with that of others. False if there are none.
bool join_fragments(const Linkages& linkages) {
  std::set<std::string> shared_names;
  for (const auto& [function, linkage] : linkages) {
    for (const std::string& name : linkage.imports()) {
      if (is_exported(linkages, name)) shared_names.insert(name);
    }
  }
  bool changed = false;
  for (const auto& [function, linkage] : linkages) {
    const auto shares = [&](const std::string& name) {
      return linkage.imports().contains(name) || linkage.exports(name);
    };
    if (!linkage.is_balanced() || llvm::any_of(shared_names, shares))
      changed |= inline_into_callers(*function);
  }
  return changed;
}

Value initial_value(Emitter& emit, const AsmOperand& operand) {
  const Value bits = emit.bits_of(operand.input);
  const unsigned width = bits.type().bits;
  return operand.is_immediate() && width > 1 ? bits.as(ptx::s64.with_bits(width)).to(ptx::s64) : bits;
}

void strengthen_uncached_accesses(ptx::Body& body) {
  for (ptx::Statement& statement : body) {
    auto* access = std::get_if<ptx::Instruction>(&statement);
    if (access != nullptr && llvm::is_contained(access->modifiers, "cg") &&
        (access->opcode == "ld" || access->opcode == "st")) {
      access->modifiers.insert(access->modifiers.end(), {"relaxed", "gpu"});
    }
  }
}

// Returns the outputs.
Values translate_statement(llvm::CallBase& statement, const ptx::Body& body, Emitter& emit,
                           Translator& translator) {
  emit.move_before(statement);
  std::map<std::string, Register> bindings;
  std::vector<Variable> outputs;
  for (const AsmOperand& operand : operands_of(statement)) {
    const Variable variable = operand.tied_output ? outputs.at(*operand.tied_output)
                                                  : emit.declare(operand.register_type().value_or(ptx::u64));
    Origin origin = operand.is_immediate() ? Origin::immediate : Origin::plain;
    if (operand.input == nullptr) {
      outputs.push_back(variable);
    } else {
      emit.set(variable, initial_value(emit, operand));
      if (operand.input->getType()->isPointerTy() && variable.type.bits == 64) origin = Origin::pointer;
    }
    const std::string name = '%' + std::to_string(bindings.size());
    bindings[name] = {{variable}, origin};
    if (const auto* known = llvm::dyn_cast_or_null<llvm::ConstantInt>(operand.input);
        known != nullptr && known->getBitWidth() <= 64)
      bindings[name].constant = known->getSExtValue();
  }
  translator.registers().bind(std::move(bindings));
  translator.translate(body);
  Values results;
  for (const Variable& output : outputs) results.push_back(emit.get(output));
  return results;
}

// Stops at the first error, because later statements may depend on what that one declares.
std::optional<PtxError> lower_function(llvm::Function& function, const PtxLinkage& own, const Linkages& all,
                                       const StatementTest& has_relaxed_cg) {
  Emitter emit(function);
  Translator translator(
      emit, [&](const std::string& name) { return own.has_label(name) || is_exported(all, name); });
  const std::vector<llvm::CallBase*> statements = asm_statements(function);
  std::vector<Values> results;
  const llvm::CallBase* opener = nullptr;  // Of the outermost scope that is open.
  for (llvm::CallBase* statement : statements) {
    if (translator.registers().open_scopes() == 0) opener = statement;
    try {
      ptx::Body body = ptx::parse(text_of(*statement));
      if (has_relaxed_cg(*statement)) strengthen_uncached_accesses(body);
      results.push_back(translate_statement(*statement, body, emit, translator));
    } catch (const ptx::Malformed& error) {
      return PtxError{statement, std::string("malformed PTX: ") + error.what()};
    }
  }
  if (translator.registers().open_scopes() != 0)
    return PtxError{opener, "malformed PTX: `{` is never closed"};
  for (std::size_t i = 0; i < statements.size(); ++i) {
    emit.move_before(*statements[i]);
    emit.replace_anchor(results[i]);
  }
  return std::nullopt;
}

}  // namespace

std::vector<PtxError> lower_inline_ptx(llvm::Module& module, const StatementTest& has_relaxed_cg) {
  Linkages linkages = find_linkages(module);
  for (int round = 0; round < max_inlining_rounds && join_fragments(linkages); ++round) {
    linkages = find_linkages(module);
  }
  std::vector<PtxError> errors;
  for (const auto& [function, linkage] : linkages) {
    if (auto error = lower_function(*function, linkage, linkages, has_relaxed_cg))
      errors.push_back(std::move(*error));
  }
  return errors;
}

}  // namespace warpsan::compiler::from_ptx
