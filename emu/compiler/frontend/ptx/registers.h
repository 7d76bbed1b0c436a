// The names that PTX statements can see: declared registers, in nested scopes, and special registers.
#pragma once

#include <deque>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "compiler/frontend/ptx/emitter.h"
#include "ptx/syntax.h"

namespace warpsan::compiler::from_ptx {

// Well-formed PTX that warpsan does not model. Without a name of its own, it is the instruction at hand.
struct UnsupportedPtx {
  std::string what;
};

// Where the value of an asm operand came from, which decides what it may stand for.
enum class Origin : std::uint8_t {
  plain,
  pointer,   // A generic address, in whichever space an instruction uses it.
  immediate  // A constant once callers are inlined, so it suits any type.
};

struct Register {
  std::vector<Variable> components;  // One, but for `.reg .v2` and `.reg .v4`.
  Origin origin = Origin::plain;
  std::optional<std::int64_t> constant{};  // Of an asm operand, if it is known before inlining.
};

class Registers {
 public:
  explicit Registers(Emitter& emit) : emit_(emit), scopes_(1) {}

  void open_scope() { scopes_.emplace_back(); }
  void close_scope();
  [[nodiscard]] std::size_t open_scopes() const { return scopes_.size() - 1; }

  void declare(const ptx::Declaration& declaration) { scopes_.back().push_back({declaration, {}}); }
  // Replaces the operands of the previous asm statement. They hide every declaration.
  void bind(std::map<std::string, Register> operands) { operands_ = std::move(operands); }

  const Register* find(const std::string& name);
  // Empty if `operand` is not a special register. Throws UnsupportedPtx for one that is not modelled.
  std::optional<Value> special(const ptx::Operand& operand);
  // The carry flag, which lasts from one asm statement to the next.
  Variable carry();

 private:
  struct Declared {
    ptx::Declaration declaration;
    std::map<std::string, Register> used;  // `r<1000>` costs only the registers that are named.
  };

  Emitter& emit_;
  std::vector<std::deque<Declared>> scopes_;
  std::map<std::string, Register> operands_;
  std::optional<Variable> carry_;
};

}  // namespace warpsan::compiler::from_ptx
