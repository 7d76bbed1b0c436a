// Virtual memory: addresses from cuMemAddressReserve, with memory from cuMemCreate mapped into them.
#pragma once

#include <cstdint>

#include "memory/arena.h"

namespace warpsan::driver {

// The one that holds this address. These need the lock, and fail if there is none.
Arena::Stretch reservation_at(std::uintptr_t address);
Arena::Stretch mapping_at(std::uintptr_t address);

}  // namespace warpsan::driver
