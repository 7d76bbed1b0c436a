// The edits that might mend a finding.
#pragma once

#include "cli/fix/edits.h"

namespace warpsan::fix {

// The cheapest on a GPU come first. None annotates a race, adds `volatile` or runs fewer threads.
std::vector<Edit> candidates_for(const Finding& finding, source::Sources& sources);

}  // namespace warpsan::fix
