// `warpsan explore`: the program under many schedules, with their findings merged and their results compared.
#pragma once

#include "cli/program.h"

namespace warpsan {

int explore(const Invocation& invocation);

}  // namespace warpsan
