// Finds a small set of edits under which an exploration has no findings.
//
// It takes the first finding, tries its candidates, and goes on from each that removes it and brings no new
// kind. One edit may uncover the next race, so new places are allowed on the way, but not in the result. At
// the end it drops each edit that the others make needless.
#pragma once

#include <functional>

#include "cli/fix/edits.h"

namespace warpsan::fix {

// With places in the unchanged files.
using Findings = std::vector<Finding>;
// Empty if the changed program does not build, does not end, or fails where the unchanged one passed.
using Trial = std::function<std::optional<Findings>(const Draft&)>;

struct Solution {
  std::vector<Edit> edits;
  Findings remaining;
};

Solution search(const Findings& findings, source::Sources& sources, const Trial& trial);

// Whether one of `findings` has its kind and its first two lines.
bool is_among(const Finding& finding, const Findings& findings);

}  // namespace warpsan::fix
