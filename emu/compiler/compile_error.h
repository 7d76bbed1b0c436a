// What the compiler throws when it cannot go on.
#pragma once

#include <stdexcept>

namespace warpsan::compiler {

// The message has the form of a compiler's, and may have several lines.
struct CompileError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace warpsan::compiler
