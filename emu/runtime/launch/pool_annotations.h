// Holds a launch's accesses to the ranges that the program's own allocator has annotated.
#pragma once

#include <cstdint>

#include "model/launch_config.h"

namespace warpsan {

// Whether its pool has been freed, which ends all that was said about it.
bool has_outlived_pool(const PoolAnnotation& annotation);

// The annotation that holds this address, or else the live one that ends at it. Null if there is none.
const PoolAnnotation* find_pool_annotation(const LaunchConfig& launch, std::uintptr_t address);

// If `region` is that of an annotation: ends the thread unless the access lies in it, and returns the pool's
// region.
const abi::Region* check_pool_annotation(abi::Thread* thread, const abi::Region* region, const void* address,
                                         std::uint64_t size, std::uint32_t site);

}  // namespace warpsan
