#include "cli/output_words.h"

#include <algorithm>
#include <cctype>
#include <set>
#include <string>

namespace warpsan {
namespace {

constexpr std::size_t words_in_a_label = 4;
constexpr std::string_view padding = " \t";

bool is_padding(char c) { return padding.find(c) != std::string_view::npos; }
bool is_digit(unsigned char c) { return std::isdigit(c) != 0; }
bool stands_alone(unsigned char c) { return std::ispunct(c) != 0 && c != '.' && c != '-' && c != '+'; }

// The letters that end a word, in lower case: "ms" for "1.5ms", "time" for "kernelTime".
std::string last_letters(std::string_view word) {
  std::string letters;
  for (const unsigned char c : word) {
    const bool starts_hump = std::isupper(c) != 0 && letters.size() > 2 && std::islower(word[1]) != 0;
    if (is_digit(c) || starts_hump) letters.clear();
    if (std::isalpha(c) != 0) letters += static_cast<char>(std::tolower(c));
  }
  return letters;
}

}  // namespace

std::string_view piece(const Pieces& pieces, std::size_t i) {
  return i < pieces.size() ? pieces[i] : std::string_view();
}

Pieces lines_of(std::string_view text) {
  Pieces lines;
  while (!text.empty()) {
    lines.push_back(text.substr(0, text.find('\n')));
    text.remove_prefix(std::min(text.size(), lines.back().size() + 1));
  }
  return lines;
}

Pieces words_of(std::string_view line) {
  Pieces words;
  for (std::size_t begin = 0, end = 0;
       (begin = line.find_first_not_of(padding, end)) != std::string_view::npos;) {
    end = begin + 1;
    while (!stands_alone(line[begin]) && end < line.size() && !is_padding(line[end]) &&
           !stands_alone(line[end]))
      ++end;
    words.push_back(line.substr(begin, end - begin));
  }
  return words;
}

bool has_digit(std::string_view word) { return std::ranges::any_of(word, is_digit); }

bool measures_time(const Pieces& words, std::size_t i) {
  static const std::set<std::string> units{
      "ns",    "us",     "ms",           "sec",          "secs",        "seconds", "usec",   "usecs",
      "msec",  "msecs",  "milliseconds", "microseconds", "nanoseconds", "cycles",  "clocks", "ticks",
      "flops", "mflops", "gflops",       "tflops",       "gflop",       "fps"};
  static const std::set<std::string> labels{"time",    "elapsed",   "took",       "runtime", "duration",
                                            "latency", "bandwidth", "throughput", "speedup"};
  if (!has_digit(words[i])) return false;
  const std::size_t next = piece(words, i + 1) == "(" || piece(words, i + 1) == "[" ? i + 2 : i + 1;
  const bool is_rate = piece(words, next + 1) == "/" && last_letters(piece(words, next + 2)).starts_with('s');
  for (const std::string& unit : {last_letters(words[i]), last_letters(piece(words, next))})
    if (is_rate || ((unit == "s" || units.contains(unit)) && piece(words, next + 1) != "=")) return true;
  for (std::size_t back = 1; back <= std::min(i, words_in_a_label) && !has_digit(words[i - back]); ++back)
    if (const std::string label = last_letters(words[i - back]);
        labels.contains(label) || units.contains(label))
      return true;
  return false;
}

}  // namespace warpsan
