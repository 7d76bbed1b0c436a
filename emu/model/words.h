// Command lines as text, in the POSIX shell's quoting.
//
// Invariant: split_words(join_words(words)) == words, for any bytes.
#pragma once

#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace warpsan {

using Words = std::vector<std::string>;

// A call that cannot be carried out. Its message names the cause, and the process exits with `status`.
struct UsageError : std::runtime_error {
  static constexpr int status = 2;
  using std::runtime_error::runtime_error;
};

std::string join_words(const Words& words);

// Knows quotes and backslashes, and expands nothing. Throws UsageError if a quote is left open.
Words split_words(std::string_view text);

// The nonempty pieces of `text` between separators.
Words split_at(std::string_view text, char separator);

inline void append(Words& words, const Words& more) { words.insert(words.end(), more.begin(), more.end()); }

}  // namespace warpsan
