// One bit for each byte of memory, set where a write may have stored the poison value.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>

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

inline bool test_bit(std::uint8_t* bits, std::size_t index) {
  return (std::atomic_ref<std::uint8_t>(bits[index / 8]).load(std::memory_order_acquire) >> index % 8 & 1) !=
         0;
}

}  // namespace warpsan
