#include "cli/fix/fix.h"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>

#include "cli/explore/explore.h"
#include "cli/fix/search.h"
#include "cli/script.h"
#include "cli/toolchain.h"
#include "report/report_files.h"
#include "report/text.h"

namespace warpsan {
namespace {

using namespace fix;

// An edit may make the program hang. A trial gets this long, or so many times as long as the first
// exploration.
constexpr double least_seconds = 20, slowdown = 10;

// Errors first: warnings often follow from them.
Findings findings_in(const Report& report) {
  Findings findings;
  for (const Entry& entry : report.entries()) findings.push_back(entry.finding);
  std::ranges::stable_partition(
      findings, [](const Finding& each) { return severity_of(each.kind) == Severity::error; });
  return findings;
}

std::optional<Findings> try_draft(const Draft& draft, Invocation invocation, const Report& original,
                                  SharedInput& input) try {
  invocation.changed_files = draft.texts();
  const Report report = explore_in_private(invocation, input);
  Findings findings = findings_in(report);
  // Findings hide the program's own status. Without them it must be 0, or what it was.
  const bool fails =
      findings.empty() && report.shard->status != 0 && report.shard->status != original.shard->status;
  if (fails || (report.ending != Ending::exited && report.ending != original.ending)) return std::nullopt;
  for (Finding& finding : findings) draft.map_back(finding);
  return findings;
} catch (const BuildFailed&) {
  return std::nullopt;
}

void tell(const Report& report, const Solution& solution, bool applies) {
  const TextStyle style = TextStyle::for_stderr();
  for (Finding finding : solution.remaining) {
    const Severity severity = severity_of(finding.kind);
    fmt::print(stderr, "{}\n", render_text({std::move(finding)}, severity, style));
  }
  const std::string scope = fmt::format("in {} schedules", report.shard->schedules);
  if (report.entries().empty())
    fmt::print(stderr, "warpsan: nothing to mend: no findings {}\n", scope);
  else if (solution.edits.empty())
    fmt::print(stderr, "warpsan: no edit that was tried removes a finding\n");
  else
    fmt::print(stderr, "warpsan: with this patch{}, {} {}\n", applies ? ", now applied" : "",
               solution.remaining.empty() ? "there are no findings" : "the findings above remain", scope);
}

}  // namespace

int fix_program(Invocation invocation) {
  const bool applies = std::erase(invocation.operands, "--apply") > 0;
  const Options options = invocation.options;
  if (options.shard || options.profile) throw UsageError("--shard and --profile are not for 'warpsan fix'");
  if (names_script(invocation.operands))
    throw UsageError("'warpsan fix' edits CUDA C++ files, not Python programs");
  if (names_built_program(invocation.operands)) throw UsageError("'warpsan fix' needs the program's sources");
  const ReportFiles files(options);
  invocation.options.ungrouped = true;

  SharedInput input;
  const auto start = std::chrono::steady_clock::now();
  Report report = explore_in_private(invocation, input);
  if (report.entries().empty() && report.ending != Ending::exited)
    throw UsageError(
        "the program does not run to its end, and has no finding to mend; see 'warpsan explore'");
  if (options.timeout_seconds == 0)
    invocation.options.timeout_seconds =
        std::max(least_seconds,
                 slowdown * std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());

  source::Sources sources(fs::current_path());
  const Solution solution = search(findings_in(report), sources, [&](const Draft& draft) {
    return try_draft(draft, invocation, report, input);
  });
  const Draft draft(solution.edits, sources);
  report.patch = {draft.diff(), draft.replacements(), {}};
  for (std::size_t n = 0; n < report.entries().size(); ++n)
    if (!is_among(report.entries()[n].finding, solution.remaining)) report.patch.mended.insert(n);
  fmt::print("{}", report.patch.diff);
  std::fflush(stdout);
  if (applies) draft.apply();
  if (!options.quiet) tell(report, solution, applies);
  report.shard.reset();
  if (!files.write(report)) return UsageError::status;
  return solution.remaining.empty() ? 0 : found_error_status;
}

}  // namespace warpsan
