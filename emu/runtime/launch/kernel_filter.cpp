#include "runtime/launch/kernel_filter.h"

#include <fmt/format.h>

#include <algorithm>

#include "runtime/session/session.h"

namespace warpsan {
namespace {

bool filters() { return !options().kernels.empty() || !options().skipped_kernels.empty(); }

}  // namespace

void KernelFilter::note_unchecked_kernels() {
  const std::scoped_lock lock(mutex_);

  for (const auto& [option, patterns] :
       {std::pair("--kernel", options().kernels), {"--skip-kernel", options().skipped_kernels}})
    for (const std::string& pattern : patterns)
      if (std::ranges::none_of(checked_, [&](const auto& each) { return matches_name(pattern, each.first); }))
        note(fmt::format("{} matches no kernel that was launched", join_words({option, pattern})));
  if (const auto skipped = std::ranges::count(checked_, false, &std::pair<const std::string, bool>::second))
    note(fmt::format("{} of {} kernels were checked only for what ends a launch", skipped, checked_.size()));
}

bool KernelFilter::is_chosen_for_checks(const abi::Kernel& kernel) {
  if (!filters()) return true;
  const std::scoped_lock lock(mutex_);
  const auto [entry, is_new] = checked_.try_emplace(kernel.name);
  if (is_new) entry->second = options().checks_kernel(kernel.name);
  return entry->second;
}

}  // namespace warpsan
