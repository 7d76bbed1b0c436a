// The picture of threads that wait: whole blocks, with the place of every thread.
#pragma once

#include <span>
#include <vector>

#include "check/describe/launch_report.h"

namespace warpsan::check {

// Each of `blocks` has the status of all its threads, in their order.
ThreadMap draw_threads(const LaunchReport& report, std::span<const std::vector<ThreadStatus>> blocks);

// The warp of a thread that is missing from its own mask.
ThreadMap draw_mask(const LaunchReport& report, const ThreadStatus& caller);

}  // namespace warpsan::check
