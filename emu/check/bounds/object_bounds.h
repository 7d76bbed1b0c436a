// Whether an access stays inside the object that its pointer was derived from.
//
// The object comes from the pointer's origin and not from the address, so an overrun is found even if it
// lands in another object. check/describe/memory_report.h has the words of the finding.
#pragma once

#include <cstdint>

#include "abi/thread.h"

namespace warpsan::check {

// Whether `size` bytes from `offset` lie in an object of `object_size` bytes. An offset before the object has
// wrapped around, and so is too large.
constexpr bool lies_within(std::uint64_t offset, std::uint64_t size, std::uint64_t object_size) {
  return offset <= object_size && size <= object_size - offset;
}

// How many of an access's bytes must lie in the object. The compiler sets `widened` by
// Exemption::atomic_on_surrounding_word.
constexpr std::uint64_t bytes_that_must_fit(std::uint32_t flags, std::uint64_t size) {
  return (flags & abi::access::widened) != 0 ? 1 : size;
}

// Bounds, alignment, and no write to constant memory. `flags` are from abi::access.
constexpr bool is_valid_access(const abi::Region& object, std::uintptr_t address, std::uint64_t size,
                               std::uint64_t alignment, std::uint32_t flags) {
  return lies_within(address - object.begin, bytes_that_must_fit(flags, size), object.size) &&
         address % alignment == 0 && !(object.read_only && (flags & abi::access::writes) != 0);
}

}  // namespace warpsan::check
