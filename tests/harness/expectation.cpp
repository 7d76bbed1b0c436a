#include "expectation.h"

#include <algorithm>
#include <sstream>

namespace warpsan {
namespace {

std::set<Kind> read_kinds(std::string list) {
  std::ranges::replace(list, ',', ' ');
  std::set<Kind> kinds;
  for (const std::string& name : split_words(list)) {
    const std::optional<Kind> kind = kind_named(name);
    if (!kind && name != "clean") throw UsageError("unknown kind '" + name + "'");
    if (kind) kinds.insert(*kind);
  }
  return kinds;
}

}  // namespace

Expectation Expectation::read(const fs::path& source) {
  Expectation result;
  result.output = read_file(fs::path(source).replace_extension(".expected"));
  result.explores = source.parent_path().filename() == "schedules";
  bool has_verdict = result.output.has_value();

  std::istringstream text(read_file(source).value());
  std::uint32_t number = 1;
  for (std::string line; std::getline(text, line); ++number) {
    if (line.find("// <- here") != std::string::npos) result.marked_lines.insert(number);
    if (line.starts_with('#') && line.find("FIXED") != std::string::npos) result.has_fix = true;
    const std::size_t colon = line.find(": ");
    if (!line.starts_with("// ") || colon == std::string::npos) continue;
    const std::string key = line.substr(3, colon - 3), value = line.substr(colon + 2);
    has_verdict |= key == "expect" || key == "compile-error";
    if (key == "expect") result.kinds.merge(read_kinds(value));
    if (key == "also") result.also.merge(read_kinds(value));
    if (key == "may-warn") result.may_warn.merge(read_kinds(value));
    if (key == "says") result.says.push_back(value);
    if (key == "compile-error") result.compile_error = value;
    if (key == "flags") append(result.flags, split_words(value));
    if (key == "ranks") append(result.flags, {"--ranks", value});
    result.needs_mpi |= key == "ranks";
    if (key == "env") append(result.environment, split_words(value));
    if (key == "seeds") result.seeds = std::max(1, std::stoi(value));
    if (key == "explore") result.explores = value == "yes";
    if (key == "needs") result.needs_cccl3 = value == "cccl3";
  }
  if (!has_verdict) throw UsageError("there is no '// expect:' line");
  if (!result.kinds.empty() && result.marked_lines.empty() && result.says.empty())
    throw UsageError("no line is marked '// <- here'");
  return result;
}

}  // namespace warpsan
