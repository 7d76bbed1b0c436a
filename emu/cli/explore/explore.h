// `warpsan explore`: the program under many schedules, with their findings merged and their results compared.
#pragma once

#include "cli/explore/shared_input.h"
#include "cli/program.h"
#include "report/report.h"

namespace warpsan {

int explore(const Invocation& invocation);

// The same without the last run, so nothing is printed and no file changes. The report has a ShardRecord.
Report explore_in_private(const Invocation& invocation, SharedInput& input);

}  // namespace warpsan
