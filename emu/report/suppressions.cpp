#include "report/suppressions.h"

#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <map>

#include "model/patterns.h"
#include "report/text.h"

namespace warpsan {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

// A comment may hold a lone quote, so it goes before the line is split.
std::string_view without_comment(std::string_view line) {
  char open_quote = 0;
  for (std::size_t i = 0; i < line.size(); ++i) {
    const char c = line[i];
    if (c == '\\' && open_quote != '\'')
      ++i;
    else if (open_quote != 0)
      open_quote = c == open_quote ? '\0' : open_quote;
    else if (c == '\'' || c == '"')
      open_quote = c;
    else if (c == '#' && (i == 0 || line[i - 1] == ' ' || line[i - 1] == '\t'))
      return line.substr(0, i);
  }
  return line;
}

// A rule has one line, and a file is valid UTF-8. What cannot be written so becomes '?', which matches it.
std::string field(std::string_view name, const std::string& value) {
  std::string pattern;
  for (const char c : value)
    pattern += std::strchr("*?[\\", c) != nullptr ? std::string{'\\', c} : std::string{c};
  return value.empty() ? "" : fmt::format(" {}={}", name, join_words({printable(pattern)}));
}

bool any_frame(const Location& location, const auto& test) {
  return test(location) || std::ranges::any_of(location.callers, test) ||
         std::ranges::any_of(location.inside, test);
}

}  // namespace

void Suppressions::Rule::set(const std::string& field) {
  const std::size_t equals = field.find('=');
  const std::string name = field.substr(0, equals);
  const std::map<std::string_view, std::optional<std::string>*> patterns{
      {"kernel", &kernel}, {"file", &file}, {"function", &function}, {"at", &at}, {"other", &other}};
  if (equals == std::string::npos || (name != "kind" && !patterns.contains(name)))
    throw UsageError(
        fmt::format("expected kind=, kernel=, file=, function=, at= or other=; got '{}'", field));
  const std::string value = field.substr(equals + 1);
  if (value.empty()) throw UsageError(fmt::format("{}= has no value", name));
  const auto once = [&](auto& slot, const auto& given) {
    if (slot) throw UsageError(fmt::format("{}= is given twice; write two rules", name));
    slot = given;
  };
  if (name != "kind") return once(*patterns.at(name), value);
  const std::optional<Kind> named = kind_named(value);
  if (!named) throw UsageError(fmt::format("unknown kind '{}'; 'warpsan explain' lists them", value));
  if (named == Kind::unsupported)
    throw UsageError("'unsupported' cannot be suppressed: the program was not checked past it");
  once(kind, *named);
}

bool Suppressions::Rule::matches(const Finding& finding) const {
  if (finding.kind == Kind::unsupported || (kind && kind != finding.kind) ||
      (kernel && !matches_name(*kernel, finding.kernel)))
    return false;
  const auto is_in = [&](const auto& frame) {
    return (!file || matches_path(*file, frame.file)) &&
           (!function || matches_name(*function, frame.function));
  };
  const auto is_other = [&](const auto& frame) { return matches_name(*other, frame.function); };
  const std::size_t sides = std::min<std::size_t>(2, finding.locations.size());
  for (std::size_t side = 0; side < sides; ++side) {
    const Location& here = finding.locations[side];
    if (any_frame(here, is_in) &&
        (!at || matches_name(*at, here.inside.empty() ? here.function : here.inside.front().function)) &&
        (!other || (sides == 2 && any_frame(finding.locations[1 - side], is_other))))
      return true;
  }
  return !file && !function && !at && !other;
}

Suppressions::Suppressions(const Words& files) {
  std::error_code error;
  folder_ = fs::current_path(error);
  for (const std::string& file : files) read(file);
}

void Suppressions::read(const std::string& file) {
  std::ifstream lines(file, std::ios::binary);
  unsigned number = 0;
  bool optional = false;
  for (std::string line; std::getline(lines, line);) {
    if (++number == 1 && line.starts_with(byte_order_mark)) line.erase(0, byte_order_mark.size());
    Rule rule{fmt::format("{}:{}", file, number), ""};
    try {
      if (line.find('\0') != std::string::npos) throw UsageError("this is not UTF-8 text");
      if (const std::size_t end = line.find_last_not_of(" \t\r");
          end != std::string::npos && line.find('\r') < end)
        throw UsageError("its lines end in CR alone; save it with LF or CRLF line ends");
      const Words words = split_words(without_comment(line));
      optional |= words == Words{"optional"};
      if (words.empty() || words == Words{"version", "1"} || words == Words{"optional"}) continue;
      if (words.front() == "version") throw UsageError("this release of warpsan reads only 'version 1'");
      for (const std::string& word : words) rule.set(word);
      rule.text = without_comment(line);
      rule.used = optional;
    } catch (const UsageError& error) {
      throw UsageError(fmt::format("{}: {}", rule.place, printable(error.what())));
    }
    rule.text.erase(rule.text.find_last_not_of(" \t\r") + 1).erase(0, rule.text.find_first_not_of(" \t"));
    rules_.push_back(std::move(rule));
  }
  if (!lines.eof())
    throw UsageError(fmt::format("cannot read the suppressions in '{}': {}", file, std::strerror(errno)));
}

void Suppressions::judge(Entry& entry) {
  if (entry.finding.kind != Kind::unsupported) entry.rules = {rule_for(entry.finding, folder_)};
  for (Rule& rule : rules_) {
    if (!rule.matches(entry.finding)) continue;
    rule.used = true;
    if (entry.suppressed_by.empty()) entry.suppressed_by = rule.place;
  }
}

bool Suppressions::covers(const Finding& finding) const {
  return std::ranges::any_of(rules_, [&](const Rule& rule) { return rule.matches(finding); });
}

Words Suppressions::unused() const {
  Words notes;
  for (const Rule& rule : rules_)
    if (!rule.used) notes.push_back(fmt::format("{}: unused suppression: {}", rule.place, rule.text));
  return notes;
}

std::string rule_for(const Finding& finding, const fs::path& folder) {
  std::string rule = fmt::format("kind={}{}", name_of(finding.kind),
                                 field("kernel", without_template_arguments(finding.kernel)));
  if (finding.locations.empty()) return rule;
  // Either access of a race may come first, and the rule must not depend on which did.
  const bool is_race = finding.kind <= Kind::volatile_race && finding.locations.size() > 1;
  const Location& at = std::min(finding.locations[0], finding.locations[is_race ? 1 : 0],
                                [](const Location& a, const Location& b) {
                                  return std::tie(a.file, a.function) < std::tie(b.file, b.function);
                                });
  const fs::path file =
      fs::path(at.file).is_absolute() ? fs::path(at.file).lexically_relative(folder) : at.file.c_str();
  return rule + field("file", file.empty() || *file.begin() == ".." ? fs::path(at.file).filename() : file) +
         field("function", without_template_arguments(at.function));
}

std::string render_new_rules(const Report& report, const std::string& old) {
  std::string text = old.empty() ? "# Findings that warpsan leaves out with --suppress.\nversion 1\n"
                     : old.ends_with('\n') ? ""
                                           : "\n";
  std::set<std::string> known;
  for (std::string line : split_at(old, '\n')) known.insert(line.erase(line.find_last_not_of(" \t\r") + 1));
  for (const Entry& entry : report.entries()) {
    std::string rules;
    for (const std::string& rule : entry.rules)
      if (known.insert(rule).second) rules += rule + "\n";
    if (!rules.empty()) text += fmt::format("\n# {}\n{}", printable(entry.finding.message), rules);
  }
  return text;
}

}  // namespace warpsan
