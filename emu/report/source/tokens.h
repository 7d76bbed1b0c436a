// A source file as tokens, without comments and preprocessor lines. Macros are not expanded.
#pragma once

#include <cstddef>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace warpsan::source {

// Tokens by their numbers, `last` included.
struct Span {
  std::size_t first = 0;
  std::size_t last = 0;

  [[nodiscard]] bool contains(std::size_t token) const { return first <= token && token <= last; }
};

class Tokens {
 public:
  explicit Tokens(std::string text);

  [[nodiscard]] const std::string& text() const { return text_; }
  [[nodiscard]] std::size_t size() const { return tokens_.size(); }
  // Empty outside the file.
  [[nodiscard]] std::string_view operator[](std::size_t token) const;
  [[nodiscard]] bool is(std::size_t token, std::initializer_list<std::string_view> any_of) const;
  [[nodiscard]] bool is_name(std::size_t token) const;
  [[nodiscard]] bool is_assignment(std::size_t token) const;
  [[nodiscard]] std::string spelling(Span span) const;

  // Offsets of bytes.
  [[nodiscard]] std::size_t begin(std::size_t token) const { return tokens_[token].begin; }
  [[nodiscard]] std::size_t end(std::size_t token) const { return tokens_[token].end; }

  // The bracket that matches this one, or else the token itself.
  [[nodiscard]] std::size_t partner(std::size_t token) const {
    return token < size() ? tokens_[token].partner : token;
  }
  // The next token that is not inside this one's brackets.
  [[nodiscard]] std::size_t after(std::size_t token) const { return std::max(token, partner(token)) + 1; }
  // What stands between the commas inside a bracket.
  [[nodiscard]] std::vector<Span> arguments(std::size_t bracket) const;
  // The token at this offset, or else the next.
  [[nodiscard]] std::optional<std::size_t> at(std::size_t offset) const;

 private:
  struct Token {
    std::size_t begin, end, partner;
  };

  void match_brackets();

  std::string text_;
  std::vector<Token> tokens_;
};

// Lines and columns count from 1, and columns in bytes. Column 0 is the line's start.
std::size_t offset_of(std::string_view text, std::size_t line, std::size_t column);

}  // namespace warpsan::source
