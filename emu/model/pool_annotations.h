// What a program's own allocator has said with WARPSAN_POOL_ALLOC and WARPSAN_POOL_FREE: which ranges of one
// CUDA allocation, its pool, it has handed out. See <warpsan/annotations.h>.
//
// Invariant: annotated ranges do not overlap, and a launch sees them as they were when it was called, however
// late it runs. So an allocator may hand a range on as soon as the work on it is queued.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>

#include "abi/module.h"
#include "abi/thread.h"

namespace warpsan {

struct PoolAnnotation {
  // What compiled code sees. Its allocation is the pool. Its size is 0, so that no access passes the quick
  // checks.
  abi::Region region;
  std::size_t size;
  std::uint64_t pool_serial;
  const abi::SourceLocation* allocated_at;
  const abi::SourceLocation* freed_at = nullptr;
  bool freed = false;
};

// By the address at which each starts.
using PoolAnnotations = std::map<std::uintptr_t, PoolAnnotation>;

}  // namespace warpsan
