// The words of findings about bulk copies, wgmma, mbarriers and clusters. `window` is the shared memory of
// the block that an address lies in.
#pragma once

#include "check/async/async_shadow.h"
#include "check/describe/launch_report.h"

namespace warpsan::check {

void report_async_race(LaunchReport& report, const AsyncRace& race, const std::byte* window);
// The block `owner` can exit while the access to its shared memory goes on. `work` is null for an ordinary
// one.
void report_use_after_exit(LaunchReport& report, const Record& access, const AsyncWork* work, BlockId owner,
                           std::uintptr_t address, const std::byte* window);
// A thread uses an accumulator of the wgmma `product`.
void report_early_use(LaunchReport& report, const Actor& user, const AsyncAccess& product);

// "mbarrier shared `full[1]`"
std::string mbarrier_name(const LaunchReport& report, std::uintptr_t address, const std::byte* window);

}  // namespace warpsan::check
