// What a running block keeps for --profile.
#pragma once

#include <array>
#include <cstdint>

#include "check/profile/launch_profile.h"

namespace warpsan {

struct BlockCounter {
  // A thread's address or branch condition, kept until the lanes that run with it have theirs.
  struct Note {
    std::uint64_t operand;
    std::uint64_t size;
  };

  std::array<Note, abi::max_block_threads> notes;
  BlockMask uncounted{};  // The threads whose note is still to be counted.
  check::BlockProfile profile;
};

}  // namespace warpsan
