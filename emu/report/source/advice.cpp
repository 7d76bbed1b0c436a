#include "report/source/advice.h"

#include <fmt/core.h>

#include <algorithm>

#include "report/source/gaps.h"

namespace warpsan::source {
namespace {

std::string describe(const Gap& gap, const Finding& finding) {
  const auto& [file, tokens, bodies] = *gap.beside.file;
  const auto line_of = [&](std::size_t token) {
    const std::string_view before = std::string_view(tokens.text()).substr(0, tokens.begin(token));
    return fmt::format("{}{}", file == finding.locations[0].file ? "line " : file + ":",
                       std::ranges::count(before, '\n') + 1);
  };
  const Span statement = gap.beside.statement().all;
  const std::size_t next = gap.is_after ? statement.last + 1 : statement.first;
  if (gap.closes_loop) return fmt::format("after {}, at the end of the loop", line_of(next - 1));
  return line_of(next - 1) == line_of(next)
             ? "between the two on " + line_of(next)
             : fmt::format("between {} and {}", line_of(next - 1), line_of(next));
}

// As in `x += y`, `++x` and `x = x + y`: both accesses are to the target of one statement.
bool updates_one_place(const Place& a, const Place& b) {
  if (&a.statement() != &b.statement()) return false;
  const Tokens& tokens = a.tokens();
  const auto [write, read] = std::minmax(a.token, b.token);
  if (write == read)
    return tokens.is(write, {"++", "--"}) || (tokens.is_assignment(write) && tokens[write] != "=");
  const std::size_t first = a.statement().all.first, length = write - first;
  return tokens[write] == "=" && read <= write + length &&
         tokens.spelling({first, write - 1}) == tokens.spelling({write + 1, write + length});
}

}  // namespace

void advise(Finding& finding, Sources& sources) {
  const auto remedy = std::ranges::find_if(
      finding.remedies, [](const Remedy& each) { return each.type <= Remedy::Type::atomic; });
  if (remedy == finding.remedies.end() || !finding.fix.empty() || remedy->at.size() < 2) return;
  const Stack a = sources.stack_of(remedy->at[0]), b = sources.stack_of(remedy->at[1]);
  if (a.empty() || b.empty()) return;
  if (updates_one_place(a.back(), b.back())) {
    finding.fix = "if each thread updates this value, use an atomic";
    return;
  }
  // Within one statement a barrier has no place, and one at the end of its loop would mend only half.
  if (remedy->type == Remedy::Type::atomic ||
      (a.size() == b.size() && std::ranges::equal(a, b, {}, &Place::path, &Place::path)))
    return;
  const std::vector<Gap> gaps = gaps_between(a, b);
  if (gaps.empty()) return;
  if (gaps.front().is_uniform)
    finding.fix = "put __syncthreads() " + describe(gaps.front(), finding);
  else if (remedy->type == Remedy::Type::warp_barrier)
    finding.fix = "if only lanes of one warp share it, put __syncwarp() " + describe(gaps.front(), finding);
}

}  // namespace warpsan::source
