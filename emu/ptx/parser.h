// Reads the statements of a PTX function body, or of any part of one.
//
// The grammar is the same for every opcode, so an instruction that nothing can translate still parses.
#pragma once

#include <string_view>

#include "ptx/syntax.h"

namespace warpsan::ptx {

// Throws Malformed, and nothing else, whatever the text.
Body parse(std::string_view source);

}  // namespace warpsan::ptx
