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
std::mutex looking_up;  // For Allocation::undefined: the host may read managed memory while a kernel runs.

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
    return forget_undefined();
  }
  prepare_to_read();
  mark_written(offset, bytes);
}

void Allocation::mark_written(std::size_t offset, std::size_t bytes) const {
  set_bits(written_bits, offset, bytes);
}

ByteShadow Allocation::shadow_at(std::size_t offset) const {
  if (wholly_written) return {};
  if (!has_contents) return ByteShadow::fresh();
  // The value is read before the mark, because another worker marks before it writes.
  const std::uint8_t value =
      __atomic_load_n(reinterpret_cast<const std::uint8_t*>(data) + offset, __ATOMIC_ACQUIRE);
  const auto word = static_cast<std::ptrdiff_t>(offset / 4);
  const bool poisoned = host_visible()
                            ? kind != MemoryKind::registered && holds_host_poison(data, word) &&
                                  (holds_host_poison(data, word - 1) || holds_host_poison(data, word + 1))
                            : value == abi::poison;
  if (test_bit(written_bits, offset)) return {};
  if (holds_undefined) {
    const std::scoped_lock lock(looking_up);
    if (const ByteShadow stored = undefined->at(offset, std::byte{value}); stored.bits != 0) return stored;
  }
  return poisoned ? ByteShadow::fresh() : ByteShadow{};
}

std::size_t Allocation::next_undefined(std::size_t first, std::size_t end) const {
  if (wholly_written) return end;
  if (!has_contents) return first;
  for (; first < end; ++first) {
    // The host's poison has that byte somewhere in each word.
    const std::size_t suspect = host_visible() && !holds_undefined && end - first < 4
                                    ? first
                                    : next_suspect(data, written_bits, first, end, holds_undefined);
    for (first = host_visible() ? std::max(first, suspect / 4 * 4) : suspect; first < end; ++first) {
      if (!is_initialized(first)) return first;
      if (first >= suspect && (!host_visible() || first % 4 == 3)) break;
    }
  }
  return end;
}

void Allocation::set_undefined(std::size_t offset, ByteShadow shadow) {
  if (wholly_written.exchange(false)) mark_written(0, size);
  initialized_start = std::min(initialized_start, offset);
  region.may_be_uninitialized = true;
  clear_bit(written_bits, offset);
  const std::scoped_lock lock(looking_up);
  if (shadow.is_fresh()) return holds_undefined ? undefined->clear(offset, 1) : void();
  if (undefined == nullptr) undefined = std::make_unique<UndefinedBytes>();
  undefined->set(offset, shadow, data[offset]);
  holds_undefined = region.holds_undefined = true;
}

void Allocation::forget_undefined() {
  if (!holds_undefined.exchange(false)) return;
  const std::scoped_lock lock(looking_up);
  *undefined = {};
}

std::size_t Allocation::find_initialized_start() {
  initialized_start = next_undefined(initialized_start, size);
  if (initialized_start == size) prepare_to_write(0, size);
  return initialized_start;
}

void Allocation::copy_from(std::size_t offset, Allocation& source, std::size_t source_offset,
                           std::size_t bytes) {
  if (!has_contents && !source.has_contents) return;
  source.prepare_to_read();
  // As offsets into the copy. Device memory and the host's have different poison, so between the two, bytes
  // that nothing wrote come to count as written.
  std::vector<std::pair<std::size_t, std::size_t>> fresh_runs;
  std::vector<std::pair<std::size_t, ByteShadow>> stored;
  const bool keeps_fresh = !source.host_visible() && !host_visible();
  const std::size_t end = keeps_fresh || source.holds_undefined ? source_offset + bytes : source_offset;
  for (std::size_t at = source_offset; (at = source.next_undefined(at, end)) < end; ++at) {
    const std::size_t place = at - source_offset;
    if (const ByteShadow shadow = source.shadow_at(at); !shadow.is_fresh())
      stored.emplace_back(place, shadow);
    else if (!fresh_runs.empty() && fresh_runs.back().second == place)
      ++fresh_runs.back().second;
    else if (keeps_fresh)
      fresh_runs.emplace_back(place, place + 1);
  }

  prepare_to_write(offset, bytes);
  std::memmove(data + offset, source.data + source_offset, bytes);
  for (const auto& [place, shadow] : stored) set_undefined(offset + place, shadow);
  for (const auto& [first, after] : fresh_runs) {
    set_undefined(offset + first, ByteShadow::fresh());
    for (std::size_t at = offset + first; at < offset + after; ++at) written_bits[at / 8] &= ~(1U << at % 8);
  }
}

std::string Allocation::describe() const {
  if (variable != nullptr) return fmt::format("`{}`", variable->name);
  std::string text = title != nullptr        ? fmt::format("the {}-byte {}", size, title)
                     : mapping == Mapped::no ? fmt::format("the {}-byte {} allocation", size, name_of(kind))
                     : mapping == Mapped::reserved ? "the reserved range"
                                                   : fmt::format("the {} mapped bytes", size);
  if (allocated_at != nullptr && allocated_at->file != nullptr)
    text += fmt::format(" from {}:{}", allocated_at->file, allocated_at->line);
  if (mapping == Mapped::reserved) text += ", which has no memory that is mapped and has access";
  return text;
}

}  // namespace warpsan
