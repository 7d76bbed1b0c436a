// The options of one run, as the command line or WARPSAN_OPTIONS gives them.
#pragma once

#include <bitset>
#include <cstdint>

#include "model/finding.h"

namespace warpsan {

// Seed 0 is index order and this seed is its mirror image. Every other seed draws a schedule.
inline constexpr std::uint64_t reverse_order_seed = UINT64_MAX;

struct Options {
  std::uint64_t seed = 1;
  unsigned jobs = 0;  // 0: the cores that the process may use.
  std::bitset<kind_count> checks =
      std::bitset<kind_count>().set().reset(static_cast<std::size_t>(Kind::leak));
  bool strict = false;

  [[nodiscard]] bool enabled(Kind kind) const { return checks[static_cast<std::size_t>(kind)]; }
};

}  // namespace warpsan
