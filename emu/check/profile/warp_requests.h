// What one memory instruction of a warp costs, by the rules that an H100's counters follow.
#pragma once

#include <array>
#include <cstdint>

#include "model/events.h"

namespace warpsan::check {

// Each of `lanes` accesses `size` bytes: 1, 2, 4, 8 or 16, at an address that is a multiple of that.
struct Request {
  LaneMask lanes = 0;
  unsigned size = 0;
  bool writes = false;
  std::array<std::uintptr_t, abi::warp_size> addresses{};
};

// The passes over shared memory that it needs beyond those of a request without conflicts.
unsigned bank_conflicts(const Request& request);

// The 32-byte sectors that it touches, and how many its bytes would fill if they lay side by side.
unsigned sectors(const Request& request);
unsigned ideal_sectors(const Request& request);

unsigned distinct_addresses(const Request& request);

}  // namespace warpsan::check
