// The addresses of the arena and of its side tables. Only the parts that are in use are mapped.
//
// The range lies far from all that the kernel hands out by itself, so nothing else takes the rest of it.
// Where no such place is free, as under ThreadSanitizer, a smaller range is reserved whole.
//
// No locks.
#pragma once

#include <cstddef>
#include <vector>

#include "memory/pages.h"

namespace warpsan {

// The unit in which it is mapped.
inline constexpr unsigned zone_shift = 24;
inline constexpr std::size_t zone_size = std::size_t{1} << zone_shift;

// The cells, second cells, lines and marks of `size` bytes, one table after another.
constexpr std::size_t side_table_bytes(std::size_t size) { return 4 * size + size / 4; }

class AddressRange {
 public:
  // Throws std::system_error if the system refuses.
  AddressRange();
  AddressRange(const AddressRange&) = delete;
  ~AddressRange();

  // The side tables follow the arena's own `size()` bytes.
  [[nodiscard]] std::byte* begin() const { return begin_; }
  [[nodiscard]] std::size_t size() const { return size_; }

  // Each is for the zones that hold these bytes of the arena, with their side tables. What is mapped anew is
  // zero. False if the system refuses.
  [[nodiscard]] bool map(const std::byte* first, std::size_t bytes);
  void unmap(const std::byte* first, std::size_t bytes);

 private:
  bool map_zone(std::size_t zone);
  void unmap_zone(std::size_t zone, std::size_t count);  // The first so many of its parts.

  std::byte* begin_ = nullptr;
  std::size_t size_ = 0;
  Pages claim_;  // One page behind the range, which keeps another arena away; or else the whole range.
  std::vector<bool> is_mapped_;  // By zone. Empty if it is reserved whole.
};

}  // namespace warpsan
