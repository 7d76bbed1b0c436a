#include "ptx/parser.h"

#include <bit>
#include <charconv>
#include <map>
#include <utility>

#include "ptx/lexer.h"

namespace warpsan::ptx {
namespace {

using Form = Operand::Form;

constexpr int max_nesting = 64;
constexpr std::uint64_t warp_size = 32;

std::string quoted(std::string_view text) { return '`' + std::string(text) + '`'; }

Operand integer(std::uint64_t value) { return {.form = Form::integer, .bits = value}; }
Operand real(double value) { return {.form = Form::real, .bits = std::bit_cast<std::uint64_t>(value)}; }

template <class Number, class... Base>
Number convert(std::string_view digits, std::string_view literal, Base... base) {
  Number value{};
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), value, base...);
  if (error != std::errc{} || end != digits.end()) throw Malformed("invalid number " + quoted(literal));
  return value;
}

Operand number(std::string_view literal) {
  const auto has_prefix = [&](char lower, char upper) {
    return literal.size() > 2 && literal[0] == '0' && (literal[1] == lower || literal[1] == upper);
  };
  const auto digits_from = [&](std::size_t start, int base) {
    std::string_view digits = literal.substr(start);
    if (digits.ends_with('U')) digits.remove_suffix(1);
    return convert<std::uint64_t>(digits, literal, base);
  };
  if (has_prefix('f', 'F') && literal.size() == 10) return {.form = Form::single, .bits = digits_from(2, 16)};
  if (has_prefix('d', 'D') && literal.size() == 18) return {.form = Form::real, .bits = digits_from(2, 16)};
  if (has_prefix('x', 'X')) return integer(digits_from(2, 16));
  if (has_prefix('b', 'B')) return integer(digits_from(2, 2));
  if (literal.find_first_of(".eE") != std::string_view::npos) return real(convert<double>(literal, literal));
  return integer(digits_from(0, literal[0] == '0' ? 8 : 10));
}

// Zero for anything but a binary operator.
int precedence(std::string_view symbol) {
  static const std::map<std::string_view, int> levels = {
      {"||", 1}, {"&&", 2}, {"|", 3},  {"^", 4},  {"&", 5}, {"==", 6}, {"!=", 6}, {"<", 7},  {">", 7},
      {"<=", 7}, {">=", 7}, {"<<", 8}, {">>", 8}, {"+", 9}, {"-", 9},  {"*", 10}, {"/", 10}, {"%", 10}};
  const auto found = levels.find(symbol);
  return found == levels.end() ? 0 : found->second;
}

bool holds(std::string_view symbol, std::int64_t a, std::int64_t b) {
  if (symbol == "||") return a != 0 || b != 0;
  if (symbol == "&&") return a != 0 && b != 0;
  if (symbol == "!=") return a != b;
  if (a == b) return symbol.ends_with('=');
  return symbol.starts_with(a < b ? '<' : '>');
}

std::uint64_t fold_integers(std::string_view symbol, std::uint64_t a, std::uint64_t b) {
  const auto signed_a = static_cast<std::int64_t>(a);
  const auto signed_b = static_cast<std::int64_t>(b);
  if (symbol == "+") return a + b;
  if (symbol == "-") return a - b;
  if (symbol == "*") return a * b;
  if (symbol == "&") return a & b;
  if (symbol == "|") return a | b;
  if (symbol == "^") return a ^ b;
  if (symbol == "<<") return a << (b % 64);
  if (symbol == ">>") return signed_a >> (b % 64);
  if (symbol != "/" && symbol != "%") return holds(symbol, signed_a, signed_b) ? 1 : 0;
  if (b == 0) throw Malformed("division by zero in a constant");
  if (symbol == "%") return a % b;
  return signed_b == -1 ? 0 - a : signed_a / signed_b;
}

