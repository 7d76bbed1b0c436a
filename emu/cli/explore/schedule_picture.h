// The turns of a schedule, for the picture of a result that depends on it.
#pragma once

#include <vector>

#include "cli/explore/trace.h"
#include "model/options.h"

namespace warpsan {

using Turns = std::vector<SchedulePair::Turn>;

// For each of these, the turns in index order and those in the other schedule.

// A launch of `blocks` blocks starts `first` before the rest.
std::array<Turns, 2> block_turns(const std::vector<std::uint64_t>& first, std::uint64_t blocks);
std::array<Turns, 2> thread_turns(std::uint64_t seed);
// The launches in the order in which they ended, around the first difference.
std::array<Turns, 2> launch_turns(const Trace& usual, const Trace& other);

}  // namespace warpsan
