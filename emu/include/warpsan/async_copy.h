// Copies of any size and alignment, shared among a group of threads.
#pragma once

#include "../device_functions.h"

namespace warpsan {

// Starts this thread's share of a copy. As on a GPU, only aligned words on their way from global to shared
// memory stay pending; anything else is copied at once.
WARPSAN_DEVICE void start_copy(void* destination, const void* source, size_t bytes, size_t rank,
                               size_t threads) {
  auto* to = static_cast<char*>(destination);
  const auto* from = static_cast<const char*>(source);
  const size_t offsets = reinterpret_cast<size_t>(to) | reinterpret_cast<size_t>(from);
  size_t pending = 0;
  if (offsets % 4 == 0 && __isShared(to) && __isGlobal(from)) {
    const unsigned unit = (offsets | bytes) % 16 == 0 ? 16 : (offsets | bytes) % 8 == 0 ? 8 : 4;
    pending = bytes - bytes % unit;
    for (size_t at = rank * unit; at < pending; at += threads * unit) {
      __warpsan_async_copy(to + at, from + at, unit, unit);
    }
  }
  for (size_t at = pending + rank; at < bytes; at += threads) to[at] = from[at];
}

}  // namespace warpsan
