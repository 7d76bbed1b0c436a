// The picture of a race: what both threads did around their accesses, and the order that is missing.
#pragma once

#include <optional>
#include <string>

#include "check/describe/launch_report.h"
#include "check/shadow/race_detector.h"

namespace warpsan::check {

// What the explanation of a race has found out.
struct Diagnosis {
  enum class Gap : std::uint8_t { unknown, between_accesses, before_flag, after_flag };

  std::optional<Handover> handover;
  Gap gap = Gap::unknown;
  std::string remedy;     // What belongs in the gap: "__syncthreads()".
  SiteId narrow_fence{};  // One whose scope is too small, or 0.
};

// The launch must keep a journal.
Timeline draw_race(const LaunchReport& report, const Race& race, const Diagnosis& diagnosis);

}  // namespace warpsan::check
