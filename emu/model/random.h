// The generator behind every seeded choice. It is our own, so that a seed means the same everywhere.
#pragma once

#include <cstdint>
#include <span>
#include <utility>

namespace warpsan {

// SplitMix64's finaliser.
constexpr std::uint64_t mix(std::uint64_t x) {
  x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
  x = (x ^ x >> 27) * 0x94d049bb133111eb;
  return x ^ x >> 31;
}

class Random {
 public:
  // Streams of one seed are independent of each other.
  explicit constexpr Random(std::uint64_t seed, std::uint64_t stream = 0) : state_(mix(mix(seed) + stream)) {}

  constexpr std::uint64_t next() { return mix(state_ += 0x9e3779b97f4a7c15); }

  // A number in [0, limit).
  constexpr std::uint64_t below(std::uint64_t limit) {
    return static_cast<std::uint64_t>(static_cast<__uint128_t>(next()) * limit >> 64);
  }

  template <class T>
  constexpr void shuffle(std::span<T> items) {
    for (std::size_t n = items.size(); n > 1; --n) std::swap(items[n - 1], items[below(n)]);
  }

 private:
  std::uint64_t state_;
};

}  // namespace warpsan
