// The shadows of bytes to which an undefined value has been stored. See abi/values.h.
//
// No locks.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <unordered_map>

#include "model/events.h"

namespace warpsan {

enum class OriginId : std::uint32_t {};

struct ByteShadow {
  std::uint8_t bits = 0;   // The undefined ones.
  bool is_result = false;  // It is no padding or the like, so it must not reach the host.
  OriginId origin{};
  SiteId stored_at{};

  // Of a byte that nothing has written.
  static constexpr ByteShadow fresh() { return {.bits = 0xff}; }
  [[nodiscard]] bool is_fresh() const { return bits != 0 && origin == OriginId{}; }
};

class UndefinedBytes {
 public:
  // A byte that no longer holds the `value` that it was set with has been overwritten unseen.
  [[nodiscard]] ByteShadow at(std::size_t place, std::byte value = {}) const;
  void set(std::size_t place, ByteShadow shadow, std::byte value = {});
  void clear(std::size_t first, std::size_t count);
  void clear() {
    if (!empty()) lines_.clear();
  }
  [[nodiscard]] bool empty() const { return lines_.empty(); }

 private:
  static constexpr std::size_t line_size = 64;

  // Four bytes share an origin.
  struct Line {
    std::array<std::uint8_t, line_size> bits;
    std::array<std::byte, line_size> values;
    std::array<OriginId, line_size / 4> origins;
    std::array<SiteId, line_size / 4> stores;
    std::uint64_t results;
  };

  std::unordered_map<std::size_t, Line> lines_;
};

}  // namespace warpsan
