#include "driver/explore/explore.h"

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <set>

#include "driver/explore/explanation.h"
#include "report/report_files.h"
#include "report/suppressions.h"
#include "report/text.h"

namespace warpsan {
namespace {

constexpr unsigned default_schedules = 8;

// How often both schedules must show a difference. Numbers agree by chance more often than words do.
constexpr std::size_t runs_for_a_word = 3, runs_for_a_number = 4;

// Index order, reverse order, then the seeds from --seed on.
std::vector<Options> schedules_for(const Options& options) {
  Options schedule = options;
  schedule.schedules.reset();
  std::vector<Options> schedules(options.schedules.value_or(default_schedules), schedule);
  schedules[0].seed = 0;
  schedules[1].seed = reverse_order_seed;
  const std::uint64_t first_seed = options.seed == 0 || options.seed == reverse_order_seed ? 1 : options.seed;
  for (std::size_t i = 2; i < schedules.size(); ++i) schedules[i].seed = first_seed + i - 2;
  return schedules;
}

bool has_any(const Report& report, std::initializer_list<Kind> kinds) {
  const auto is_one = [&](const Entry& entry) { return std::ranges::count(kinds, entry.finding.kind) > 0; };
  return std::ranges::any_of(report.entries(), is_one) || std::ranges::any_of(report.suppressed(), is_one);
}

// A suppression is unused, for one, only if no schedule used it.
Words common_notes(const std::vector<Outcome>& outcomes) {
  Words notes = outcomes.front().report.notes;
  for (const Outcome& outcome : outcomes)
    std::erase_if(
        notes, [&](const std::string& note) { return std::ranges::count(outcome.report.notes, note) == 0; });
  return notes;
}

std::vector<const Shown*> shown_by(const std::vector<Outcome>& runs) {
  std::vector<const Shown*> shown;
  for (const Outcome& run : runs) shown.push_back(&run.shown);
  return shown;
}

// Compares schedules with index order, and reports the first difference that holds up.
class Comparison {
 public:
  Comparison(Runner& runner, Suppressions& suppressions, Report& findings, Outcome base)
      : runner_(runner), suppressions_(suppressions), findings_(findings), base_{std::move(base)} {}

  void against(std::deque<Outcome> others) {
    // A race explains any difference, and its own finding says more.
    while (!others.empty() &&
           !has_any(findings_, {Kind::data_race, Kind::stream_race, Kind::order_dependence})) {
      std::vector<Outcome> other{std::move(others.front())};
      others.pop_front();
      const std::optional<Evidence> evidence = confirm(other);
      if (!evidence) continue;
      std::optional<Entry> entry = explain({base_[1], base_[2], other.back(), *evidence}, runner_);
      if (!entry) continue;
      if (base_.front().schedule.wants(entry->finding)) record(*entry);
      if (entry->finding.kind != Kind::float_order) continue;

      // Rounding differs in every schedule, and would hide the rest. Those are tried one launch at a time.
      std::erase_if(others, [](const Outcome& run) { return run.schedule.end_seeded_launch == UINT64_MAX; });
      for (Outcome& outcome : runner_.run(launches_not_yet_tried(other.back()), Tracing::off))
        others.push_back(std::move(outcome));
    }
  }

  // Where the output varies under one schedule, so that it says nothing about the others.
  [[nodiscard]] std::optional<Evidence> noise() const {
    return find_evidence({&base_.front().shown}, {&base_.back().shown});
  }

 private:
  void record(Entry& entry) {
    const Words unused = suppressions_.unused();
    suppressions_.judge(entry);
    const Words still_unused = suppressions_.unused();
    for (const std::string& note : unused)
      if (std::ranges::count(still_unused, note) == 0) std::erase(findings_.notes, note);
    findings_.merge(entry);
  }

  // Another error, such as a deadlock in one of them, explains a difference too.
  [[nodiscard]] bool is_comparable(const Outcome& outcome) const {
    return outcome.is_whole() &&
           outcome.report.count(Severity::error) == base_.front().report.count(Severity::error);
  }

  // Repeats both schedules until the difference has gone, or has held often enough.
  std::optional<Evidence> confirm(std::vector<Outcome>& other) {
    while (std::ranges::all_of(other, [&](const Outcome& run) { return is_comparable(run); })) {
      std::optional<Evidence> evidence = find_evidence(shown_by(base_), shown_by(other));
      if (!evidence || other.size() >= (evidence->strength == Evidence::Strength::number ? runs_for_a_number
                                                                                         : runs_for_a_word))
        return evidence;
      std::vector<Options> schedules{other.front().schedule};
      if (base_.size() <= other.size()) schedules.push_back(base_.front().schedule);
      std::vector<Outcome> repeats = runner_.run(schedules, Tracing::on);
      other.push_back(std::move(repeats.front()));
      if (repeats.size() > 1) base_.push_back(std::move(repeats.back()));
    }
    return std::nullopt;
  }

