// What one of MPI's datatypes holds, and where.
#pragma once

#include <cstdint>
#include <vector>

#include "mpi/protocol/library.h"
#include "mpi/protocol/signature.h"

namespace warpsan::mpi {

struct Block {
  Aint offset;
  Aint size;
};

struct Layout {
  Signature signature{};
  std::vector<Block> blocks{};  // In the order in which they are sent. Neighbours are joined.
  Aint size = 0;
  Aint extent = 0;
  bool is_exact = true;  // If not, one block spans the holes too.

  // Adds the blocks of `count` elements from `offset` on.
  void place(std::vector<Block>& into, Aint offset, Aint count) const;
};

// Asks the library how `type` was made.
Layout layout_of(Handle type);

}  // namespace warpsan::mpi
