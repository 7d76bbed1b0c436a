// PTX statements as written, with constant expressions folded and no name resolved.
//
// Braces are statements of their own, because a scope may open in one asm statement and close in another.
#pragma once

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <variant>
#include <vector>

#include "ptx/type.h"

namespace warpsan::ptx {

// Text that no assembler accepts.
struct Malformed : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct Operand {
  enum class Form : std::uint8_t {
    name,     // A register, special register, variable or label.
    integer,  // `bits` in two's complement.
    single,   // `bits` of a float, from 0f3F800000.
    real,     // `bits` of a double, from 1.0 or 0d3FF0000000000000.
    sink,     // _
    sum,      // a+4
    pair,     // d|p
    vector,   // {a, b}
    address,  // [a], and [texture, {x, y}]
    list      // (a, b) in a call
  };

  Form form = Form::name;
  std::string name{};
  std::string selector{};  // The `x` of %tid.x, or the `b0` of a video operand.
  bool negated = false;    // !p or -a
  std::uint64_t bits = 0;
  std::vector<Operand> elements{};
};

struct Instruction {
  std::optional<Operand> guard;
  std::string opcode;
  std::vector<std::string> modifiers;  // In order, without their dots.
  std::vector<Operand> operands;

  // The opcode with its modifiers, such as "ld.global.u32".
  [[nodiscard]] std::string mnemonic() const {
    std::string text = opcode;
    for (const std::string& modifier : modifiers) text += '.' + modifier;
    return text;
  }
};

// One name of a `.reg` directive.
struct Declaration {
  std::string name;
  Type type;
  unsigned components = 1;             // Of `.reg .v4`.
  std::optional<std::uint64_t> count;  // `r<4>` declares r0 to r3.

  [[nodiscard]] bool declares(std::string_view candidate) const;
};

struct Label {
  std::string name;
};

// Any directive other than `.reg`. Its arguments are skipped.
struct Directive {
  std::string name;
};

struct OpenScope {};
struct CloseScope {};

using Statement = std::variant<Instruction, Declaration, Label, Directive, OpenScope, CloseScope>;
using Body = std::vector<Statement>;

}  // namespace warpsan::ptx