  // A schedule for the first launch of each atomic that is not a floating-point one.
  std::vector<Options> launches_not_yet_tried(const Outcome& outcome) {
    std::vector<Options> schedules;
    for (const auto& [serial, launch] : outcome.trace) {
      const auto is_new = [&](const TracedAtomic& atomic) {
        return !atomic.is_float && tried_.emplace(atomic.where.file, atomic.where.line).second;
      };
      if (std::ranges::count_if(launch.atomics, is_new) == 0) continue;
      schedules.push_back(outcome.schedule);
      schedules.back().first_seeded_launch = serial;
      schedules.back().end_seeded_launch = serial + 1;
    }
    return schedules;
  }

  Runner& runner_;
  Suppressions& suppressions_;
  Report& findings_;
  std::vector<Outcome> base_;  // All but the first are traced.
  std::set<std::pair<std::string, std::uint32_t>> tried_;
};

// Returns the program's own exit status, or that of a schedule that did not finish.
int try_schedules(Runner& runner, const std::vector<Options>& schedules, Suppressions& suppressions,
                  Report& findings, std::string& notes) {
  std::vector<Outcome> outcomes = runner.run(schedules, Tracing::off);
  findings.notes = common_notes(outcomes);
  std::optional<std::pair<int, Ending>> unfinished;
  for (const Outcome& outcome : outcomes) {
    if (outcome.is_whole()) continue;
    const bool timed_out = outcome.report.ending == Ending::timed_out;
    notes +=
        fmt::format("warpsan: one schedule {}: {}\n",
                    timed_out ? "timed out" : fmt::format("was cut short with status {}", outcome.status),
                    runner.program().replay_line(outcome.schedule));
    unfinished = {outcome.status, timed_out ? Ending::timed_out : Ending::crashed};
  }

  const Options& first = schedules.front();
  if (outcomes.front().is_whole() &&
      (first.enabled(Kind::order_dependence) || first.enabled(Kind::float_order))) {
    Comparison comparison(runner, suppressions, findings, std::move(outcomes.front()));
    comparison.against(
        {std::make_move_iterator(outcomes.begin() + 1), std::make_move_iterator(outcomes.end())});
    if (const std::optional<Evidence> noise = comparison.noise())
      notes += fmt::format(
          "warpsan: output that varies under one and the same schedule was not compared, such as {}\n",
          describe(noise->position));
  }

  const Outcome open = runner.run_in_the_open(first);
  findings.ending = unfinished                              ? unfinished->second
                    : open.report.ending == Ending::running ? Ending::crashed
                                                            : open.report.ending;
  return unfinished ? unfinished->first : open.status;
}

}  // namespace

int explore(const Invocation& invocation) {
  const Options& options = invocation.options;
  const Options defaults;
  if (options.profile || options.order || !options.trace_file.empty() ||
      options.first_seeded_launch != defaults.first_seeded_launch ||
      options.end_seeded_launch != defaults.end_seeded_launch)
    throw UsageError("--order, --profile, --seeded-launches and --trace are only for 'warpsan run'");
  Suppressions suppressions(options.suppression_files);
  const ReportFiles files(options);
  const Program program(invocation);
  const std::vector<Options> schedules = schedules_for(options);

  Report findings;
  findings.seed = options.seed;
  findings.strict = options.strict;
  std::string notes;
  const auto publish = [&] {
    const TextStyle style = TextStyle::for_stderr();
    std::string text;
    for (const Entry& entry : findings.entries())
      text += render_text(entry, findings.severity(entry), style) + "\n";
    if (!options.quiet)
      fmt::print(stderr, "{}{}{}", text, notes,
                 render_summary(findings, style, fmt::format(" in {} schedules", schedules.size())));
    return files.write(findings);
  };
  try {
    Runner runner(program, options.jobs != 0 ? options.jobs : available_cores(), findings);
    const int status = try_schedules(runner, schedules, suppressions, findings, notes);
    return findings.exit_status(publish() ? status : UsageError::status);
  } catch (const Interrupted&) {
    findings.ending = Ending::interrupted;
    publish();
    if (findings.count(Severity::error) == 0) throw;
    return found_error_status;
  }
}

}  // namespace warpsan
