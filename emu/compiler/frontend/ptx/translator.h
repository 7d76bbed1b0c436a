// Translates the PTX of one function: a whole body, or its asm statements in their order.
//
// Registers, scopes and the carry flag last from one body to the next. Labels do not, because the compiler
// knows of no branch between two asm statements.
#pragma once

#include <functional>
#include <string>

#include "compiler/frontend/ptx/registers.h"
#include "ptx/syntax.h"

namespace warpsan::compiler::from_ptx {

class Translator {
 public:
  // `exists_elsewhere` knows the labels and registers of other bodies, which are unsupported rather than
  // wrong.
  explicit Translator(Emitter& emit, std::function<bool(const std::string&)> exists_elsewhere = {})
      : emit_(emit), registers_(emit), exists_elsewhere_(std::move(exists_elsewhere)) {}

  Registers& registers() { return registers_; }

  // Throws ptx::Malformed.
  void translate(const ptx::Body& body);

 private:
  class Labels;

  void translate(const ptx::Instruction& instruction, const Labels& labels);
  void translate(const ptx::Directive& directive);
  std::optional<std::string> apply_rule(const ptx::Instruction& instruction, const Labels& labels);
  // Names the construct if `body` meets one that is unsupported.
  std::optional<std::string> guard_names(const std::function<std::optional<std::string>()>& body);

  Emitter& emit_;
  Registers registers_;
  std::function<bool(const std::string&)> exists_elsewhere_;
  bool skipped_directive_ = false;  // It may have declared any name.
};

}  // namespace warpsan::compiler::from_ptx
