// Findings about threads that wait: misused barriers and masks, and launches that stand still.
#pragma once

#include <functional>
#include <string>

#include "check/describe/launch_report.h"
#include "model/events.h"

namespace warpsan::check {

void report_misuse(LaunchReport& report, const Misuse& misuse);
// `actor` stored, or branched on, a value that the shuffle at `shuffle` took from an absent lane.
void report_absent_value(LaunchReport& report, const Actor& actor, SiteId shuffle);

// Gives what a thread waits for, if more is known than its status tells. Else it gives an empty text.
using DescribeWait = std::function<std::string(const ThreadStatus&)>;
void report_deadlock(LaunchReport& report, const Standstill& standstill,
                     const DescribeWait& describe_wait = {});
void report_dispatch_order(LaunchReport& report, const Standstill& standstill);

// "thread (0,0,0), warp 0 of block (3,0,0) waits at a barrier"
std::string describe(const LaunchReport& report, const ThreadStatus& status);

}  // namespace warpsan::check
