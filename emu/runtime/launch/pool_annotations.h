// The pieces that the program's own allocator has cut from CUDA allocations. See <warpsan/annotations.h>.
//
// Invariant: pieces do not overlap, and a launch sees them as they were when it was called, however late it
// runs. So an allocator may hand a piece on as soon as the work on it is queued.
#pragma once

#include <cstdint>
#include <map>
#include <memory>

#include "abi/thread.h"

namespace warpsan {

struct Piece {
  // What compiled code sees. Its size is 0, so that every access reaches check_piece().
  abi::Region region;
  std::size_t size;
  std::uint64_t pool_serial;
  const abi::SourceLocation* allocated_at;
  const abi::SourceLocation* freed_at = nullptr;
  bool freed = false;
};

struct Pieces {
  // The piece that holds this address, or else the live one that ends at it.
  [[nodiscard]] const Piece* find(std::uintptr_t address) const;

  std::map<std::uintptr_t, Piece> by_address;
};

// Null if there are none. Call it under the runtime's lock.
std::shared_ptr<const Pieces> current_pieces();

// If `region` is that of a piece: ends the thread unless the access lies in it, and returns the pool's
// region.
const abi::Region* check_piece(abi::Thread* thread, const abi::Region* region, const void* address,
                               std::uint64_t size, std::uint32_t site);

}  // namespace warpsan
