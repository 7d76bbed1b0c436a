// Turns races into findings that name the missing barrier, fence or scope.
#pragma once

#include "check/describe/launch_report.h"
#include "check/shadow/race_detector.h"

#include <atomic>

namespace warpsan::check {

class RaceReport final : public RaceSink {
 public:
  explicit RaceReport(LaunchReport& report) : report_(report) {}

  void on_race(const Race& race) override;
  [[nodiscard]] bool has_data_race(SiteId a, SiteId b) override { return report_.has(Kind::data_race, a, b); }

  // Whether the order of blocks has decided a value. That also counts races that are not reported.
  [[nodiscard]] bool depends_on_block_order() const {
    return depends_on_block_order_.load(std::memory_order_relaxed);
  }

 private:
  LaunchReport& report_;
  std::atomic<bool> depends_on_block_order_ = false;
};

}  // namespace warpsan::check
