// `warpsan fix`: a patch that removes a program's findings, tried in a private copy.
#pragma once

#include "cli/program.h"

namespace warpsan {

int fix_program(Invocation invocation);

}  // namespace warpsan
