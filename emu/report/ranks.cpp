#include "report/ranks.h"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>
#include <sstream>
#include <utility>

#include "model/options.h"
#include "report/json.h"

namespace warpsan {
namespace {

Entry with_ranks_named(Entry entry) {
  std::vector<int>& ranks = entry.finding.ranks;
  std::ranges::sort(ranks);
  ranks.erase(std::unique(ranks.begin(), ranks.end()), ranks.end());
  std::string& context = entry.finding.context;
  context = fmt::format("rank{} {}{}{}", ranks.size() == 1 ? "" : "s",
                        block_list({ranks.begin(), ranks.end()}), context.empty() ? "" : "; ", context);
  return entry;
}

}  // namespace

Report merge_ranks(const std::vector<Report>& ranks) {
  Report all;
  for (int rank = 0; std::cmp_less(rank, ranks.size()); ++rank) {
    for (const auto* list : {&ranks[rank].entries(), &ranks[rank].suppressed()}) {
      for (Entry entry : *list) {
        if (entry.finding.ranks.empty()) entry.finding.ranks = {rank};
        all.add(std::move(entry));
      }
    }
  }
  Report named;
  named.seed = ranks.front().seed;
  named.notes = ranks.front().notes;
  for (const Report& rank : ranks) {
    named.keep_notes_of(rank);
    if (!rank.profile) continue;
    if (!named.profile) named.profile.emplace();
    for (const auto& [kernel, costs] : *rank.profile) (*named.profile)[kernel] += costs;
  }
  for (const auto* list : {&all.entries(), &all.suppressed()})
    for (const Entry& entry : *list) named.add(with_ranks_named(entry));
  named.ending = Ending::exited;
  for (const Ending ending : {Ending::running, Ending::interrupted, Ending::crashed, Ending::timed_out})
    if (std::ranges::count(ranks, ending, &Report::ending) > 0) named.ending = ending;
  return named;
}

std::filesystem::path rank_report_file(const std::filesystem::path& folder, int rank) {
  return folder / fmt::format("{}.json", rank);
}

std::vector<Report> read_rank_reports(const std::filesystem::path& folder, int ranks) {
  std::vector<Report> reports;
  for (int rank = 0; rank < ranks; ++rank) {
    std::ostringstream text;
    text << std::ifstream(rank_report_file(folder, rank)).rdbuf();
    reports.push_back(read_json(text.str()).value_or(Report()));
  }
  return reports;
}

}  // namespace warpsan
