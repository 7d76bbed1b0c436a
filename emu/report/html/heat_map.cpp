#include "report/html/heat_map.h"

#include <algorithm>
#include <cmath>

#include "report/profile_table.h"

namespace warpsan::page {
namespace {

constexpr double heat_levels = 4;
constexpr std::uint32_t context_lines = 1;

// Against the worst line of any kernel, so that kernels can be compared.
std::uint64_t worst_waste(const Profile& profile, const ProfileColumn& column) {
  std::uint64_t worst = 0;
  for (const auto& [name, kernel] : profile)
    for (const auto& [at, costs] : kernel.lines) worst = std::max(worst, column.waste(costs));
  return worst;
}

Html draw_table(const Profile& profile, const KernelProfile& kernel, Listings& listings) {
  const Costs total = kernel.total();
  const std::vector<ProfileColumn> columns = profile_columns(total);
  std::vector<std::uint64_t> worst;
  Html groups;
  Html titles;
  const auto edge = [&](std::size_t i) {
    return i == 0 || columns[i].group != columns[i - 1].group ? "first" : "";
  };
  for (std::size_t i = 0; i < columns.size(); ++i) {
    const ProfileColumn& column = columns[i];
    worst.push_back(column.waste != nullptr ? worst_waste(profile, column) : 0);
    if (*edge(i) != '\0')
      groups += html(R"(<th class="first" colspan="{}">{}</th>)",
                     std::ranges::count(columns, column.group, &ProfileColumn::group), column.group);
    titles += html(R"(<th class="{}" title="{}">{}</th>)", edge(i), column.meaning, column.title);
  }
  const auto cells = [&](const Costs& costs, bool shaded) {
    Html row;
    for (std::size_t i = 0; i < columns.size(); ++i) {
      const double share = shaded && worst[i] > 0
                               ? static_cast<double>(columns[i].waste(costs)) / static_cast<double>(worst[i])
                               : 0;
      row += html(R"(<td class="{} heat{:.0f}">{}</td>)", edge(i), std::ceil(heat_levels * std::sqrt(share)),
                  columns[i].cell(costs));
    }
    return row;
  };

  std::map<std::string, std::set<std::uint32_t>> counted;
  for (const auto& [at, costs] : kernel.lines) counted[at.file].insert(at.line);
  Html rows;
  for (auto& [file, lines] : counted) {
    rows += html(R"(<tr>{}<td class="file first" colspan="2">{}</td></tr>)", cells({}, false),
                 file.empty() ? "in a library" : file);
    lines.merge(listings.around(file, lines, context_lines));
    std::uint32_t next = *lines.begin();
    for (const std::uint32_t line : lines) {
      const auto costs = kernel.lines.find({file, line});
      rows += html(R"(<tr class="{}">{}<th class="first">{}</th><td class="code">{}</td></tr>)",
                   line != next ? "after-gap" : "",
                   cells(costs != kernel.lines.end() ? costs->second : Costs{}, true), line,
                   listings.line({file, line}));
      next = line + 1;
    }
  }
  return html(
      R"(<div class="scroll"><table class="heat"><thead><tr>{})"
      R"(<td class="first" colspan="2" rowspan="2">The stronger the shade, the more a line wastes, against the worst on this page.</td></tr>)"
      R"(<tr>{}</tr></thead><tbody>{}</tbody><tfoot><tr>{}<th class="first" colspan="2">total</th></tr></tfoot></table></div>)",
      groups, titles, rows, cells(total, false));
}

}  // namespace

Html draw_heat_maps(const Profile& profile, Listings& listings) {
  Html sections;
  int number = 0;
  for (const auto& [name, kernel] : profile)
    sections += html(R"(<section class="kernel" id="kernel-{}"><header><p><b class="tag">profile</b> {}</p>)"
                     "<h2><code>{}</code></h2></header>{}</section>\n",
                     ++number, describe_launches(kernel), name,
                     kernel.lines.empty() ? Html{} : draw_table(profile, kernel, listings));
  return sections;
}

}  // namespace warpsan::page
