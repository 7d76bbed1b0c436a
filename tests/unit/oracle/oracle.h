// A slow and plain race detector, written from docs/reference/races.md: full vector clocks, and every access
// kept for ever.
#pragma once

#include "program.h"

namespace warpsan::oracle {

// PTX does not say that a thread which reads a strong write comes after earlier writes to the same place that
// are not of its sequence, though no GPU could do otherwise. With `coherence` it does.
Verdict find_races(const Program& program, bool coherence);

}  // namespace warpsan::oracle
