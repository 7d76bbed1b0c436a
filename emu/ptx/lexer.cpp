#include "ptx/lexer.h"

#include <algorithm>
#include <array>
#include <string>

#include "ptx/syntax.h"

namespace warpsan::ptx {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }
bool continues_name(char c) { return is_letter(c) || is_digit(c) || c == '_' || c == '$'; }
bool is_one_of(char c, std::string_view set) { return set.find(c) != std::string_view::npos; }

class Lexer {
 public:
  explicit Lexer(std::string_view source) : source_(source) {}

  Token next() {
    skip_blanks();
    const std::size_t start = position_;
    const Token::Kind kind = scan();
    return {kind, source_.substr(start, position_ - start)};
  }

 private:
  [[nodiscard]] char peek(std::size_t ahead = 0) const {
    return position_ + ahead < source_.size() ? source_[position_ + ahead] : '\0';
  }

  bool skip(std::string_view text) {
    if (!source_.substr(position_).starts_with(text)) return false;
    position_ += text.size();
    return true;
  }

  void skip_past(std::string_view closer, const char* construct) {
    const std::size_t found = source_.find(closer, position_);
    if (found == std::string_view::npos) throw Malformed(std::string("unterminated ") + construct);
    position_ = found + closer.size();
  }

  void skip_blanks() {
    while (true) {
      if (is_one_of(peek(), " \t\n\r\f\v")) {
        ++position_;
      } else if (skip("//")) {
        position_ = std::min(source_.find('\n', position_), source_.size());
      } else if (skip("/*")) {
        skip_past("*/", "comment");
      } else {
        return;
      }
    }
  }

  void skip_name() {
    while (continues_name(peek())) ++position_;
  }

  // Takes everything that could belong to a number; the parser judges it.
  void skip_number() {
    const bool decimal = peek() != '0' || !is_one_of(peek(1), "xXfFdD");
    while (continues_name(peek()) || peek() == '.') {
      const bool signed_exponent = decimal && is_one_of(peek(), "eE") && is_one_of(peek(1), "+-");
      position_ += signed_exponent ? 2 : 1;
    }
  }

  // `.5` is a number, but the `.2d` of `tex.2d` is a modifier.
  [[nodiscard]] bool at_fraction() const {
    return peek() == '.' && is_digit(peek(1)) && (position_ == 0 || !continues_name(source_[position_ - 1]));
  }

  Token::Kind scan() {
    if (position_ == source_.size()) return Token::Kind::end;
    if (is_digit(peek()) || at_fraction()) {
      skip_number();
      return Token::Kind::number;
    }
    if (continues_name(peek()) || (peek() == '%' && continues_name(peek(1)))) {
      ++position_;
      skip_name();
      return Token::Kind::name;
    }
    if (peek() == '.' && continues_name(peek(1))) {
      ++position_;
      skip_name();
      while (skip("::")) skip_name();
      return Token::Kind::modifier;
    }
    if (skip("\"")) {
      skip_past("\"", "string");
      return Token::Kind::string;
    }
    skip_punctuation();
    return Token::Kind::punctuation;
  }

  void skip_punctuation() {
    static constexpr std::array digraphs = {"<<", ">>", "<=", ">=", "==", "!=", "&&", "||"};
    for (const char* digraph : digraphs) {
      if (skip(digraph)) return;
    }
    const char c = peek();
    if (!is_one_of(c, "{}[]()<>,;:@!|+-*/%&^~?=")) {
      throw Malformed(c > ' ' && c <= '~'
                          ? std::string("unexpected character `") + c + '`'
                          : "unexpected byte " + std::to_string(static_cast<std::uint8_t>(c)));
    }
    ++position_;
  }

  std::string_view source_;
  std::size_t position_ = 0;
};

}  // namespace

std::vector<Token> tokenize(std::string_view source) {
  Lexer lexer(source);
  std::vector<Token> tokens{lexer.next()};
  while (tokens.back().kind != Token::Kind::end) tokens.push_back(lexer.next());
  return tokens;
}

}  // namespace warpsan::ptx
