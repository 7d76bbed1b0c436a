// The value of memory that nothing has written.
#pragma once

#include <cstdint>

namespace warpsan::abi {

// As a float this is -2.2e24, as a pointer it is invalid, and as an index it is out of any bounds.
inline constexpr std::uint8_t poison = 0xe7;
inline constexpr std::uint64_t poison_word = poison * 0x0101010101010101U;

// Whether any byte of `bits` is poison.
template <class Word>
constexpr bool has_poison(Word bits) {
  constexpr Word ones = static_cast<Word>(0x0101010101010101);
  const Word zero_where_poison = bits ^ static_cast<Word>(poison_word);
  return ((zero_where_poison - ones) & ~zero_where_poison & ones << 7) != 0;
}

}  // namespace warpsan::abi
