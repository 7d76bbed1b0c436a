// From two schedules with different results to the launch, the atomic and the change of order that decide.
//
// Every step is an experiment: a schedule "flips" the result if it changes the word that is the evidence.
#pragma once

#include "cli/explore/runner.h"

namespace warpsan {

struct Disagreement {
  const Outcome& base;        // Index order, traced.
  const Outcome& base_again;  // The same, to tell which memory varies by itself.
  const Outcome& other;       // Traced.
  Evidence evidence;
};

// Empty if nothing on the device accounts for weak evidence, such as the order of printf's lines.
std::optional<Entry> explain(const Disagreement& disagreement, Runner& runner);

}  // namespace warpsan