Operand fold_reals(std::string_view symbol, double a, double b) {
  if (symbol == "+") return real(a + b);
  if (symbol == "-") return real(a - b);
  if (symbol == "*") return real(a * b);
  if (symbol == "/") return real(a / b);
  throw Malformed(quoted(symbol) + " needs integer constants");
}

Operand negate(Operand operand) {
  switch (operand.form) {
    case Form::integer:
      return integer(0 - operand.bits);
    case Form::single:
    case Form::real:
      operand.bits ^= std::uint64_t{1} << (operand.form == Form::single ? 31 : 63);
      return operand;
    case Form::name:
      operand.negated = !operand.negated;
      return operand;
    default:
      throw Malformed("`-` needs a constant or a register");
  }
}

Operand combine(std::string_view symbol, Operand a, Operand b) {
  const auto is_target = [](const Operand& x) { return x.form == Form::name || x.form == Form::sink; };
  const auto is_term = [](const Operand& x) { return x.form == Form::name || x.form == Form::integer; };
  if (a.form == Form::integer && b.form == Form::integer)
    return integer(fold_integers(symbol, a.bits, b.bits));
  if (a.form == Form::real && b.form == Form::real) {
    return fold_reals(symbol, std::bit_cast<double>(a.bits), std::bit_cast<double>(b.bits));
  }
  if (symbol == "|" && (is_target(a) || a.form == Form::vector) && is_target(b)) {
    return {.form = Form::pair, .elements = {std::move(a), std::move(b)}};
  }
  if ((symbol == "+" || symbol == "-") && (is_term(a) || a.form == Form::sum) && is_term(b)) {
    if (a.form != Form::sum) a = {.form = Form::sum, .elements = {a}};
    a.elements.push_back(symbol == "-" ? negate(std::move(b)) : std::move(b));
    return a;
  }
  throw Malformed(quoted(symbol) + " needs constants of one type");
}

class Parser {
 public:
  explicit Parser(std::string_view source) : tokens_(tokenize(source)) {}

  Body body() && {
    while (!at(Token::Kind::end)) statement();
    return std::move(body_);
  }

 private:
  [[nodiscard]] const Token& peek() const { return tokens_[position_]; }
  [[nodiscard]] bool at(Token::Kind kind) const { return peek().kind == kind; }

  std::string_view advance() { return tokens_[position_++].text; }

  bool accept(std::string_view text) {
    if (peek().text != text) return false;
    advance();
    return true;
  }

  [[noreturn]] void expected(const std::string& what) const {
    std::string message = "expected " + what;
    if (position_ > 0) message += " after " + quoted(tokens_[position_ - 1].text);
    throw Malformed(message + ", found " +
                    (at(Token::Kind::end) ? "the end of the text" : quoted(peek().text)));
  }

  void expect(std::string_view text) {
    if (!accept(text)) expected(quoted(text));
  }

  std::string name(const char* role) {
    if (!at(Token::Kind::name)) expected(role);
    return std::string(advance());
  }

  std::string modifier() { return std::string(advance().substr(1)); }

  void statement() {
    if (accept(";")) return;
    if (accept("{")) {
      body_.emplace_back(OpenScope{});
    } else if (accept("}")) {
      body_.emplace_back(CloseScope{});
    } else if (accept(".reg")) {
      declarations();
    } else if (at(Token::Kind::modifier)) {
      directive();
    } else if (at(Token::Kind::name) && tokens_[position_ + 1].text == ":") {
      body_.emplace_back(Label{name("a label")});
      expect(":");
    } else {
      instruction();
    }
  }

  void declarations() {
    unsigned components = 1;
    if (accept(".v2")) {
      components = 2;
    } else if (accept(".v4")) {
      components = 4;
    }
    const auto type = at(Token::Kind::modifier) ? find_type(peek().text.substr(1)) : std::nullopt;
    if (!type) expected("a type");
    advance();
    for (bool more = true; more; more = accept(",")) {
      Declaration declaration{name("a register name"), *type, components, std::nullopt};
      if (accept("<")) {
        if (!at(Token::Kind::number)) expected("a number of registers");
        declaration.count = integer_value(number(advance()));
        expect(">");
      }
      body_.emplace_back(std::move(declaration));
    }
    expect(";");
  }

