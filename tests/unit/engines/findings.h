// What the two engines must agree on in a finding. They run lanes in different orders, so the threads that it
// names, its count, and which of its two accesses came first may differ.
#pragma once

#include <fmt/ranges.h>

#include <set>
#include <string>

#include "report/report.h"

namespace warpsan {

using Lines = std::set<std::uint32_t>;

inline Lines lines_of(const Finding& finding) {
  Lines lines;
  for (const Location& location : finding.locations) lines.insert(location.line);
  return lines;
}

// For example "data-race error at 12 14".
inline std::string kind_severity_and_lines(const Report& report, const Entry& entry) {
  return fmt::format("{} {} at {}", name_of(entry.finding.kind),
                     report.severity(entry) == Severity::error ? "error" : "warning",
                     fmt::join(lines_of(entry.finding), " "));
}

}  // namespace warpsan
