#include "cli/diagnostics.h"

#include <set>

namespace warpsan {
namespace {

constexpr std::string_view colour_reset = "\033[0m";

bool has(std::string_view line, std::string_view part) { return line.find(part) != std::string_view::npos; }

// "   12 | puts("error: ...");" is source, whatever it says.
bool shows_source(std::string_view line) {
  const std::size_t bar = line.find_first_not_of(" 0123456789");
  return bar != std::string_view::npos && line[bar] == '|';
}

// "2 errors generated when compiling for host."
bool is_count(std::string_view line) { return has(line, " generated") && !has(line, ":"); }

}  // namespace

std::string merge_diagnostics(const Words& outputs) {
  std::string merged;
  std::set<std::string> seen;
  for (const std::string& output : outputs) {
    bool is_new = true;
    std::string include_stack;  // It comes before the line that tells whether it is wanted.
    for (const std::string& whole_line : split_at(output, '\n')) {
      // Clang ends a colour only at the start of the next line.
      const bool resets = whole_line.starts_with(colour_reset);
      const std::string line = whole_line.substr(resets ? colour_reset.size() : 0);
      if (resets) merged += colour_reset;
      const bool is_source = shows_source(line);
      if (!is_source && is_count(line)) continue;
      if (!is_source && has(line, "In file included from ")) {
        if (!has(line, "<built-in>")) include_stack += line + '\n';
        continue;
      }
      if (!is_source && (has(line, "error: ") || has(line, "warning: "))) is_new = seen.insert(line).second;
      if (is_new) merged += include_stack + line + '\n';
      include_stack.clear();
    }
  }
  return merged;
}

}  // namespace warpsan
