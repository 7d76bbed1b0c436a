// Tells the accesses that may meet undefined bytes from the many that cannot. See abi/values.h.
//
// Fresh memory is filled with a poison byte (abi/poison.h), and a write that may store that very byte sets a
// mark (memory/written_bits.h). A byte is uninitialised if it holds poison and has no mark. So only the rare
// access that meets poison needs a second look, until an undefined value is stored. Then the *marks decide*.
#pragma once

#include <cstdint>
#include <cstring>
#include <optional>

#include "abi/module.h"
#include "abi/poison.h"
#include "check/exemptions/exemptions.h"
#include "memory/written_bits.h"

namespace warpsan::check {

// Whether the access reads or stores a poison byte. `value` is as in abi/hooks.h.
inline bool meets_poison(std::uint32_t flags, const void* address, std::uint64_t size, std::uint64_t value) {
  if ((flags & abi::access::reads) != 0 && std::memchr(address, abi::poison, size) != nullptr) return true;
  if ((flags & abi::access::writes) == 0) return false;
  if ((flags & abi::access::copies) == 0) return abi::has_poison(value);
  return std::memchr(reinterpret_cast<const void*>(value), abi::poison, size) != nullptr;
}

// For the few bytes of one lane or one warp, where a call of memchr would cost more than the search.
[[gnu::always_inline]] inline bool holds_poison(const void* first, unsigned bytes) {
  if (bytes == 4) {
    std::uint32_t word = 0;
    std::memcpy(&word, first, sizeof word);
    return abi::has_poison(word);
  }
  std::uint8_t any = 0;
  for (unsigned n = 0; n < bytes; ++n)
    any |= static_cast<const std::uint8_t*>(first)[n] == abi::poison ? 1 : 0;
  return any != 0;
}

// Whether `count` loads of `size` bytes, side by side from `address`, surely read only written bytes.
// `offset` is that of `address` in the memory that `marks` is for.
[[gnu::always_inline]] inline bool all_initialized(std::uintptr_t address, unsigned count, unsigned size,
                                                   const std::uint8_t* marks, std::size_t offset,
                                                   bool marks_decide) {
  const unsigned bytes = count * size;
  if ((count > 1 || marks_decide) && count_set_bits(marks, offset, bytes) == bytes) return true;
  if (marks_decide) return false;
  for (unsigned at = 0; at < bytes; at += size)
    if (holds_poison(reinterpret_cast<const void*>(address + at), size) &&
        count_set_bits(marks, offset + at, size) < size)
      return false;
  return true;
}

// Whether an access of `size` bytes at this site is an uninitialized-load. If so, which byte.
template <class IsInitialized>
std::optional<std::uint64_t> find_uninitialized(const abi::Site& site, std::uint64_t size, bool in_shared,
                                                IsInitialized is_initialized) {
  const auto has = [&](std::uint32_t any_of) { return (site.flags & any_of) != 0; };
  // The compiler sets `widened` by Exemption::atomic_on_surrounding_word.
  if (!has(abi::access::reads) || has(abi::access::overwrites | abi::access::widened)) return std::nullopt;
  if (in_shared && is_exempt(Exemption::read_of_unwritten_shared_memory, site)) return std::nullopt;
  if (has(abi::access::is_atomic) && is_exempt(Exemption::atomic_read_of_unwritten_memory, site))
    return std::nullopt;

  // A copy of a struct may carry padding. It counts only if a member starts at an unwritten byte, or if all
  // its bytes are unwritten.
  const bool may_carry_padding =
      has(abi::access::copies) || (size <= 8 && is_exempt(Exemption::read_of_partly_written_word, site));
  bool all_unwritten = true;
  for (std::uint64_t byte = 0; byte < size; ++byte) {
    if (is_initialized(byte))
      all_unwritten = false;
    else if (!may_carry_padding || (byte < 64 && (site.fields >> byte & 1) != 0))
      return byte;
  }
  return all_unwritten ? std::optional<std::uint64_t>(0) : std::nullopt;
}

}  // namespace warpsan::check
