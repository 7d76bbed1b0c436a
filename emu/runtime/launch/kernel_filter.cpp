#include "runtime/launch/kernel_filter.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <mutex>

#include "runtime/session/session.h"

namespace warpsan {
namespace {

struct Launched {
  std::mutex mutex;
  std::map<std::string, bool> checked;  // By the kernel's name.
};

Launched& launched() {
  static auto* const instance = new Launched;
  return *instance;
}

bool filters() { return !options().kernels.empty() || !options().skipped_kernels.empty(); }

}  // namespace

void note_unchecked_kernels() {
  const std::scoped_lock lock(launched().mutex);
  const std::map<std::string, bool>& kernels = launched().checked;
  for (const auto& [option, patterns] :
       {std::pair("--kernel", options().kernels), {"--skip-kernel", options().skipped_kernels}})
    for (const std::string& pattern : patterns)
      if (std::ranges::none_of(kernels, [&](const auto& each) { return matches_name(pattern, each.first); }))
        note(fmt::format("{} matches no kernel that was launched", join_words({option, pattern})));
  if (const auto skipped = std::ranges::count(kernels, false, &std::pair<const std::string, bool>::second))
    note(fmt::format("{} of {} kernels were checked only for what ends a launch", skipped, kernels.size()));
}

bool is_chosen_for_checks(const abi::Kernel& kernel) {
  if (!filters()) return true;
  const std::scoped_lock lock(launched().mutex);
  const auto [entry, is_new] = launched().checked.try_emplace(kernel.name);
  if (is_new) entry->second = options().checks_kernel(kernel.name);
  return entry->second;
}

}  // namespace warpsan
