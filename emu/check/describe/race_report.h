// Turns races into findings that name the missing barrier, fence or scope.
#pragma once

#include "check/describe/launch_report.h"
#include "check/shadow/race_detector.h"

#include <atomic>

namespace warpsan::check {

class RaceReport final : public RaceSink {
 public:
  // If the launch is screened, each race is only a doubt.
  RaceReport(LaunchReport& report, bool screens) : report_(report), screens_(screens) {}

  void on_race(const Race& race) override;
  void on_doubt() override { has_doubt_ = true; }
  bool count_again(Kind kind, SiteId site, std::uint64_t races) override;
  [[nodiscard]] bool has_doubt() const { return has_doubt_.load(std::memory_order_relaxed); }
  [[nodiscard]] bool has_data_race(SiteId a, SiteId b) override { return report_.has(Kind::data_race, a, b); }

  // Whether the order of blocks has decided a value. That also counts races that are not reported.
  [[nodiscard]] bool depends_on_block_order() const {
    return depends_on_block_order_.load(std::memory_order_relaxed);
  }

 private:
  LaunchReport& report_;
  bool screens_;
  std::atomic<bool> has_doubt_ = false;
  std::atomic<bool> depends_on_block_order_ = false;
};

}  // namespace warpsan::check
