#include "report/sarif.h"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>
#include <nlohmann/json.hpp>

#include "report/explanations.h"

namespace warpsan {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

constexpr const char* source_root = "SRCROOT";

std::string percent_encoded(std::string_view path) {
  std::string uri;
  for (const unsigned char c : path) {
    const bool is_plain =
        c < 0x80 && (std::isalnum(c) != 0 || std::string_view("/-._~").find(c) != path.npos);
    uri += is_plain ? std::string(1, c) : fmt::format("%{:02X}", c);
  }
  return uri;
}

// In a SARIF message, braces are placeholders and "[a](b)" is a link.
Json message(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    if (c == '(' && escaped.ends_with(']')) escaped += ' ';
    escaped.append(c == '{' || c == '}' ? 2 : 1, c);
  }
  return {{"text", escaped}};
}

const char* level_of(Severity severity) { return severity == Severity::error ? "error" : "warning"; }

class Locations {
 public:
  explicit Locations(const fs::path& folder) : folder_(folder) {}

  template <class Frame>
  Json of(const Frame& at) {
    const fs::path file = (folder_ / at.file).lexically_normal();
    const fs::path near = file.lexically_relative(folder_);
    Json physical;
    physical["artifactLocation"] =
        near.empty() || *near.begin() == ".."
            ? Json{{"uri", "file://" + percent_encoded(file.native())}}
            : Json{{"uri", percent_encoded(near.native())}, {"uriBaseId", source_root}};
    if (at.line > 0) physical["region"]["startLine"] = at.line;
    if (at.line > 0 && at.column > 0)
      physical["region"]["startColumn"] = characters(file, at.line, at.column);
    Json location{{"physicalLocation", std::move(physical)}};
    if (!at.function.empty())
      location["logicalLocations"].push_back({{"fullyQualifiedName", at.function}, {"kind", "function"}});
    return location;
  }

 private:
  // The compiler counts bytes.
  std::uint32_t characters(const fs::path& file, std::uint32_t line, std::uint32_t column) {
    const auto [entry, is_new] = lines_.try_emplace(file);
    if (std::error_code error; is_new && is_regular_file(file, error)) {
      std::ifstream text(file, std::ios::binary);
      for (std::string next; std::getline(text, next);) entry->second.push_back(next);
    }
    if (line > entry->second.size()) return column;
    const std::string before = entry->second[line - 1].substr(0, column - 1);
    return column - (before.starts_with("\xEF\xBB\xBF") ? 1 : 0) -
           std::ranges::count_if(before, [](char c) { return (c & 0xC0) == 0x80; });
  }

  fs::path folder_;
  std::map<fs::path, std::vector<std::string>> lines_;
};

Json rules() {
  Json all = Json::array();
  for (std::size_t i = 0; i < kind_count; ++i) {
    const auto kind = static_cast<Kind>(i);
    all.push_back({{"id", name_of(kind)},
                   {"shortDescription", message(explanation_of(kind).summary)},
                   {"fullDescription", message(explanation_of(kind).cause)},
                   {"help", message(render_explanation(kind))},
                   {"defaultConfiguration", {{"level", level_of(severity_of(kind))}}}});
  }
  return all;
}

Json result_of(const Entry& entry, Severity severity, Locations& locations) {
  const Finding& finding = entry.finding;
  std::string text = finding.message;
  for (const auto& [label, value] :
       {std::pair("in", finding.context), {"why", finding.why}, {"fix", finding.fix}})
    if (!value.empty()) text += fmt::format("\n{}: {}", label, value);
  for (const std::string& replay : entry.replays) text += "\nreplay: " + replay;

  Json result{{"ruleId", name_of(finding.kind)},
              {"ruleIndex", static_cast<int>(finding.kind)},
              {"level", level_of(severity)},
              {"message", message(text)},
              {"occurrenceCount", std::max<std::uint64_t>(finding.count, 1)},
              {"properties", {{"kernel", finding.kernel}}}};
  for (std::size_t i = 0; i < finding.locations.size(); ++i) {
    const Location& at = finding.locations[i];
    Json location = locations.of(at);
    location["id"] = i;
    location["message"] = message(at.note.empty() ? at.role : at.note);
    result[i == 0 ? "locations" : "relatedLocations"].push_back(location);
    if (at.callers.empty()) continue;
    Json stack{{"message", location["message"]}};
    stack["frames"].push_back({{"location", locations.of(at)}});
    for (const Caller& caller : at.callers) stack["frames"].push_back({{"location", locations.of(caller)}});
    if (std::ranges::count(result["stacks"], stack) == 0) result["stacks"].push_back(std::move(stack));
  }
  // GitHub refuses a whole file for one result without a location.
  if (finding.locations.empty()) result["locations"].push_back(locations.of(Caller{".", 0, 0, {}}));
  return result;
}

Json fix_of(const Patch& patch, Locations& locations) {
  std::map<std::string, Json> of_files;
  for (const auto& [file, offset, length, text] : patch.replacements)
    of_files[file].push_back({{"deletedRegion", {{"byteOffset", offset}, {"byteLength", length}}},
                              {"insertedContent", {{"text", text}}}});
  Json fix{{"description", message("The patch that 'warpsan fix' has tried")}};
  for (const auto& [file, replacements] : of_files)
    fix["artifactChanges"].push_back(
        {{"artifactLocation", locations.of(Caller{file, 0, 0, {}})["physicalLocation"]["artifactLocation"]},
         {"replacements", replacements}});
  return fix;
}

}  // namespace

std::string render_sarif(const Report& report, const fs::path& folder) {
  Locations locations(folder);
  Json results = Json::array();
  for (const Entry& entry : report.entries())
    results.push_back(result_of(entry, report.severity(entry), locations));
  for (const std::size_t mended : report.patch.mended)
    results[mended]["fixes"].push_back(fix_of(report.patch, locations));

  Json notifications = Json::array();
  for (const std::string& note : report.notes)
    notifications.push_back({{"level", "note"}, {"message", message(note)}});
  if (report.ending != Ending::exited)
    notifications.push_back({{"level", "error"}, {"message", message("the program did not finish")}});

  Json run;
  run["tool"]["driver"] = {{"name", "warpsan"}, {"version", WARPSAN_VERSION}, {"rules", rules()}};
  run["invocations"].push_back({{"executionSuccessful", report.ending == Ending::exited},
                                {"toolExecutionNotifications", std::move(notifications)}});
  run["originalUriBaseIds"][source_root]["uri"] = "file://" + percent_encoded((folder / "").native());
  run["columnKind"] = "unicodeCodePoints";
  run["results"] = std::move(results);
  const Json log{
      {"$schema",
       "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"},
      {"version", "2.1.0"},
      {"runs", Json::array({std::move(run)})}};
  return log.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace warpsan
