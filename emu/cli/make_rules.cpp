#include "cli/make_rules.h"

namespace warpsan {

Words read_prerequisites(std::string_view rules) {
  const std::size_t colon = rules.find(": ");
  if (colon == std::string_view::npos) return {};
  Words files(1);
  for (std::size_t i = colon + 2; i < rules.size() && rules[i] != '\n'; ++i) {
    const std::string_view pair = rules.substr(i, 2);
    if (pair == "\\\n")
      ++i;
    else if (pair == "\\ " || pair == "\\#" || pair == "$$")
      files.back() += rules[++i];
    else if (rules[i] == ' ')
      files.emplace_back();
    else
      files.back() += rules[i];
  }
  std::erase(files, "");
  return files;
}

std::string escape_for_make(std::string_view file) {
  std::string escaped;
  for (const char c : file) {
    if (c == ' ' || c == '#') escaped += '\\';
    if (c == '$') escaped += '$';
    escaped += c;
  }
  return escaped;
}

std::string render_rule(const std::string& target, const Words& prerequisites, bool phony) {
  std::string rule = target + ":";
  for (const std::string& file : prerequisites) rule += " \\\n  " + escape_for_make(file);
  rule += "\n";
  for (std::size_t i = 1; phony && i < prerequisites.size(); ++i)
    rule += "\n" + escape_for_make(prerequisites[i]) + ":\n";
  return rule;
}

}  // namespace warpsan
