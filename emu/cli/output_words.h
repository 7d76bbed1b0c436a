// A program's output as lines and words, which is how `explore` and `compare` look at it.
#pragma once

#include <string_view>
#include <vector>

namespace warpsan {

using Pieces = std::vector<std::string_view>;

// Empty past the end.
std::string_view piece(const Pieces& pieces, std::size_t i);

Pieces lines_of(std::string_view text);

// Punctuation, but for that in numbers, is a word by itself. Padding is not a word.
Pieces words_of(std::string_view line);

bool has_digit(std::string_view word);

// Whether word `i` is a number that its neighbours label as a time or a rate.
bool measures_time(const Pieces& words, std::size_t i);

}  // namespace warpsan
