// Adds up what the warps of one launch do, site by site.
//
// Invariant: the sums do not depend on the order in which blocks run or end.
#pragma once

#include <cstdint>
#include <mutex>
#include <unordered_map>

#include "abi/primitives.h"
#include "check/describe/launch_report.h"
#include "check/profile/warp_requests.h"
#include "model/profile.h"

namespace warpsan::check {

// The atomics of one site on one address.
struct AtomicTarget {
  std::uint64_t updates = 0;
  unsigned warp = 0;  // The first to come.
  bool contended = false;
};

struct SiteCosts {
  Costs costs;
  std::unordered_map<std::uintptr_t, AtomicTarget> shared_targets;
  std::unordered_map<std::uintptr_t, AtomicTarget> global_targets;
};

// For one worker at a time.
class BlockProfile {
 public:
  void count_access(SiteId site, Space space, const Request& request);
  // A read-modify-write, besides its access.
  void count_atomic(SiteId site, Space space, unsigned warp, const Request& request);
  void count_branch(SiteId site, bool divergent);

 private:
  friend class LaunchProfile;
  std::unordered_map<SiteId, SiteCosts> sites_;
};

class LaunchProfile {
 public:
  // Takes the counts of a block that has ended. Workers may call it at the same time.
  void absorb(const BlockProfile& block);
  [[nodiscard]] KernelProfile by_line(const LaunchReport& report) const;

 private:
  std::mutex mutex_;
  std::unordered_map<SiteId, SiteCosts> sites_;
  bool counted_ = false;
};

}  // namespace warpsan::check
