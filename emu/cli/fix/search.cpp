#include "cli/fix/search.h"

#include <algorithm>
#include <set>

#include "cli/fix/candidates.h"

namespace warpsan::fix {
namespace {

constexpr std::size_t most_trials = 60;

auto places_of(const std::vector<Location>& locations, bool has_columns) {
  std::set<std::tuple<std::string, std::uint32_t, std::uint32_t>> places;
  for (std::size_t n = 0; n < std::min<std::size_t>(2, locations.size()); ++n)
    places.emplace(locations[n].file, locations[n].line, has_columns ? locations[n].column : 0);
  return places;
}

// A race that lacked two fences and now lacks one is not the same.
bool is_unchanged(const Finding& a, const Finding& b) {
  const auto same_remedy = [](const Remedy& x, const Remedy& y) {
    return x.type == y.type && places_of(x.at, true) == places_of(y.at, true);
  };
  return a.kind == b.kind && places_of(a.locations, true) == places_of(b.locations, true) &&
         std::ranges::equal(a.remedies, b.remedies, same_remedy) && b.count >= a.count;
}

bool is_race(Kind kind) { return kind <= Kind::volatile_race; }

class Search {
 public:
  Search(const Findings& findings, source::Sources& sources, const Trial& trial)
      : original_(findings), sources_(sources), trial_(trial), best_{{}, findings} {}

  Solution run() {
    go_on({{}, original_});
    for (std::size_t n = best_.edits.size(); n-- > 0 && best_.edits.size() > 1;) {
      std::vector<Edit> fewer = best_.edits;
      fewer.erase(fewer.begin() + static_cast<std::ptrdiff_t>(n));
      if (const std::optional<Findings>& left = outcome_of(fewer);
          left && adds_none(*left) && left->size() <= best_.remaining.size())
        best_ = {std::move(fewer), *left};
    }
    return best_;
  }

 private:
  const std::optional<Findings>& outcome_of(const std::vector<Edit>& edits) {
    const Draft draft(edits, sources_);
    const auto [known, is_new] = outcomes_.try_emplace(draft.texts());
    if (is_new) known->second = trial_(draft);
    return known->second;
  }

  [[nodiscard]] bool adds_none(const Findings& findings) const {
    return std::ranges::all_of(findings, [&](const Finding& each) { return is_among(each, original_); });
  }

  static bool is_progress(const Finding& target, const Findings& before, const Findings& after) {
    return std::ranges::all_of(after, [&](const Finding& finding) {
      return !is_unchanged(target, finding) && std::ranges::any_of(before, [&](const Finding& old) {
        return old.kind == finding.kind || (is_race(old.kind) && is_race(finding.kind));
      });
    });
  }

  // Returns whether the search is over.
  bool go_on(const Solution& state) {
    if (state.remaining.size() < best_.remaining.size() && adds_none(state.remaining)) best_ = state;
    if (state.remaining.empty()) return true;
    for (const Finding& target : state.remaining) {
      bool has_moved = false;
      for (const Edit& edit : candidates_for(target, sources_)) {
        if (outcomes_.size() >= most_trials) return true;
        if (std::ranges::any_of(state.edits, [&](const Edit& other) { return clash(edit, other); })) continue;
        std::vector<Edit> edits = state.edits;
        edits.push_back(edit);
        const std::size_t tried = outcomes_.size();
        const std::optional<Findings>& after = outcome_of(edits);
        if (outcomes_.size() == tried || !after || !is_progress(target, state.remaining, *after)) continue;
        if (go_on({std::move(edits), *after})) return true;
        has_moved = true;
      }
      if (has_moved) break;  // The other findings were tried from there.
    }
    return false;
  }

  const Findings& original_;
  source::Sources& sources_;
  const Trial& trial_;
  Solution best_;
  std::map<std::map<std::string, std::string>, std::optional<Findings>> outcomes_;
};

}  // namespace

bool is_among(const Finding& finding, const Findings& findings) {
  return std::ranges::any_of(findings, [&](const Finding& other) {
    return other.kind == finding.kind &&
           places_of(other.locations, false) == places_of(finding.locations, false);
  });
}

Solution search(const Findings& findings, source::Sources& sources, const Trial& trial) {
  return Search(findings, sources, trial).run();
}

}  // namespace warpsan::fix
