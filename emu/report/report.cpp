#include "report/report.h"

#include <algorithm>

namespace warpsan {
namespace {

constexpr std::string_view folded_note = "also ";

bool has_place(const Finding& finding, const Location& at) {
  return std::ranges::any_of(finding.locations, [&](const Location& own) {
    return std::tie(own.file, own.line, own.column) == std::tie(at.file, at.line, at.column);
  });
}

bool is_folded_into(const Finding& part, const Finding& whole) {
  const auto is_folded = [](const Location& at) { return at.note.starts_with(folded_note); };
  return !part.locations.empty() && std::ranges::any_of(whole.locations, is_folded) &&
         has_place(whole, part.locations[0]) &&
         has_place(whole, part.locations[part.locations.size() > 1 ? 1 : 0]);
}

// Another schedule may meet the pairs of one cause in another order.
bool overlap(const Finding& a, const Finding& b) {
  return a.kind == b.kind && a.kernel == b.kernel && (is_folded_into(a, b) || is_folded_into(b, a));
}

}  // namespace

void fold(Entry other, Entry& entry) {
  entry.finding.count += other.finding.count;
  entry.rules.merge(other.rules);
  other.finding.locations.resize(std::min<std::size_t>(2, other.finding.locations.size()));
  for (Location& at : other.finding.locations) {
    at.note = std::string(folded_note) + at.note;
    if (!has_place(entry.finding, at)) entry.finding.locations.push_back(std::move(at));
  }
}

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
  const std::size_t number =
      is_suppressed ? list.size() : std::ranges::find_if(list, [&](const Entry& other) {
                                      return overlap(finding, other.finding);
                                    }) - list.begin();
  const auto known = index_.try_emplace({finding.kind, std::move(places), is_suppressed}, number).first;
  if (known->second == list.size()) {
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
