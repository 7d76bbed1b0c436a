#include "report/profile_table.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "report/source_files.h"
#include "report/text.h"

namespace warpsan {
namespace {

constexpr std::size_t snippet_width = 56;

template <std::uint64_t Costs::* count>
std::uint64_t value(const Costs& costs) {
  return costs.*count;
}

template <std::uint64_t Costs::* count>
std::string number(const Costs& costs) {
  return std::to_string(costs.*count);
}

template <std::uint64_t Costs::* count>
std::string per_request(const Costs& costs) {
  return fmt::format("{:.1f}",
                     static_cast<double>(costs.*count) / static_cast<double>(costs.global_requests));
}

constexpr std::array<ProfileColumn, 11> all_columns{{
    {"shared", "requests", "Warp instructions that access shared memory", &Costs::shared_requests,
     number<&Costs::shared_requests>, nullptr},
    {"shared", "conflicts", "Extra passes that bank conflicts cause", &Costs::shared_requests,
     number<&Costs::bank_conflicts>, value<&Costs::bank_conflicts>},
    {"global", "requests", "Warp instructions that access global memory", &Costs::global_requests,
     number<&Costs::global_requests>, nullptr},
    {"global", "sectors/req", "32-byte sectors for each request", &Costs::global_requests,
     per_request<&Costs::sectors>, [](const Costs& costs) { return costs.sectors - costs.ideal_sectors; }},
    {"global", "ideal", "Sectors for each request if its bytes lay side by side", &Costs::global_requests,
     per_request<&Costs::ideal_sectors>, nullptr},
    {"branches", "all", "Times that a warp evaluated a condition", &Costs::branches, number<&Costs::branches>,
     nullptr},
    {"branches", "divergent", "Times that its lanes went different ways", &Costs::branches,
     number<&Costs::divergent_branches>, value<&Costs::divergent_branches>},
    {"atomics", "all", "Read-modify-writes by single lanes", &Costs::atomics, number<&Costs::atomics>,
     nullptr},
    {"atomics", "colliding", "Those behind another lane of their request, on one address", &Costs::atomics,
     number<&Costs::colliding_atomics>, value<&Costs::colliding_atomics>},
    {"atomics", "contended", "Those on an address that another warp updates too", &Costs::atomics,
     number<&Costs::contended_atomics>, value<&Costs::contended_atomics>},
    {"atomics", "busiest", "The most on one address", &Costs::atomics, number<&Costs::busiest_address>,
     [](const Costs& costs) {
       return costs.busiest_address - std::min<std::uint64_t>(costs.busiest_address, 1);
     }},
}};

// A rough measure of a line's cost: how often the memory system or a warp must go round for it.
std::uint64_t passes_of(const Costs& costs) {
  return costs.shared_requests + costs.bank_conflicts + costs.sectors + costs.divergent_branches +
         costs.colliding_atomics + costs.contended_atomics;
}

std::string render_kernel(const KernelProfile& kernel, SourceFiles& sources) {
  const Costs total = kernel.total();
  const std::vector<ProfileColumn> columns = profile_columns(total);
  const auto row = [&](std::string_view label, const auto& cell_of, std::string_view rest = {}) {
    std::string text = fmt::format("  {:>5}", label);
    std::string_view group;
    for (const ProfileColumn& column : columns) {
      // No line has more digits than the total, and a ratio has no more than "32.0".
      const std::size_t width = std::max(column.title.size(), column.cell(total).size());
      text += fmt::format("{} {:>{}}", column.group != group ? " |" : "", cell_of(column), width);
      group = column.group;
    }
    return text + (rest.empty() ? " |" : " | ") + std::string(rest) + "\n";
  };

  const std::string titles = row("line", [](const ProfileColumn& column) { return column.title; });
  std::string text;
  std::string_view group;
  for (const ProfileColumn& column : columns) {
    if (column.group == group) continue;
    text.resize(titles.find('|', text.size()) + 2, ' ');
    text += group = column.group;
  }
  text += "\n" + titles;
  const std::string* file = nullptr;
  std::vector<std::pair<CodeLine, Costs>> lines(kernel.lines.begin(), kernel.lines.end());
  std::ranges::stable_sort(lines, std::greater(), [](const auto& line) { return passes_of(line.second); });
  for (const auto& [at, costs] : lines) {
    if (file == nullptr || *file != at.file)
      text += fmt::format("  {}:\n", at.file.empty() ? "in a library" : printable(at.file));
    file = &at.file;
    text += row(
        std::to_string(at.line), [&](const ProfileColumn& column) { return column.cell(costs); },
        sources.snippet(at, snippet_width));
  }
  return text + row("total", [&](const ProfileColumn& column) { return column.cell(total); });
}

}  // namespace

std::vector<ProfileColumn> profile_columns(const Costs& total) {
  std::vector<ProfileColumn> columns;
  for (const ProfileColumn& column : all_columns)
    if (total.*column.events != 0) columns.push_back(column);
  return columns;
}

std::string describe_launches(const KernelProfile& kernel) {
  const std::string launches = fmt::format("{} launch{}", kernel.launches, kernel.launches == 1 ? "" : "es");
  if (!kernel.counted) return launches + ", not counted: compile it with 'warpsan cc --warpsan-profile'";
  return kernel.lines.empty() ? launches + ", with nothing to count" : launches;
}

std::string render_profile(const Profile& profile, const std::filesystem::path& source_folder) {
  if (profile.empty()) return "warpsan: there is no profile: no launch has ended\n";
  SourceFiles sources(source_folder);
  std::string text;
  for (const auto& [name, kernel] : profile) {
    text += fmt::format("warpsan: profile of {}, {}\n", name, describe_launches(kernel));
    if (!kernel.lines.empty()) text += render_kernel(kernel, sources) + "\n";
  }
  return text;
}

}  // namespace warpsan
