#include "report/html/listing.h"

#include <algorithm>
#include <cctype>

namespace warpsan::page {
namespace {

constexpr std::size_t longest_line = 400;
constexpr std::uint32_t longest_filled_gap = 4;

constexpr std::string_view keywords =
    " alignas asm auto bool break case char class const constexpr continue decltype default delete do double "
    "else enum extern false float for goto if inline int long namespace new nullptr operator "
    "reinterpret_cast return short signed sizeof static static_cast struct switch template this true typedef "
    "typename union unsigned using void volatile while ";
constexpr std::string_view builtins = " threadIdx blockIdx blockDim gridDim warpSize ";

// `style` is a class of the style sheet, or empty.
struct Token {
  std::size_t length;
  std::string_view style;
};

bool in_word(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_' || (c & 0x80) != 0;
}

std::string_view style_of_word(std::string_view word) {
  if (std::isdigit(static_cast<unsigned char>(word.front())) != 0) return "number";
  const std::string padded = fmt::format(" {} ", word);
  if (word.front() == '#' || keywords.find(padded) != std::string_view::npos) return "keyword";
  const bool is_cuda = word.starts_with("__") || word.starts_with("atomic") || word.starts_with("cuda") ||
                       builtins.find(padded) != std::string_view::npos;
  return is_cuda ? "cuda" : "";
}

// `rest` is not empty.
Token next_token(std::string_view rest, bool& in_comment) {
  if (in_comment || rest.starts_with("/*")) {
    const std::size_t end = rest.find("*/", in_comment ? 0 : 2);
    in_comment = end == std::string_view::npos;
    return {in_comment ? rest.size() : end + 2, "comment"};
  }
  if (rest.starts_with("//")) return {rest.size(), "comment"};
  std::size_t end = 1;
  if (rest.front() == '"' || rest.front() == '\'') {
    while (end < rest.size() && rest[end] != rest.front()) end += rest[end] == '\\' ? 2 : 1;
    return {std::min(end + 1, rest.size()), "string"};
  }
  if (!in_word(rest.front()) && rest.front() != '#')
    return {std::clamp<std::size_t>(rest.find_first_not_of("<>=+-&|^"), 1, rest.size()), ""};
  const bool is_number = std::isdigit(static_cast<unsigned char>(rest.front())) != 0;
  while (end < rest.size() && (in_word(rest[end]) || (is_number && (rest[end] == '.' || rest[end] == '\''))))
    ++end;
  return {end, style_of_word(rest.substr(0, end))};
}

}  // namespace

std::set<std::uint32_t> Listings::around(const std::string& file, const std::set<std::uint32_t>& wanted,
                                         std::uint32_t context) {
  const std::size_t count = files.lines_of(file).size();
  std::set<std::uint32_t> shown;
  for (const std::uint32_t centre : wanted) {
    if (centre == 0 || centre > count) continue;
    std::uint32_t first = centre - std::min(context, centre - 1);
    if (!shown.empty() && first <= *shown.rbegin() + 1 + longest_filled_gap) first = *shown.rbegin();
    for (std::uint32_t line = first; line <= std::min<std::size_t>(centre + context, count); ++line)
      shown.insert(line);
  }
  return shown;
}

Html Listings::line(const CodeLine& at, const std::set<std::uint32_t>& columns) {
  const std::vector<std::string>& lines = files.lines_of(at.file);
  if (at.line == 0 || at.line > lines.size()) return {};
  std::vector<bool>& starts_in_comment = starts_in_comment_.try_emplace(at.file, 1, false).first->second;
  while (starts_in_comment.size() < at.line) {
    bool in_comment = starts_in_comment.back();
    for (std::string_view rest = lines[starts_in_comment.size() - 1]; !rest.empty();)
      rest.remove_prefix(next_token(rest, in_comment).length);
    starts_in_comment.push_back(in_comment);
  }

  const std::string text = shortened(lines[at.line - 1], longest_line);
  bool in_comment = starts_in_comment[at.line - 1];
  Html code;
  for (std::size_t begin = text.starts_with(utf8_mark) ? utf8_mark.size() : 0; begin < text.size();) {
    const auto [length, style] = next_token(std::string_view(text).substr(begin), in_comment);
    const std::string_view token = std::string_view(text).substr(begin, length);
    const auto column = columns.upper_bound(begin);  // Columns count from 1.
    if (column != columns.end() && *column <= begin + length)
      code += html("<mark>{}</mark>", token);
    else
      code += style.empty() ? Html{escaped(token)} : html(R"(<i class="{}">{}</i>)", style, token);
    begin += length;
  }
  return code;
}

}  // namespace warpsan::page
