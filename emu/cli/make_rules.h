// Dependency files, in the syntax of make.
#pragma once

#include <string_view>

#include "model/words.h"

namespace warpsan {

// The prerequisites of the first rule.
Words read_prerequisites(std::string_view rules);

// `target` is written as it is. With `phony`, each prerequisite but the first also gets an empty rule.
std::string render_rule(const std::string& target, const Words& prerequisites, bool phony);

std::string escape_for_make(std::string_view file);

}  // namespace warpsan
