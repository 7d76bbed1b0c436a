// Turns races into findings that name the missing barrier, fence or scope.
#pragma once

#include "check/describe/launch_report.h"
#include "check/shadow/race_detector.h"

namespace warpsan::check {

class RaceReport final : public RaceSink {
 public:
  explicit RaceReport(LaunchReport& report) : report_(report) {}

  void on_race(const Race& race) override;
  [[nodiscard]] bool has_data_race(SiteId a, SiteId b) override { return report_.has(Kind::data_race, a, b); }

 private:
  LaunchReport& report_;
};

}  // namespace warpsan::check
