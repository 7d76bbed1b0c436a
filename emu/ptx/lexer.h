// Splits PTX into tokens, dropping white space and comments.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace warpsan::ptx {

struct Token {
  enum class Kind : std::uint8_t { name, modifier, number, string, punctuation, end };

  Kind kind;
  std::string_view text;  // Points into the source. A modifier or directive includes its dot.
};

// The last token, and no other, is `end`. Throws Malformed.
std::vector<Token> tokenize(std::string_view source);

}  // namespace warpsan::ptx
