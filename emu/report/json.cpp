#include "report/json.h"

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

namespace warpsan {

using Json = nlohmann::ordered_json;

// Plain data, because reports are still written after static destructors have run. In the order of Ending.
constexpr std::array<std::string_view, 5> ending_names{"running", "exited", "crashed", "interrupted",
                                                       "timed-out"};

std::string render_json(const Report& report) {
  Json findings = Json::array();
  for (const Entry& entry : report.entries()) {
    const Finding& finding = entry.finding;
    Json locations = Json::array();
    for (const Location& at : finding.locations)
      locations.push_back({{"file", at.file},
                           {"line", at.line},
                           {"column", at.column},
                           {"role", at.role},
                           {"note", at.note}});
    findings.push_back({{"kind", name_of(finding.kind)},
                        {"severity", report.severity(entry) == Severity::error ? "error" : "warning"},
                        {"message", finding.message},
                        {"kernel", finding.kernel},
                        {"count", finding.count},
                        {"locations", std::move(locations)},
                        {"context", finding.context},
                        {"why", finding.why},
                        {"fix", finding.fix},
                        {"replay", entry.replays}});
  }
  const Json json{{"version", 1},
                  {"seed", report.seed},
                  {"ending", ending_names[static_cast<std::size_t>(report.ending)]},
                  {"findings", std::move(findings)}};
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

std::optional<Report> read_json(std::string_view text) try {
  const Json json = Json::parse(text);
  Report report;
  report.seed = json.at("seed");
  const auto ending = std::ranges::find(ending_names, json.at("ending").get<std::string>());
  if (ending == ending_names.end()) return std::nullopt;
  report.ending = static_cast<Ending>(ending - ending_names.begin());
  for (const Json& item : json.at("findings")) {
    const std::optional<Kind> kind = kind_named(item.at("kind").get<std::string>());
    if (!kind) return std::nullopt;
    Finding finding{.kind = *kind,
                    .message = item.at("message"),
                    .kernel = item.at("kernel"),
                    .count = item.at("count"),
                    .context = item.at("context"),
                    .why = item.at("why"),
                    .fix = item.at("fix")};
    for (const Json& at : item.at("locations"))
      finding.locations.push_back(
          {at.at("file"), at.at("line"), at.at("column"), at.at("role"), at.at("note")});
    report.add({std::move(finding), item.at("replay").get<std::vector<std::string>>()});
  }
  return report;
} catch (const Json::exception&) {
  return std::nullopt;
}

}  // namespace warpsan
