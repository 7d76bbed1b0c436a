#include "memory/undefined_bytes.h"

#include <algorithm>

namespace warpsan {

ByteShadow UndefinedBytes::at(std::size_t place, std::byte value) const {
  const auto found = lines_.find(place / line_size);
  if (found == lines_.end()) return {};
  const Line& line = found->second;
  const std::size_t byte = place % line_size;
  if (line.bits[byte] == 0 || line.values[byte] != value) return {};
  return {line.bits[byte], (line.results >> byte & 1) != 0, line.origins[byte / 4], line.stores[byte / 4]};
}

void UndefinedBytes::set(std::size_t place, ByteShadow shadow, std::byte value) {
  Line& line = lines_[place / line_size];
  const std::size_t byte = place % line_size;
  line.bits[byte] = shadow.bits;
  line.values[byte] = value;
  line.origins[byte / 4] = shadow.origin;
  line.stores[byte / 4] = shadow.stored_at;
  line.results = (line.results & ~(std::uint64_t{1} << byte)) | std::uint64_t{shadow.is_result} << byte;
}

void UndefinedBytes::clear(std::size_t first, std::size_t count) {
  for (const std::size_t end = first + count; first < end && !empty();
       first = (first | (line_size - 1)) + 1) {
    const auto found = lines_.find(first / line_size);
    if (found == lines_.end()) continue;
    auto& bits = found->second.bits;
    std::fill_n(bits.begin() + first % line_size, std::min(end - first, line_size - first % line_size), 0);
    if (bits == decltype(Line::bits){}) lines_.erase(found);
  }
}

}  // namespace warpsan
