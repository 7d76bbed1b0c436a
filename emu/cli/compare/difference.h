// The first output in which a run on the emulator differs from one on a GPU.
//
// Integers and other words must be equal. Floats may differ within the leeway, and all NaNs are alike.
#pragma once

#include <cstddef>
#include <optional>

#include "cli/compare/recording.h"

namespace warpsan {

struct Difference {
  std::string place;  // "line 3 of stdout"
  std::string on_gpu, on_emulator;
  std::string why{};
};

struct Agreement {
  std::optional<Difference> difference;
  // Up to that difference.
  std::size_t values = 0;
  std::size_t times_left_out = 0;
  double largest_error = 0;  // Of a float, as a fraction.
};

// Throws UsageError if an expression is wrong.
void require_valid(const Leeway& leeway);

// Looks at stdout, then the files, then the exit status. Both runs list the same files.
Agreement compare_runs(const Recording& gpu, const Recording& emulator, const Leeway& leeway);

}  // namespace warpsan
