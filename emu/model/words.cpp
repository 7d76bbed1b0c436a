#include "model/words.h"

#include <algorithm>
#include <cctype>
#include <utility>

namespace warpsan {
namespace {

bool is_plain(unsigned char c) {
  return c >= 0x80 || std::isalnum(c) != 0 ||
         std::string_view("_-+=.,:/@%").find(c) != std::string_view::npos;
}

std::string quote(const std::string& word) {
  if (!word.empty() && std::ranges::all_of(word, is_plain)) return word;
  std::string quoted = "'";
  for (const char c : word) quoted += c == '\'' ? "'\\''" : std::string(1, c);
  return quoted + "'";
}

}  // namespace

std::string join_words(const Words& words) {
  std::string text;
  for (const std::string& word : words) text += (text.empty() ? "" : " ") + quote(word);
  return text;
}

Words split_words(std::string_view text) {
  Words words;
  bool in_word = false;
  char open_quote = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (open_quote == 0 && std::isspace(static_cast<unsigned char>(c)) != 0) {
      in_word = false;
      continue;
    }
    if (!std::exchange(in_word, true)) words.emplace_back();
    const bool escapes =
        c == '\\' && i + 1 < text.size() &&
        (open_quote == 0 || (open_quote == '"' && (text[i + 1] == '"' || text[i + 1] == '\\')));
    if (escapes)
      words.back() += text[++i];
    else if (open_quote != 0 && c == open_quote)
      open_quote = 0;
    else if (open_quote == 0 && (c == '\'' || c == '"'))
      open_quote = c;
    else
      words.back() += c;
  }
  if (open_quote != 0) throw UsageError("a quote is not closed in: " + std::string(text));
  return words;
}

Words split_at(std::string_view text, char separator) {
  Words pieces;
  for (std::size_t begin = 0; begin < text.size();) {
    const std::size_t end = std::min(text.find(separator, begin), text.size());
    if (end > begin) pieces.emplace_back(text.substr(begin, end - begin));
    begin = end + 1;
  }
  return pieces;
}

}  // namespace warpsan
