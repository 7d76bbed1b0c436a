#include "check/profile/launch_profile.h"

#include <bit>

namespace warpsan::check {
namespace {

Costs contention_of(const std::unordered_map<std::uintptr_t, AtomicTarget>& targets) {
  Costs costs;
  for (const auto& [address, target] : targets)
    costs += {.contended_atomics = target.contended ? target.updates : 0, .busiest_address = target.updates};
  return costs;
}

}  // namespace

void BlockProfile::count_access(SiteId site, Space space, const Request& request) {
  sites_[site].costs +=
      space == Space::shared
          ? Costs{.shared_requests = 1, .bank_conflicts = bank_conflicts(request)}
          : Costs{.global_requests = 1, .sectors = sectors(request), .ideal_sectors = ideal_sectors(request)};
}

void BlockProfile::count_atomic(SiteId site, Space space, unsigned warp, const Request& request) {
  SiteCosts& counts = sites_[site];
  const unsigned lanes = std::popcount(request.lanes);
  counts.costs += {.atomics = lanes, .colliding_atomics = lanes - distinct_addresses(request)};
  auto& targets = space == Space::shared ? counts.shared_targets : counts.global_targets;
  for_each_lane(request.lanes, [&](unsigned lane) {
    AtomicTarget& target = targets[request.addresses[lane]];
    if (target.updates++ == 0) target.warp = warp;
    target.contended |= target.warp != warp;
  });
}

void BlockProfile::count_branch(SiteId site, bool divergent) {
  sites_[site].costs += {.branches = 1, .divergent_branches = divergent ? 1U : 0U};
}

void LaunchProfile::absorb(const BlockProfile& block) {
  const std::scoped_lock lock(mutex_);
  counted_ = true;
  for (const auto& [site, counts] : block.sites_) {
    SiteCosts& sum = sites_[site];
    sum.costs += counts.costs;
    sum.costs += contention_of(counts.shared_targets);
    for (const auto& [address, target] : counts.global_targets) {
      AtomicTarget& known = sum.global_targets[address];
      known.contended = target.contended || known.updates > 0;
      known.updates += target.updates;
    }
  }
}

KernelProfile LaunchProfile::by_line(const LaunchReport& report) const {
  KernelProfile profile{.launches = 1, .counted = counted_};
  for (const auto& [site, counts] : sites_) {
    Costs& line = profile.lines[report.code_line(site)];
    line += counts.costs;
    line += contention_of(counts.global_targets);
  }
  return profile;
}

}  // namespace warpsan::check
