#include "compiler/frontend/plugin/spellings.h"

#include <clang/Basic/CharInfo.h>
#include <clang/Lex/Lexer.h>

#include <algorithm>
#include <initializer_list>
#include <map>
#include <vector>

namespace warpsan::dialect {
namespace {

struct Token {
  std::string_view text;
  bool starts_line = false;

  bool operator==(std::string_view other) const { return text == other; }
  [[nodiscard]] bool is_any(std::initializer_list<std::string_view> texts) const {
    return std::ranges::count(texts, text) > 0;
  }
  [[nodiscard]] bool is_string() const { return text.ends_with('"'); }
  [[nodiscard]] bool is_only(char c) const {
    return !text.empty() && text.find_first_not_of(c) == std::string_view::npos;
  }
};

class Respeller {
 public:
  Respeller(std::string_view source, const clang::LangOptions& language) : source_(source) {
    clang::Lexer lexer({}, language, source.data(), source.data(), source.data() + source.size());
    for (clang::Token token; lexer.LexFromRawLexer(token), token.isNot(clang::tok::eof);)
      tokens_.push_back(
          {{lexer.getBufferLocation() - token.getLength(), token.getLength()}, token.isAtStartOfLine()});
  }

  std::optional<std::string> run() {
    for (std::size_t i = 0; i < tokens_.size(); ++i) {
      const Token& token = tokens_[i];
      if (token.is_only('<') && !at(i - 1).is_only('<') && at(i - 1) != "operator") launch(i);
      if (token == "asm" || token == "__asm__" || token == "__asm") assembly(i + 1);
      if (token == "#" && at(i + 1) == "pragma" && at(i + 2) == "unroll") unroll_pragma(i);
      if (token == "operator" && at(i - 1).is_any({".", "->"})) member_operator(i);
      if (token == "static_assert" || (token == "constexpr" && at(i - 1) == "if")) constant_condition(i + 1);
    }
    return edits_.empty() ? std::nullopt : std::optional(edited());
  }

 private:
  struct Edit {
    std::size_t length;
    std::string text;
  };

  // Outside the file, an empty token.
  [[nodiscard]] Token at(std::size_t i) const { return i < tokens_.size() ? tokens_[i] : Token{{}, true}; }

  // The token after the bracket that closes the one at `open`.
  [[nodiscard]] std::size_t after_brackets(std::size_t open) const {
    int depth = 0;
    do {
      depth += static_cast<int>(at(open).is_any({"(", "[", "{"})) -
               static_cast<int>(at(open).is_any({")", "]", "}"}));
    } while (++open < tokens_.size() && depth > 0);
    return open;
  }

  void replace(std::string_view old, std::string text) {
    edits_[old.data() - source_.data()] = {old.size(), std::move(text)};
  }

  // If the tokens from `first` on begin with exactly three of `c`, the token after those.
  [[nodiscard]] std::optional<std::size_t> after_three(std::size_t first, char c) const {
    std::size_t count = 0;
    while (count < 3 && at(first).is_only(c)) count += at(first++).text.size();
    return count == 3 ? std::optional(first) : std::nullopt;
  }

  void join(std::size_t first, std::size_t end, const char* text) {
    if (end - first == 1) return;
    for (std::size_t i = first; i < end; ++i) replace(at(i).text, i == first ? text : "");
  }

  // `kernel << < grid, block >> > (arguments)`, as editors' formatters leave it.
  void launch(std::size_t open) {
    const std::optional<std::size_t> inside = after_three(open, '<');
    if (!inside) return;
    for (std::size_t i = *inside; i < tokens_.size() && at(i) != ";"; i = after_brackets(i)) {
      const std::optional<std::size_t> end = after_three(i, '>');
      if (!end || at(*end).is_only('>')) continue;
      join(open, *inside, "<<<");
      join(i, *end, ">>>");
      return;
    }
  }

  // A single % before a register's name, and operands with no comma between them.
  void assembly(std::size_t open) {
    while (at(open).is_any({"volatile", "__volatile__", "__volatile", "inline"})) ++open;
    if (at(open) != "(") return;
    const std::size_t end = after_brackets(open);
    std::size_t colon = open + 1;
    while (colon < end && !at(colon).is_any({":", "::"})) colon = after_brackets(colon);
    if (colon >= end) return;  // Without operands, clang leaves the text alone.

    for (std::size_t i = open; i < colon; ++i)
      if (at(i).is_string()) escape_registers(at(i).text);
    for (std::size_t i = colon; i < end; i = after_brackets(i))
      if (const std::size_t next = after_brackets(i);
          at(i) == "(" && at(next).is_string() && at(next + 1) == "(")
        replace(at(next - 1).text, "),");
  }

  void escape_registers(std::string_view text) {
    for (std::size_t i = 1; i + 2 < text.size(); ++i) {
      if (text[i] != '%') continue;
      const bool is_modified_operand = clang::isDigit(text[i + 2]) || text[i + 2] == '[';  // %n0, %c[name]
      if (text[i + 1] == '%')
        ++i;
      else if (clang::isAsciiIdentifierStart(text[i + 1]) && !is_modified_operand)
        replace(text.substr(0, i).ends_with(", ") ? text.substr(i - 1, 2) : text.substr(i, 1), "%%");
    }
  }

  // nvcc ignores the pragma where no loop follows. Before a macro that is a loop, only the hint is lost.
  void unroll_pragma(std::size_t hash) {
    std::size_t next = hash + 1;
    while (!at(next).starts_line) ++next;
    const bool is_repeated = at(next) == "#" && at(next + 2) == "unroll";
    if (at(next).is_any({"for", "while", "do", "#"}) && !is_repeated) return;
    for (std::size_t i = hash; i < next; ++i) replace(at(i).text, "");
  }

  // `object.operator()<T>(...)` without the word `template`, which is never wrong there.
  void member_operator(std::size_t word) {
    if (at(word + 1).is_any({"(", "["}) && at(word + 2).is_any({")", "]"}) && at(word + 3) == "<")
      replace(at(word).text, "template operator");
  }

  // `if constexpr (this->static_member)`. Before C++23, clang takes `this` for no constant even where it is
  // not read.
  void constant_condition(std::size_t open) {
    if (at(open) != "(") return;
    const std::size_t end = after_brackets(open);
    for (std::size_t i = open; i < end; ++i) {
      if (at(i).is_any({"decltype", "sizeof", "noexcept", "requires"}) || at(i + 1) == "{") {
        i = after_brackets(i + 1) - 1;
      } else if (at(i) == "this" && at(i + 1) == "->") {
        replace(at(i).text, "__warpsan_pointee<decltype(this)>");
        replace(at(i + 1).text, "::");
      }
    }
  }

  [[nodiscard]] std::string edited() const {
    std::string text;
    std::size_t copied = 0;
    for (const auto& [offset, edit] : edits_) {
      text += source_.substr(copied, offset - copied);
      text += edit.text;
      text.append(edit.length - std::min(edit.length, edit.text.size()), ' ');
      copied = offset + edit.length;
      while (copied < offset + edit.text.size() && source_.substr(copied).starts_with(' ')) ++copied;
    }
    return text.append(source_.substr(copied));
  }

  std::string_view source_;
  std::vector<Token> tokens_;
  std::map<std::size_t, Edit> edits_;  // By offset. They do not overlap.
};

}  // namespace

std::optional<std::string> respell(std::string_view source, const clang::LangOptions& language) {
  return Respeller(source, language).run();
}

}  // namespace warpsan::dialect
