// Version 1 of the suppression file: rules that say which findings to leave out.
//
// Invariant: the rule that rule_for() gives for a finding matches that finding, and no rule matches an
// `unsupported` one.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "model/words.h"
#include "report/report.h"

namespace warpsan {

class Suppressions {
 public:
  // Throws UsageError, with the file and the line, if one cannot be read or understood.
  explicit Suppressions(const Words& files);

  // Fills in the entry's `rules` and `suppressed_by`, and notes that the rules which match it are in use.
  void judge(Entry& entry);
  [[nodiscard]] bool covers(const Finding& finding) const;

  // A note for each rule that has matched nothing.
  [[nodiscard]] Words unused() const;

 private:
  struct Rule {
    std::string place;  // "ci.supp:3"
    std::string text;
    std::optional<Kind> kind{};
    std::optional<std::string> kernel{};
    std::optional<std::string> file{};
    std::optional<std::string> function{};
    std::optional<std::string> at{};     // The function that holds the access itself.
    std::optional<std::string> other{};  // A function on the other side of a race.
    bool used = false;

    void set(const std::string& field);
    [[nodiscard]] bool matches(const Finding& finding) const;
  };

  void read(const std::string& file);

  std::vector<Rule> rules_;
  std::filesystem::path folder_;  // The working folder at the start.
};

// The narrowest rule that outlives edits: it has no line, and no folder outside `folder`.
std::string rule_for(const Finding& finding, const std::filesystem::path& folder);

// What to append to a suppression file that holds `old` so that it covers the report's findings.
std::string render_new_rules(const Report& report, const std::string& old);

}  // namespace warpsan
