// One bit for each byte of memory. It is set only where something has written, and at least wherever that may
// have been the poison value. Storing an undefined value clears it.
#pragma once

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "abi/poison.h"
#include "model/sanitizers.h"

namespace warpsan {

// Workers may set and test bits of one table at the same time.
inline void set_bits(std::uint8_t* bits, std::size_t first, std::size_t count) {
  for (const std::size_t end = first + count; first < end;) {
    const std::size_t here = std::min(8 - first % 8, end - first);
    const auto mask = static_cast<std::uint8_t>(((1U << here) - 1) << first % 8);
    const std::atomic_ref<std::uint8_t> byte(bits[first / 8]);
    if (here == 8)
      byte.store(mask, std::memory_order_release);
    else if ((byte.load(std::memory_order_relaxed) & mask) != mask)
      byte.fetch_or(mask);
    first += here;
  }
}

// These two take so many bits at a time, and may touch the seven bytes after the last that they need.
inline constexpr std::size_t bits_at_once = 56;

// Only for bytes of the table that no other worker sets bits in.
[[gnu::always_inline]] inline void set_unshared_bits(std::uint8_t* bits, std::size_t first,
                                                     std::size_t count) {
  if ((first | count) % 8 == 0) return void(std::memset(bits + first / 8, 0xff, count / 8));
  for (const std::size_t end = first + count; first < end; first += bits_at_once) {
    std::uint64_t word = 0;
    std::memcpy(&word, bits + first / 8, sizeof word);
    word |= ((std::uint64_t{1} << std::min(bits_at_once, end - first)) - 1) << first % 8;
    std::memcpy(bits + first / 8, &word, sizeof word);
  }
}

// How many bits in a row are set from `first` on, up to `most`. It may miss those that are being set.
[[gnu::always_inline]] inline std::size_t count_set_bits(const std::uint8_t* bits, std::size_t first,
                                                         std::size_t most) {
  const ProgramsOwnAccess unseen;
  for (std::size_t count = 0; count < most; count += bits_at_once) {
    std::uint64_t word = 0;
    std::memcpy(&word, bits + (first + count) / 8, sizeof word);
    if (const std::size_t ones = std::countr_one(word >> first % 8); ones < bits_at_once)
      return std::min(count + ones, most);
  }
  return most;
}

inline void clear_bit(std::uint8_t* bits, std::size_t index) {
  std::atomic_ref<std::uint8_t>(bits[index / 8]).fetch_and(static_cast<std::uint8_t>(~(1U << index % 8)));
}

// The first place from `first` on whose byte may be undefined, or else `end`. Unless `marks_decide`, that
// byte holds the poison value.
inline std::size_t next_suspect(const std::byte* data, const std::uint8_t* bits, std::size_t first,
                                std::size_t end, bool marks_decide) {
  first += count_set_bits(bits, first, end - first);
  if (marks_decide || first == end) return first;
  const ProgramsOwnAccess unseen;
  const void* poison = std::memchr(data + first, abi::poison, end - first);
  return poison != nullptr ? static_cast<const std::byte*>(poison) - data : end;
}

inline bool test_bit(std::uint8_t* bits, std::size_t index) {
  return (std::atomic_ref<std::uint8_t>(bits[index / 8]).load(std::memory_order_acquire) >> index % 8 & 1) !=
         0;
}

}  // namespace warpsan
