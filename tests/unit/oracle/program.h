// One execution of a small GPU program, as a list of steps, and the generator of such lists.
#pragma once

#include <rapidcheck.h>

#include <array>
#include <cstdint>
#include <ostream>
#include <set>
#include <vector>

#include "abi/primitives.h"
#include "model/events.h"

namespace warpsan::oracle {

inline constexpr unsigned block_count = 3;
inline constexpr unsigned block_threads = 96;
inline constexpr unsigned memory_bytes = 16;  // Of global memory, and of each block's shared memory.
// The threads of each block that act. The others only pass barriers.
inline constexpr std::array<unsigned, 6> actors{0, 1, 2, 32, 33, 64};

struct Step {
  enum class Kind : std::uint8_t {
    access,
    fence,
    block_barrier,
    arrive,
    counted_barrier,
    warp_barrier,
    lockstep,
    exit
  };

  Kind kind{};
  unsigned block = 0;
  unsigned thread = 0;
  // Accesses
  bool shared = false;
  unsigned offset = 0;
  unsigned size = 4;
  std::uint32_t flags = 0;  // From abi::access. A fence uses block_scope.
  // Fences
  Order order = Order::seq_cst;
  // The lanes of a warp barrier, or the warps of a counted barrier.
  std::uint32_t mask = 0;
};

using Program = std::vector<Step>;

std::ostream& operator<<(std::ostream& out, const Step& step);

// Each program draws on a random subset of the features, so that the detector's short cuts for kernels
// without them are tested as well.
rc::Gen<Program> programs();

// The bytes on which a detector found races, numbered through global memory and then each block's own.
struct Verdict {
  std::set<unsigned> any;
  std::set<unsigned> data_races;
};

inline unsigned byte_of(const Step& step) {
  return (step.shared ? (1 + step.block) * memory_bytes : 0) + step.offset;
}

}  // namespace warpsan::oracle
