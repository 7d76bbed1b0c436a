// The profile as a table: its columns, which the page shares, and its text.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "model/profile.h"

namespace warpsan {

struct ProfileColumn {
  std::string_view group;
  std::string_view title;
  std::string_view meaning;
  std::uint64_t Costs::* events;  // What its group counts. A line without any has empty cells.
  std::string (*text)(const Costs&);
  std::uint64_t (*waste)(const Costs&);  // The work that better code would save; null for a plain count.

  [[nodiscard]] std::string cell(const Costs& costs) const { return costs.*events != 0 ? text(costs) : ""; }
};

// Those of the groups in which `total` has any events.
std::vector<ProfileColumn> profile_columns(const Costs& total);

// "1 launch", or why the kernel has no counts.
std::string describe_launches(const KernelProfile& kernel);

std::string render_profile(const Profile& profile, const std::filesystem::path& source_folder);

}  // namespace warpsan
