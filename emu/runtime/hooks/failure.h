// Findings that a hook makes at the running thread's own line.
#pragma once

#include <string>

#include "runtime/launch/launch_state.h"

namespace warpsan {

inline void report_at(abi::Thread* thread, std::uint32_t site, Kind kind, const std::string& message,
                      const char* why) {
  BlockRun& block = BlockRun::of(thread);
  check::LaunchReport& report = block.launch.load()->report;
  report.add(kind, block.actor(thread, site), SiteId{site}, [&](Finding& finding) {
    finding.message = message;
    finding.at(report.where(SiteId{site}), "call", "reached by " + report.thread_name(id_of(*thread)));
    finding.why = why;
  });
}

// The same, and then ends the launch.
[[noreturn]] inline void fail(abi::Thread* thread, std::uint32_t site, Kind kind, Fault fault,
                              std::string message, const char* why = "") {
  report_at(thread, site, kind, message, why);
  std::string().swap(message);  // This frame is never unwound.
  BlockRun::of(thread).fail(thread, fault);
}

}  // namespace warpsan
