#include "report/report.h"

#include <algorithm>

namespace warpsan {

Finding* Report::find_or_insert(Entry& entry) {
  const Finding& finding = entry.finding;
  Cause cause{finding.kind, {}};
  for (std::size_t i = 0; i < std::min<std::size_t>(2, finding.locations.size()); ++i) {
    const Location& at = finding.locations[i];
    cause.second.emplace(at.file, at.line, at.column);
  }
  if (finding.locations.empty()) cause.second.emplace(finding.message, 0, 0);
  const auto [known, is_new] = index_.try_emplace(std::move(cause), entries_.size());
  if (!is_new) return &entries_[known->second].finding;
  entries_.push_back(std::move(entry));
  return nullptr;
}

bool Report::add(Entry entry) {
  Finding* known = find_or_insert(entry);
  if (known != nullptr) known->count += entry.finding.count;
  return known == nullptr;
}

bool Report::merge(Entry entry) {
  Finding* known = find_or_insert(entry);
  if (known != nullptr) known->count = std::max(known->count, entry.finding.count);
  return known == nullptr;
}

Severity Report::severity(const Entry& entry) const {
  return strict ? Severity::error : severity_of(entry.finding.kind);
}

std::size_t Report::count(Severity wanted) const {
  return std::ranges::count_if(entries_, [&](const Entry& entry) { return severity(entry) == wanted; });
}

int Report::exit_status(int programs_own) const {
  return count(Severity::error) > 0 ? found_error_status : programs_own;
}

}  // namespace warpsan