  void directive() {
    const std::string directive_name = modifier();
    if (directive_name == "loc") {  // The one directive in a body that has no semicolon.
      while (at(Token::Kind::number)) advance();
    } else {
      while (!accept(";")) {
        if (at(Token::Kind::end)) expected("`;`");
        advance();
      }
    }
    body_.emplace_back(Directive{directive_name});
  }

  void instruction() {
    Instruction result;
    if (accept("@")) {
      const bool negated = accept("!");
      result.guard = Operand{.name = name("a predicate"), .negated = negated};
    }
    if (peek().text.starts_with('%')) expected("an instruction");
    result.opcode = name("an instruction");
    while (at(Token::Kind::modifier)) result.modifiers.push_back(modifier());
    if (at(Token::Kind::end)) expected("`;`");
    result.operands = operands_until(";");
    body_.emplace_back(std::move(result));
  }

  std::vector<Operand> operands_until(std::string_view closer) {
    std::vector<Operand> operands;
    if (accept(closer)) return operands;
    operands.push_back(expression());
    while (accept(",")) operands.push_back(expression());
    if (!accept(closer)) expected("`,` or " + quoted(closer));
    return operands;
  }

  static std::uint64_t integer_value(const Operand& operand) {
    if (operand.form != Form::integer) throw Malformed("expected an integer constant");
    return operand.bits;
  }

  // Bounds the recursion, which hostile text could otherwise drive through the stack.
  Operand nested(Operand (Parser::*rule)()) {
    if (++nesting_ > max_nesting) throw Malformed("operand is nested too deeply");
    Operand result = (this->*rule)();
    --nesting_;
    return result;
  }

  Operand expression() { return nested(&Parser::conditional); }

  Operand conditional() {
    Operand condition = binary(1);
    if (!accept("?")) return condition;
    const Operand if_true = expression();
    expect(":");
    const Operand if_false = expression();
    return integer_value(condition) != 0 ? if_true : if_false;
  }

  Operand binary(int lowest) {
    Operand left = unary();
    while (precedence(peek().text) >= lowest) {
      const std::string_view symbol = advance();
      left = combine(symbol, std::move(left), binary(precedence(symbol) + 1));
    }
    return left;
  }

  Operand unary() {
    if (accept("+")) return nested(&Parser::unary);
    if (accept("-")) return negate(nested(&Parser::unary));
    if (accept("~")) return integer(~integer_value(nested(&Parser::unary)));
    if (!accept("!")) return primary();
    const Operand operand = nested(&Parser::unary);
    if (operand.form == Form::name) return negate(operand);
    return integer(integer_value(operand) == 0 ? 1 : 0);
  }

  Operand group(Form form, std::string_view closer) {
    if (peek().text == closer) expected("an operand");
    return {.form = form, .elements = operands_until(closer)};
  }

  Operand primary() {
    if (at(Token::Kind::number)) return number(advance());
    if (accept("WARP_SZ")) return integer(warp_size);
    if (accept("_")) return {.form = Form::sink};
    if (accept("{")) return group(Form::vector, "}");
    if (accept("[")) return group(Form::address, "]");
    if (accept("(")) {
      std::vector<Operand> elements = operands_until(")");
      if (elements.size() == 1) return elements.front();
      return {.form = Form::list, .elements = std::move(elements)};
    }
    Operand result{.name = name("an operand")};
    if (at(Token::Kind::modifier)) result.selector = modifier();
    return result;
  }

  std::vector<Token> tokens_;
  std::size_t position_ = 0;
  int nesting_ = 0;
  Body body_;
};

}  // namespace

Body parse(std::string_view source) { return Parser(source).body(); }

}  // namespace warpsan::ptx
