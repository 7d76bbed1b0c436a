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

// The picture of a load of unwritten bytes. `shared` holds them, unless an allocation does.
MemoryMap draw_uninitialized(LaunchReport& report, const Actor& actor, std::uintptr_t first,
                             std::uint64_t size, SharedMemory& shared);

}  // namespace warpsan::check
