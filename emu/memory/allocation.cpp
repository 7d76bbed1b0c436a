#include "memory/allocation.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <mutex>
#include <utility>
#include <vector>

#include "abi/poison.h"
#include "memory/pages.h"
#include "memory/written_bits.h"

namespace warpsan {
namespace {

// The poison of memory that the host writes. Each word holds the poison byte, so that loads notice it.
constexpr std::array<std::uint32_t, 2> host_poison{0xe7b5f1e7, 0xe7a1c3e7};

std::mutex filling;

bool holds_host_poison(const std::byte* data, std::ptrdiff_t word) {
  return __atomic_load_n(reinterpret_cast<const std::uint32_t*>(data) + word, __ATOMIC_ACQUIRE) ==
         host_poison[word & 1];
}

const char* name_of(MemoryKind kind) {
  constexpr std::array names{"device", "managed", "pinned", "registered", "constant", "device heap"};
  return names[static_cast<std::size_t>(kind)];
}

}  // namespace

void Allocation::prepare_to_read() {
  if (has_contents.load(std::memory_order_acquire)) return;
  const std::scoped_lock lock(filling);
  if (has_contents) return;
  if (host_visible()) {
    // One word on either side, so that every word has neighbours to confirm it.
    auto* words = reinterpret_cast<std::uint32_t*>(data);
    for (std::ptrdiff_t word = -1; word <= static_cast<std::ptrdiff_t>(round_up(size, 4) / 4); ++word)
      words[word] = host_poison[word & 1];
  } else {
    std::memset(data, abi::poison, size);
  }
  has_contents = true;
}

void Allocation::prepare_to_write(std::size_t offset, std::size_t bytes) {
  if (wholly_written) return;
  if (bytes == size) {
    has_contents = true;
    wholly_written = true;
    return;
  }
  prepare_to_read();
  mark_written(offset, bytes);
}

void Allocation::mark_written(std::size_t offset, std::size_t bytes) const {
  set_bits(written_bits, offset, bytes);
}

bool Allocation::is_initialized(std::size_t offset) const {
  if (wholly_written) return true;
  if (!has_contents) return false;
  // The value is read before the mark, because another worker marks before it writes.
  const auto word = static_cast<std::ptrdiff_t>(offset / 4);
  const bool poisoned = host_visible()
                            ? holds_host_poison(data, word) &&
                                  (holds_host_poison(data, word - 1) || holds_host_poison(data, word + 1))
                            : __atomic_load_n(reinterpret_cast<const std::uint8_t*>(data) + offset,
                                              __ATOMIC_ACQUIRE) == abi::poison;
  return !poisoned || test_bit(written_bits, offset);
}

std::size_t Allocation::find_initialized_start() {
  constexpr std::size_t stretch = 4096;
  std::size_t& known = initialized_start;
  while (!wholly_written && known < size) {
    known += count_set_bits(written_bits, known, size - known);
    const std::size_t bytes = std::min(stretch, size - known);
    const void* poison = std::memchr(data + known, abi::poison, bytes);
    known = poison != nullptr ? static_cast<const std::byte*>(poison) - data : known + bytes;
    if (poison == nullptr) continue;
    if (!is_initialized(known)) return known;
    ++known;
  }
  wholly_written = true;
  return size;
}

void Allocation::copy_from(std::size_t offset, Allocation& source, std::size_t source_offset,
                           std::size_t bytes) {
  if (!has_contents && !source.has_contents) return;
  source.prepare_to_read();
  // Runs of uninitialised bytes, as offsets into the copy. The host's memory cannot record them.
  std::vector<std::pair<std::size_t, std::size_t>> holes;
  if (!source.wholly_written && !source.host_visible() && !host_visible()) {
    const std::byte* from = source.data + source_offset;
    for (std::size_t at = 0; at < bytes; ++at) {
      const void* next = std::memchr(from + at, abi::poison, bytes - at);
      if (next == nullptr) break;
      const std::size_t first = at = static_cast<const std::byte*>(next) - from;
      while (at < bytes && !source.is_initialized(source_offset + at)) ++at;
      if (at > first) holes.emplace_back(first, at);
    }
  }

  prepare_to_write(offset, bytes);
  std::memmove(data + offset, source.data + source_offset, bytes);
  if (!holes.empty()) initialized_start = 0;
  if (!holes.empty() && wholly_written.exchange(false)) mark_written(0, size);
  for (const auto& [first, end] : holes)
    for (std::size_t at = offset + first; at < offset + end; ++at) written_bits[at / 8] &= ~(1U << at % 8);
}

std::string Allocation::describe() const {
  if (variable != nullptr) return fmt::format("`{}`", variable->name);
  std::string text = mapping == Mapped::no ? fmt::format("the {}-byte {} allocation", size, name_of(kind))
                     : mapping == Mapped::reserved ? "the reserved range"
                                                   : fmt::format("the {} mapped bytes", size);
  if (allocated_at != nullptr && allocated_at->file != nullptr)
    text += fmt::format(" from {}:{}", allocated_at->file, allocated_at->line);
  if (mapping == Mapped::reserved) text += ", which has no memory that is mapped and has access";
  return text;
}

}  // namespace warpsan
