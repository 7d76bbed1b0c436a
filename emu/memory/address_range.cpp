#include "memory/address_range.h"

#include <sys/mman.h>

#include <array>
#include <cstdint>

#include "model/sanitizers.h"

namespace warpsan {
namespace {

struct Place {
  unsigned address_shift;
  unsigned size_shift;
};

// For address spaces of 47 bits or more, of 42, and of 39. They are the same in every run, so that programs
// which print or hash their pointers repeat.
constexpr std::array<Place, 3> places{{{45, 40}, {40, 37}, {37, 35}}};
constexpr std::size_t size_if_reserved = std::size_t{1} << 34;

// The data and each table, in eighths of the arena's size: where it starts, and how long it is.
struct Part {
  std::size_t start;
  std::size_t length;
};
constexpr std::array<Part, 5> parts{{{0, 8}, {8, 16}, {24, 16}, {40, 1}, {41, 1}}};
constexpr std::size_t parts_with_huge_pages = 2;
static_assert(parts.back().start + parts.back().length == 8 + side_table_bytes(8));

}  // namespace

AddressRange::AddressRange() {
  for (const auto [address_shift, size_shift] : places) {
    if (WARPSAN_THREAD_SANITIZER) break;
    size_ = std::size_t{1} << size_shift;
    begin_ = reinterpret_cast<std::byte*>(std::uintptr_t{1} << address_shift);
    const std::uintptr_t end = (std::uintptr_t{1} << address_shift) + size_ + side_table_bytes(size_);
    claim_ = Pages(1, end);
    if (reinterpret_cast<std::uintptr_t>(claim_.data()) != end) continue;
    is_mapped_.resize(size_ >> zone_shift);
    return;
  }
  size_ = size_if_reserved;
  claim_ = Pages(size_ + side_table_bytes(size_) + zone_size);
  begin_ = claim_.data() + (-reinterpret_cast<std::uintptr_t>(claim_.data()) & (zone_size - 1));
}

AddressRange::~AddressRange() { unmap(begin_, size_); }

bool AddressRange::map(const std::byte* first, std::size_t bytes) {
  const std::size_t offset = first - begin_;
  for (std::size_t zone = offset >> zone_shift; !is_mapped_.empty() && zone << zone_shift < offset + bytes;
       ++zone)
    if (!is_mapped_[zone] && !map_zone(zone)) return false;
  return true;
}

void AddressRange::unmap(const std::byte* first, std::size_t bytes) {
  const std::size_t offset = first - begin_;
  for (std::size_t zone = offset >> zone_shift; !is_mapped_.empty() && zone << zone_shift < offset + bytes;
       ++zone)
    if (is_mapped_[zone]) unmap_zone(zone, parts.size());
}

bool AddressRange::map_zone(std::size_t zone) {
  for (std::size_t n = 0; n < parts.size(); ++n) {
    const std::size_t length = zone_size / 8 * parts[n].length;
    std::byte* wanted = begin_ + size_ / 8 * parts[n].start + zone * length;
    void* mapped =
        mmap(wanted, length, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (mapped != wanted) {
      if (mapped != MAP_FAILED) munmap(mapped, length);
      unmap_zone(zone, n);
      return false;
    }
    madvise(mapped, length, MADV_DONTDUMP);
    // The upper half is for large allocations.
    if (n < parts_with_huge_pages && zone >= is_mapped_.size() / 2) madvise(mapped, length, MADV_HUGEPAGE);
  }
  return is_mapped_[zone] = true;
}

void AddressRange::unmap_zone(std::size_t zone, std::size_t count) {
  for (std::size_t n = 0; n < count; ++n) {
    const std::size_t length = zone_size / 8 * parts[n].length;
    munmap(begin_ + size_ / 8 * parts[n].start + zone * length, length);
  }
  is_mapped_[zone] = false;
}

}  // namespace warpsan
