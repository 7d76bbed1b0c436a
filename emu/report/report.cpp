#include "report/report.h"

#include <algorithm>

namespace warpsan {

Finding* Report::find_or_insert(Entry& entry) {
  const Finding& finding = entry.finding;
  std::set<Place> places;
  for (std::size_t i = 0; i < std::min<std::size_t>(2, finding.locations.size()); ++i) {
    const Location& at = finding.locations[i];
    places.emplace(at.file, at.line, at.column);
  }
  if (finding.locations.empty()) places.emplace(finding.message, 0, 0);
  const bool is_suppressed = !entry.suppressed_by.empty();
  std::vector<Entry>& list = is_suppressed ? suppressed_ : entries_;
  const auto [known, is_new] =
      index_.try_emplace({finding.kind, std::move(places), is_suppressed}, list.size());
  if (is_new) {
    list.push_back(std::move(entry));
    return nullptr;
  }
  list[known->second].rules.merge(entry.rules);
  return &list[known->second].finding;
}

bool Report::add(Entry entry) {
  const std::size_t before = entries_.size();
  Finding* known = find_or_insert(entry);
  if (known != nullptr) {
    known->count += entry.finding.count;
    for (const int rank : entry.finding.ranks)
      if (std::ranges::count(known->ranks, rank) == 0) known->ranks.push_back(rank);
  }
  return entries_.size() > before;
}

bool Report::merge(Entry entry) {
  const std::size_t before = entries_.size();
  Finding* known = find_or_insert(entry);
  if (known != nullptr) known->count = std::max(known->count, entry.finding.count);
  return entries_.size() > before;
}

void Report::keep_notes_of(const Report& other) {
  std::erase_if(notes, [&](const std::string& note) { return std::ranges::count(other.notes, note) == 0; });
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
