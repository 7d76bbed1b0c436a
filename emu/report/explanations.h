// What each kind of finding means, for `warpsan explain` and for SARIF's rules.
#pragma once

#include <string>
#include <string_view>

#include "model/finding.h"

namespace warpsan {

struct Explanation {
  Kind kind;
  std::string_view summary;  // One line.
  std::string_view cause;    // When it is reported, and what a GPU does.
  std::string_view example;
  std::string_view remedy;
};

const Explanation& explanation_of(Kind kind);

// All of it, as text for a terminal.
std::string render_explanation(Kind kind);

}  // namespace warpsan
