#include "ptx/parser.h"

#include <bit>

#include "catch.h"

using namespace warpsan::ptx;
using Form = Operand::Form;

namespace {

Instruction instruction(const std::string& text) {
  const Body body = parse(text);
  REQUIRE(body.size() == 1);
  return std::get<Instruction>(body.front());
}

Operand operand(const std::string& text) { return instruction("op " + text + ";").operands.at(0); }

std::int64_t integer(const std::string& text) {
  const Operand constant = operand(text);
  REQUIRE(constant.form == Form::integer);
  return static_cast<std::int64_t>(constant.bits);
}

double real(const std::string& text) {
  const Operand constant = operand(text);
  REQUIRE(constant.form == Form::real);
  return std::bit_cast<double>(constant.bits);
}

}  // namespace

TEST_CASE("an instruction has a guard, an opcode, modifiers and operands") {
  const Instruction load = instruction("@!%p1 ld.shared::cta .L2::128B.v2.u32 {a, _}, [%r1+8];");
  CHECK(load.guard->name == "%p1");
  CHECK(load.guard->negated);
  CHECK(load.opcode == "ld");
  CHECK(load.modifiers == std::vector<std::string>{"shared::cta", "L2::128B", "v2", "u32"});
  CHECK(load.mnemonic() == "ld.shared::cta.L2::128B.v2.u32");
  REQUIRE(load.operands.size() == 2);
  CHECK(load.operands[0].form == Form::vector);
  CHECK(load.operands[0].elements.at(1).form == Form::sink);
  CHECK(load.operands[1].form == Form::address);
}

TEST_CASE("an unknown instruction parses like any other") {
  const Instruction fetch = instruction("tex.2d.v4.f32.f32 {r, g, b, a}|p, [image, {x, y}];");
  CHECK(fetch.modifiers.front() == "2d");
  CHECK(fetch.operands.at(0).form == Form::pair);
  CHECK(fetch.operands.at(1).elements.size() == 2);
  CHECK(instruction("call (r), f, (a, b);").operands.at(2).form == Form::list);
}

TEST_CASE("integers come in four bases") {
  CHECK(integer("42") == 42);
  CHECK(integer("0") == 0);
  CHECK(integer("0x2aU") == 42);
  CHECK(integer("052") == 42);
  CHECK(integer("0b101010") == 42);
  CHECK(integer("0xFFFFFFFFFFFFFFFF") == -1);
  CHECK(integer("0xe+1") == 15);
}

TEST_CASE("floats are decimal or exact bits") {
  CHECK(real("1.5") == 1.5);
  CHECK(real("-.25") == -0.25);
  CHECK(real("1e-2") == 0.01);
  CHECK(real("1.0 / 4.0") == 0.25);
  CHECK(real("0d4000000000000000") == 2.0);
  CHECK(operand("0f3F800000").form == Form::single);
  CHECK(operand("-0F3f800000").bits == 0xbf800000);
}

TEST_CASE("constant expressions fold as in C") {
  CHECK(integer("2 + 3 * 4 - 1") == 13);
  CHECK(integer("(0xf0 & 0xcc) | 0xaa") == 0xea);
  CHECK(integer("1 << 4 >> 2") == 4);
  CHECK(integer("-8 / 2 + 7 % 4") == -1);
  CHECK(integer("~0 ^ !0") == -2);
  CHECK(integer("WARP_SZ - 1") == 31);
  CHECK(integer("(1 < 2) + (2 <= 2) + (2 > 2) + (1 >= 2) + (1 == 2) + (1 != 2) + (2 == 2)") == 4);
  CHECK(integer("0 && 1 || 1 ? 5 : 6") == 5);
  CHECK(integer("0x8000000000000000 / -1") == std::numeric_limits<std::int64_t>::min());
}

TEST_CASE("names carry selectors, negation and offsets") {
  CHECK(operand("%tid.x").name == "%tid");
  CHECK(operand("%tid.x").selector == "x");
  CHECK(operand("!p").negated);
  const Operand sum = operand("[%0 + 4*2 - 1]").elements.at(0);
  REQUIRE(sum.form == Form::sum);
  CHECK(sum.elements.at(0).name == "%0");
  CHECK(sum.elements.at(1).bits + sum.elements.at(2).bits == 7);
  CHECK(operand("[a+-4]").elements.at(0).elements.at(1).bits == std::uint64_t{0} - 4);
}

TEST_CASE("a declaration names registers one by one or by count") {
  const Body body = parse(".reg .v2 .f32 v, %r<12>;");
  REQUIRE(body.size() == 2);
  const auto& single = std::get<Declaration>(body[0]);
  CHECK(single.type == f32);
  CHECK(single.components == 2);
  CHECK(single.declares("v"));
  CHECK_FALSE(single.declares("v0"));
  const auto& range = std::get<Declaration>(body[1]);
  CHECK(range.declares("%r0"));
  CHECK(range.declares("%r11"));
  CHECK_FALSE(range.declares("%r12"));
  CHECK_FALSE(range.declares("%r"));
  CHECK_FALSE(range.declares("%rd1"));
}

TEST_CASE("braces, labels and directives are statements, and comments are not") {
  const Body body =
      parse("} // one\n { /* two; */ $L__1: ; .pragma \"nounroll;\"; .loc 1 2 3\n exit; // three");
  REQUIRE(body.size() == 6);
  CHECK(std::holds_alternative<CloseScope>(body[0]));
  CHECK(std::holds_alternative<OpenScope>(body[1]));
  CHECK(std::get<Label>(body[2]).name == "$L__1");
  CHECK(std::get<Directive>(body[3]).name == "pragma");
  CHECK(std::get<Instruction>(body[5]).opcode == "exit");
  CHECK(parse("").empty());
}

TEST_CASE("malformed text is rejected with its cause") {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"exit", "expected `;` after `exit`"},
      {"add.u32 a, b c;", "expected `,` or `;` after `b`, found `c`"},
      {"add.u32 a, b,;", "expected an operand after `,`"},
      {"ld.u32 a, [b;", "expected `,` or `]`"},
      {"ld.u32 a, [];", "expected an operand"},
      {"@ add.u32 a, b, c;", "expected an instruction"},
      {".reg .u33 a;", "expected a type"},
      {".reg .u32 a<b>;", "expected a number of registers"},
      {"mov.u32 a, 09;", "invalid number `09`"},
      {"mov.f32 a, 0f3F80;", "invalid number"},
      {"mov.u64 a, 0x10000000000000000;", "invalid number"},
      {"mov.u32 a, 1 / 0;", "division by zero"},
      {"mov.u32 a, b * 2;", "`*` needs constants"},
      {"mov.u32 a, #1;", "unexpected character `#`"},
      {"/* exit;", "unterminated comment"},
      {"mov.u32 a, " + std::string(100000, '('), "nested too deeply"},
      {"mov.u32 a, " + std::string(100000, '-'), "nested too deeply"},
  };
  for (const auto& [text, cause] : cases) CHECK_THROWS_WITH(parse(text), ContainsSubstring(cause));
}
