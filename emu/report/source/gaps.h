// Where a statement could be put. A *gap* is the place before or after one that is there.
#pragma once

#include "report/source/statements.h"

namespace warpsan::source {

struct Gap {
  Place beside;  // Its path ends at that statement.
  bool is_after = false;
  bool closes_loop = false;  // It parts one round of a loop from the next.
  bool is_uniform = false;   // All threads of a block surely pass it equally often.
};

// Those that lie between two accesses, the most likely first.
std::vector<Gap> gaps_between(const Stack& a, const Stack& b);

// Those that are passed before or after a place, the nearest first.
std::vector<Gap> gaps_beside(const Stack& stack, bool is_after);

}  // namespace warpsan::source
