// Findings about single accesses: bad addresses, and bytes that nothing wrote.
#pragma once

#include <cstdint>
#include <optional>

#include "check/describe/launch_report.h"

namespace warpsan::check {

// An access that must not happen.
struct BadAccess {
  Actor actor;
  std::uintptr_t address;
  std::uint64_t size;
  std::uint64_t alignment;
  const std::byte* shared_memory;
  // The object that the pointer was derived from, if that is known.
  std::optional<std::uintptr_t> object_begin{};
  std::uint64_t object_size = 0;
};

// Returns the kind: out-of-bounds, misaligned, use-after-free or invalid-pointer.
Kind report_bad_access(LaunchReport& report, const BadAccess& access);

// Whether a load of `size` bytes at this site counts as a read of uninitialised memory. If so, which byte.
template <class IsInitialized>
std::optional<std::uint64_t> find_uninitialized(const abi::Site& site, std::uint64_t size,
                                                IsInitialized is_initialized) {
  if ((site.flags & abi::access::reads) == 0 ||
      (site.flags & (abi::access::overwrites | abi::access::widened)) != 0)
    return std::nullopt;
  // CUB's look-back reads the sums of tiles before the first, and discards them.
  if (site.in_library_kernel() && (site.flags & abi::access::is_atomic) != 0) return std::nullopt;
  // A copy may carry padding, so it counts only if it takes a member, or nothing but unwritten bytes. CUB
  // copies structures word by word.
  const bool copies = (site.flags & abi::access::copies) != 0 || (site.in_library_kernel() && size <= 8);
  bool all = true;
  for (std::uint64_t byte = 0; byte < size; ++byte) {
    if (is_initialized(byte))
      all = false;
    else if (!copies || (byte < 64 && (site.fields >> byte & 1) != 0))
      return byte;
  }
  return all ? std::optional<std::uint64_t>(0) : std::nullopt;
}

void report_uninitialized(LaunchReport& report, const Actor& actor, std::uintptr_t address,
                          const std::byte* shared_memory);
// Adds the picture to that finding, if the launch draws.
void draw_uninitialized(LaunchReport& report, const Actor& actor, const void* address, std::uint64_t size,
                        SharedMemory& shared);

}  // namespace warpsan::check
