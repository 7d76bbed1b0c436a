// Zeroed address space that costs memory only where it is touched.
#pragma once

#include <cstddef>
#include <cstdint>

namespace warpsan {

class Pages {
 public:
  Pages() = default;
  // Lies at `preferred_address` if that is free. Throws std::system_error if the system refuses.
  explicit Pages(std::size_t size, std::uintptr_t preferred_address = 0);
  Pages(Pages&& other) noexcept;
  Pages& operator=(Pages&& other) noexcept;
  ~Pages();

  [[nodiscard]] std::byte* data() const { return data_; }
  [[nodiscard]] std::size_t size() const { return size_; }

 private:
  std::byte* data_ = nullptr;
  std::size_t size_ = 0;
};

// Zeroes part of some Pages, and gives whole pages back to the system.
void discard(void* first, std::size_t size);

constexpr std::size_t round_up(std::size_t size, std::size_t unit) { return (size + unit - 1) / unit * unit; }

}  // namespace warpsan
