// A Python program, which runs in the python3 on PATH with the package of emu/python/.
#pragma once

#include "cli/process.h"

namespace warpsan {

// Whether the operands have a file NAME.py, or --module.
bool names_script(const Words& operands);

// What runs it, without its own arguments. Throws UsageError.
Command command_for_script(const Words& operands);

}  // namespace warpsan
