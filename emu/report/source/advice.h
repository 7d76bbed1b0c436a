// The `fix` line of a race that lacks a barrier. It depends on the branches and loops around the accesses.
#pragma once

#include "report/source/statements.h"

namespace warpsan::source {

// Leaves the line empty where the source does not show a safe place.
void advise(Finding& finding, Sources& sources);

}  // namespace warpsan::source
