#include "report/source/tokens.h"

#include <algorithm>
#include <cctype>

namespace warpsan::source {
namespace {

bool is_in_word(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }

std::size_t past(std::string_view text, std::string_view mark, std::size_t from) {
  const std::size_t found = text.find(mark, from);
  return found == text.npos ? text.size() : found + mark.size();
}

std::size_t end_of_line(std::string_view text, std::size_t at) {
  do at = past(text, "\n", at);
  while (at < text.size() &&
         (text.substr(0, at).ends_with("\\\n") || text.substr(0, at).ends_with("\\\r\n")));
  return at;
}

std::size_t end_of_token(std::string_view text, std::size_t first) {
  std::size_t at = first;
  if (text[at] == '"' || text[at] == '\'') {
    for (++at; at < text.size() && text[at] != text[first] && text[at] != '\n'; ++at)
      at += text[at] == '\\' ? 1 : 0;
    return std::min(at + 1, text.size());
  }
  const bool is_number = std::isdigit(static_cast<unsigned char>(text[first])) != 0;
  while (at < text.size() && (is_in_word(text[at]) || (is_number && (text[at] == '\'' || text[at] == '.'))))
    ++at;
  if (at > first && text.substr(at - 1).starts_with("R\"")) {
    const std::size_t open = past(text, "(", at);
    return past(text, ")" + std::string(text.substr(at + 1, open - at - 2)) + '"', open);
  }
  if (at > first) return at;
  for (const std::string_view sign : {"<<<", "<<=", ">>=", "::", "->", "++", "--",
                                      "==", "!=", "<=", ">=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^="})
    if (text.substr(at).starts_with(sign)) return at + sign.size();
  return at + 1;
}

}  // namespace

Tokens::Tokens(std::string text) : text_(std::move(text)) {
  const std::string_view all = text_;
  for (std::size_t at = all.starts_with("\xEF\xBB\xBF") ? 3 : 0; at < all.size();) {
    const std::string_view rest = all.substr(at);
    if (std::isspace(static_cast<unsigned char>(rest[0])) != 0) {
      ++at;
    } else if (rest.starts_with("//") || rest.starts_with('#')) {
      at = end_of_line(all, at);
    } else if (rest.starts_with("/*")) {
      at = past(all, "*/", at + 2);
    } else {
      const bool ends_launch =
          rest.starts_with(">>>") &&
          all.substr(std::min(all.size(), all.find_first_not_of(" \t\r\n", at + 3))).starts_with('(');
      tokens_.push_back({at, ends_launch ? at + 3 : end_of_token(all, at), tokens_.size()});
      at = tokens_.back().end;
    }
  }
  match_brackets();
}

void Tokens::match_brackets() {
  std::vector<std::size_t> open;
  for (std::size_t token = 0; token < size(); ++token) {
    if (is(token, {"(", "[", "{", "<<<"})) open.push_back(token);
    for (const auto& [left, right] : {std::pair("(", ")"), {"[", "]"}, {"{", "}"}, {"<<<", ">>>"}}) {
      if (open.empty() || (*this)[open.back()] != left || (*this)[token] != right) continue;
      std::swap(tokens_[open.back()].partner, tokens_[token].partner);
      open.pop_back();
      break;
    }
  }
}

std::string_view Tokens::operator[](std::size_t token) const {
  return token < size() ? std::string_view(text_).substr(begin(token), end(token) - begin(token))
                        : std::string_view();
}

bool Tokens::is(std::size_t token, std::initializer_list<std::string_view> any_of) const {
  return std::ranges::count(any_of, (*this)[token]) > 0;
}

bool Tokens::is_name(std::size_t token) const {
  const std::string_view word = (*this)[token];
  return !word.empty() && is_in_word(word[0]) && std::isdigit(static_cast<unsigned char>(word[0])) == 0;
}

bool Tokens::is_assignment(std::size_t token) const {
  return (*this)[token].ends_with('=') && !is(token, {"==", "!=", "<=", ">="});
}

std::string Tokens::spelling(Span span) const {
  return span.first > span.last || span.last >= size()
             ? ""
             : text_.substr(begin(span.first), end(span.last) - begin(span.first));
}

std::vector<Span> Tokens::arguments(std::size_t bracket) const {
  std::vector<Span> spans;
  for (std::size_t first = bracket + 1, token = first; first < partner(bracket); token = after(token)) {
    if (token < partner(bracket) && (*this)[token] != ",") continue;
    spans.push_back({first, token - 1});
    first = token + 1;
  }
  return spans;
}

std::optional<std::size_t> Tokens::at(std::size_t offset) const {
  const auto found = std::ranges::upper_bound(tokens_, offset, {}, &Token::end);
  return found == tokens_.end() ? std::nullopt : std::optional<std::size_t>(found - tokens_.begin());
}

std::size_t offset_of(std::string_view text, std::size_t line, std::size_t column) {
  std::size_t offset = 0;
  for (; line > 1; --line) offset = past(text, "\n", offset);
  return std::min(text.size(), offset + std::max<std::size_t>(column, 1) - 1);
}

}  // namespace warpsan::source
