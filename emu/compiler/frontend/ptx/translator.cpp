#include "compiler/frontend/ptx/translator.h"

#include <map>
#include <ranges>
#include <utility>
#include <vector>

#include "compiler/frontend/ptx/operation.h"

namespace warpsan::compiler::from_ptx {
namespace {

Rules::mapped_type find_rule(const Operation& op) {
  for (const Rules* rules : {op.has_float_type() ? &float_rules() : &integer_rules(), &data_rules(),
                             &video_rules(), &memory_rules(), &collective_rules(), &matrix_rules()}) {
    if (const auto found = rules->find(op.opcode()); found != rules->end()) return found->second;
  }
  throw UnsupportedPtx{};
}

}  // namespace

// The labels of a body, each visible throughout the scope that holds it. Follows the statements as they pass.
class Translator::Labels {
 public:
  Labels(const ptx::Body& body, Emitter& emit) {
    for (const ptx::Statement& statement : body) {
      pass(statement);
      const auto* label = std::get_if<ptx::Label>(&statement);
      if (label != nullptr && !labels_.try_emplace({open_.back(), label->name}, emit.new_label()).second) {
        throw ptx::Malformed("label `" + label->name + "` is defined twice");
      }
    }
    open_ = {0};
    opened_ = 0;
  }

  void pass(const ptx::Statement& statement) {
    if (std::holds_alternative<ptx::OpenScope>(statement)) open_.push_back(++opened_);
    if (std::holds_alternative<ptx::CloseScope>(statement) && open_.size() > 1) open_.pop_back();
  }

  [[nodiscard]] Emitter::Label find(const std::string& name) const {
    for (const int scope : std::views::reverse(open_)) {
      if (const auto found = labels_.find({scope, name}); found != labels_.end()) return found->second;
    }
    throw Undeclared(name);
  }

 private:
  std::map<std::pair<int, std::string>, Emitter::Label> labels_;
  std::vector<int> open_{0};  // Scopes are numbered as they open.
  int opened_ = 0;
};

void Translator::translate(const ptx::Body& body) {
  Labels labels(body, emit_);
  for (const ptx::Statement& statement : body) {
    labels.pass(statement);
    if (const auto* instruction = std::get_if<ptx::Instruction>(&statement)) {
      translate(*instruction, labels);
    } else if (const auto* declaration = std::get_if<ptx::Declaration>(&statement)) {
      registers_.declare(*declaration);
    } else if (const auto* label = std::get_if<ptx::Label>(&statement)) {
      emit_.place(labels.find(label->name));
    } else if (const auto* directive = std::get_if<ptx::Directive>(&statement)) {
      translate(*directive);
    } else if (std::holds_alternative<ptx::OpenScope>(statement)) {
      registers_.open_scope();
    } else {
      registers_.close_scope();
    }
  }
}

void Translator::translate(const ptx::Directive& directive) {
  if (directive.name == "pragma" || directive.name == "loc") return;
  emit_.unsupported("PTX directive `." + directive.name + '`');
  skipped_directive_ = true;
}

void Translator::translate(const ptx::Instruction& instruction, const Labels& labels) {
  const auto unguarded = [&] {
    emit_.attempt([&] { return guard_names([&] { return apply_rule(instruction, labels); }); });
  };
  if (!instruction.guard) {
    unguarded();
    return;
  }
  const ptx::Operand& guard = *instruction.guard;
  emit_.attempt([&] {
    return guard_names([&] {
      emit_.when(Operation(instruction, emit_, registers_).read(guard, ptx::pred), unguarded);
      return std::nullopt;
    });
  });
}

std::optional<std::string> Translator::guard_names(const std::function<std::optional<std::string>()>& body) {
  try {
    return body();
  } catch (const UnsupportedPtx& unsupported) {
    return unsupported.what;
  } catch (const Undeclared& undeclared) {
    if (!skipped_directive_ && !(exists_elsewhere_ && exists_elsewhere_(undeclared.name))) throw;
    return "PTX name `" + undeclared.name + "` from another asm statement";
  }
}

std::optional<std::string> Translator::apply_rule(const ptx::Instruction& instruction, const Labels& labels) {
  const std::string unknown = "PTX instruction `" + instruction.mnemonic() + '`';
  Operation op(instruction, emit_, registers_);
  try {
    if (op.opcode() == "bra") {
      op.take("uni");
      if (op.operand(0).form != ptx::Operand::Form::name) op.malformed("needs a label");
      emit_.jump(labels.find(op.operand(0).name));
    } else {
      find_rule(op)(op);
    }
    op.check_all_operands_used();
  } catch (const UnsupportedPtx& unsupported) {
    return unsupported.what.empty() ? unknown : unsupported.what;
  } catch (const ptx::Malformed&) {
    // An unknown modifier may well change what the operands must be.
    if (!op.has_modifiers_left()) throw;
  }
  if (op.has_modifiers_left()) return unknown;
  return std::nullopt;
}

}  // namespace warpsan::compiler::from_ptx
