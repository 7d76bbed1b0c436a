#include "report/json.h"

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "model/words.h"
#include "report/json_parts.h"

namespace warpsan {

using Json = nlohmann::ordered_json;

// Plain data, because reports are still written after static destructors have run. In the order of Ending.
constexpr std::array<std::string_view, 5> ending_names{"running", "exited", "crashed", "interrupted",
                                                       "timed-out"};

namespace {

constexpr int deepest_nesting = 64;

Json to_json(const std::vector<Caller>& stack) {
  Json frames = Json::array();
  for (const auto& [file, line, column, function] : stack)
    frames.push_back({{"file", file}, {"line", line}, {"column", column}, {"function", function}});
  return frames;
}

std::vector<Caller> read_stack(const Json& frames) {
  std::vector<Caller> stack;
  for (const Json& call : frames)
    stack.push_back({call.at("file"), call.at("line"), call.at("column"), call.at("function")});
  return stack;
}

Json to_json(const Location& at) {
  Json location{
      {"file", at.file}, {"line", at.line},         {"column", at.column},           {"role", at.role},
      {"note", at.note}, {"function", at.function}, {"callers", to_json(at.callers)}};
  if (!at.inside.empty()) location["inside"] = to_json(at.inside);
  return location;
}

Location read_location(const Json& at) {
  return {at.at("file"),
          at.at("line"),
          at.at("column"),
          at.at("role"),
          at.at("note"),
          at.at("function"),
          read_stack(at.at("callers")),
          read_stack(at.value("inside", Json::array()))};
}

Json to_json(const std::vector<Entry>& entries, const Report& report) {
  Json findings = Json::array();
  for (const Entry& entry : entries) {
    const Finding& finding = entry.finding;
    Json locations = Json::array();
    for (const Location& at : finding.locations) locations.push_back(to_json(at));
    findings.push_back({{"kind", name_of(finding.kind)},
                        {"severity", report.severity(entry) == Severity::error ? "error" : "warning"},
                        {"message", finding.message},
                        {"kernel", finding.kernel},
                        {"count", finding.count},
                        {"locations", std::move(locations)},
                        {"context", finding.context},
                        {"why", finding.why},
                        {"fix", finding.fix},
                        {"replay", entry.replays},
                        {"suppress", entry.rules}});
    if (finding.picture.index() != 0) findings.back()["picture"] = picture_to_json(finding.picture);
    for (const auto& [type, places, code] : finding.remedies) {
      Json& remedy = findings.back()["remedies"].emplace_back(Json{{"type", type}, {"code", code}});
      for (const Location& at : places) remedy["at"].push_back(to_json(at));
    }
    if (!finding.ranks.empty()) findings.back()["ranks"] = finding.ranks;
    if (!entry.suppressed_by.empty()) findings.back()["suppressed_by"] = entry.suppressed_by;
  }
  return findings;
}

std::optional<Entry> read_entry(const Json& item) {
  const std::optional<Kind> kind = kind_named(item.at("kind").get<std::string>());
  if (!kind) return std::nullopt;
  Finding finding{.kind = *kind,
                  .message = item.at("message"),
                  .kernel = item.at("kernel"),
                  .count = item.at("count"),
                  .context = item.at("context"),
                  .why = item.at("why"),
                  .fix = item.at("fix")};
  if (item.contains("ranks")) item.at("ranks").get_to(finding.ranks);
  for (const Json& at : item.at("locations")) finding.locations.push_back(read_location(at));
  for (const Json& each : item.value("remedies", Json::array())) {
    Remedy& remedy = finding.remedies.emplace_back(Remedy{each.at("type"), {}, each.at("code")});
    for (const Json& at : each.at("at")) remedy.at.push_back(read_location(at));
  }
  if (item.contains("picture")) finding.picture = picture_from_json(item.at("picture"));
  return Entry{std::move(finding), item.at("replay").get<std::vector<std::string>>(),
               item.at("suppress").get<std::set<std::string>>(), item.value("suppressed_by", "")};
}

}  // namespace

std::string render_json(const Report& report) {
  Json json{{"version", 1},
            {"seed", report.seed},
            {"ending", ending_names[static_cast<std::size_t>(report.ending)]},
            {"findings", to_json(report.entries(), report)},
            {"suppressed", to_json(report.suppressed(), report)},
            {"notes", report.notes}};
  if (!report.patch.diff.empty()) json["patch"] = report.patch.diff;
  if (report.profile) json["profile"] = profile_to_json(*report.profile);
  if (const std::optional<ShardRecord>& shard = report.shard)
    json["shard"] = {{"number", shard->index + 1},        {"count", shard->count},
                     {"exploration", shard->exploration}, {"schedules", shard->schedules},
                     {"strict", shard->is_strict},        {"status", shard->status},
                     {"cut_short", shard->is_cut_short},  {"remarks", shard->remarks}};
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

std::optional<Report> read_json(std::string_view text) try {
  const Json json = Json::parse(text, [](int depth, Json::parse_event_t, Json&) {
    if (depth > deepest_nesting)
      throw UsageError("it nests deeper than " + std::to_string(deepest_nesting) + " levels");
    return true;
  });
  Report report;
  report.seed = json.at("seed");
  const auto ending = std::ranges::find(ending_names, json.at("ending").get<std::string>());
  if (ending == ending_names.end()) return std::nullopt;
  report.ending = static_cast<Ending>(ending - ending_names.begin());
  json.at("notes").get_to(report.notes);
  if (json.contains("profile")) report.profile = profile_from_json(json.at("profile"));
  if (const auto shard = json.find("shard"); shard != json.end())
    report.shard = ShardRecord{shard->at("number").get<unsigned>() - 1,
                               shard->at("count"),
                               shard->at("exploration"),
                               shard->at("schedules"),
                               shard->at("strict"),
                               shard->at("status"),
                               shard->at("cut_short"),
                               shard->at("remarks").get<std::vector<std::string>>()};
  for (const char* list : {"findings", "suppressed"})
    for (const Json& item : json.at(list)) {
      std::optional<Entry> entry = read_entry(item);
      if (!entry) return std::nullopt;
      report.add(std::move(*entry));
    }
  return report;
} catch (const Json::exception&) {
  return std::nullopt;
}

}  // namespace warpsan
