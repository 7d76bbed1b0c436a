#include "cli/explore/explore.h"

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <set>

#include "cli/explore/cluster.h"
#include "cli/explore/explanation.h"
#include "cli/explore/shards.h"
#include "report/json.h"
#include "report/suppressions.h"

namespace warpsan {
namespace {

constexpr unsigned default_schedules = 8;

// How often both schedules must show a difference. Numbers agree by chance more often than words do.
constexpr std::size_t runs_for_a_word = 3, runs_for_a_number = 4;

// Index order, reverse order, then the seeds from --seed on.
std::vector<Options> schedules_for(const Options& options) {
  Options schedule = options;
  schedule.schedules.reset();
  schedule.shard.reset();
  schedule.loose_order = false;  // Runs are compared and repeated.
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

// One shard of the schedules, which may be all of them.
class Exploration {
 public:
  Exploration(const Invocation& invocation, const Shard& shard, SharedInput& input)
      : suppressions_(invocation.options.suppression_files),
        program_(invocation),
        schedules_(schedules_of(shard, schedules_for(invocation.options))),
        runner_(program_, invocation.arguments, input,
                invocation.options.jobs != 0 ? invocation.options.jobs : available_cores(), findings) {
    const Options& options = invocation.options;
    const unsigned schedules = options.schedules.value_or(default_schedules);
    Words words{"explore", "--schedules", std::to_string(schedules)};
    for (const Words& more : {replay_words(options), invocation.operands}) append(words, more);
    if (!invocation.arguments.empty()) words.emplace_back("--");
    append(words, invocation.arguments);
    findings.seed = options.seed;
    findings.shard = {shard.index, shard.count, join_words(words), schedules, options.strict};
  }

  void try_schedules() {
    std::vector<Outcome> outcomes = runner_.run(schedules_, Tracing::off);
    ShardRecord& record = *findings.shard;
    findings.notes = outcomes.front().report.notes;
    take_result(outcomes.front());
    for (const Outcome& outcome : outcomes) {
      findings.keep_notes_of(outcome.report);
      if (outcome.is_whole()) continue;
      const bool timed_out = outcome.report.ending == Ending::timed_out;
      record.remarks.push_back(
          fmt::format("one schedule {}: {}",
                      timed_out ? "timed out" : fmt::format("was cut short with status {}", outcome.status),
                      program_.replay_line(outcome.schedule)));
      cut_short(timed_out ? Ending::timed_out : Ending::crashed, outcome.status);
    }

    const Options& first = schedules_.front();
    if (!outcomes.front().is_whole() ||
        !(first.enabled(Kind::order_dependence) || first.enabled(Kind::float_order)))
      return;
    Comparison comparison(runner_, suppressions_, findings, std::move(outcomes.front()));
    comparison.against(
        {std::make_move_iterator(outcomes.begin() + 1), std::make_move_iterator(outcomes.end())});
    if (const std::optional<Evidence> noise = comparison.noise())
      record.remarks.push_back(
          "output that varies under one and the same schedule was not compared, such as " +
          describe(noise->position));
  }

  void run_in_the_open() {
    const Outcome outcome = runner_.run_in_the_open(schedules_.front());
    // Runs that all fail alike in the sandbox agree with each other, and would pass for clean.
    if (ShardRecord& record = *findings.shard; !record.is_cut_short && outcome.status != record.status)
      record.remarks.push_back(
          fmt::format("the program ended with status {} in its private view of the files, and with {} "
                      "outside it, so the schedules may have tried little",
                      record.status, outcome.status));
    take_result(outcome);
  }

  void cut_short(Ending ending, int status) {
    findings.ending = ending;
    findings.shard->status = status;
    findings.shard->is_cut_short = true;
  }

  Report findings;

 private:
  void take_result(const Outcome& outcome) {
    if (findings.shard->is_cut_short) return;
    findings.ending = outcome.report.ending == Ending::running ? Ending::crashed : outcome.report.ending;
    findings.shard->status = outcome.status;
  }

  Suppressions suppressions_;
  const Program program_;
  const std::vector<Options> schedules_;
  Runner runner_;
};

// Returns what `work` threw.
std::exception_ptr attempt(const std::function<void()>& work) {
  try {
    work();
    return nullptr;
  } catch (...) {
    return std::current_exception();
  }
}

// For the ranks other than 0. They wait until that has built the program, and so find it in the cache.
int help_explore(Cluster& cluster, const Invocation& invocation) {
  if (!cluster.agree(true)) return 0;
  std::exception_ptr failure;
  const auto explore_shard = [&] {
    std::string result;
    failure = attempt([&] {
      SharedInput input;
      Exploration exploration(invocation, {cluster.rank(), cluster.size()}, input);
      exploration.try_schedules();
      result = render_json(exploration.findings);
    });
    return result;
  };
  cluster.gather(explore_shard, -1);
  if (failure) std::rethrow_exception(failure);
  return 0;
}

void try_schedules_together(Cluster& cluster, Exploration& exploration, SharedInput& input) {
  std::exception_ptr failure;
  const SharedInput::Feed feed(input);
  const Words results = cluster.gather(
      [&] {
        failure = attempt([&] { exploration.try_schedules(); });
        return std::string();
      },
      feed.descriptor());
  if (failure) std::rethrow_exception(failure);
  std::vector<Report> shards{exploration.findings};
  for (std::size_t rank = 1; rank < results.size(); ++rank) {
    std::optional<Report> shard = read_json(results[rank]);
    if (!shard) throw UsageError(fmt::format("rank {} could not try its schedules", rank));
    shards.push_back(std::move(*shard));
  }
  exploration.findings = merge_shards(shards);
}

void refuse_other_options(const Options& options, bool is_under_mpirun) {
  const Options defaults;
  if (options.profile || options.order || !options.trace_file.empty() ||
      options.first_seeded_launch != defaults.first_seeded_launch ||
      options.end_seeded_launch != defaults.end_seeded_launch ||
      options.seeded_choices != defaults.seeded_choices)
    throw UsageError(
        "--order, --profile, --seeded-choices, --seeded-launches and --trace are only for 'warpsan run'");
  if (options.shard && is_under_mpirun)
    throw UsageError("under mpirun each rank takes a shard by itself; leave --shard out");
}

}  // namespace

Report explore_in_private(const Invocation& invocation, SharedInput& input) {
  refuse_other_options(invocation.options, false);
  Exploration exploration(invocation, {}, input);
  exploration.try_schedules();
  return std::move(exploration.findings);
}

int explore(const Invocation& invocation) {
  const Options& options = invocation.options;
  std::unique_ptr<Cluster> cluster = Cluster::join();
  if (cluster && cluster->rank() != 0) return help_explore(*cluster, invocation);

  const Shard shard = options.shard.value_or(Shard{0, cluster ? cluster->size() : 1});
  std::optional<ReportFiles> files;
  SharedInput input;
  std::optional<Exploration> exploration;
  const std::exception_ptr failure = attempt([&] {
    refuse_other_options(options, cluster != nullptr);
    files.emplace(options);
    exploration.emplace(invocation, shard, input);
  });
  if (cluster) cluster->agree(!failure);
  if (failure) std::rethrow_exception(failure);
  try {
    cluster ? try_schedules_together(*cluster, *exploration, input) : exploration->try_schedules();
    cluster.reset();
    if (shard.index == 0) exploration->run_in_the_open();
    return publish(exploration->findings, options, *files);
  } catch (const Interrupted& interrupted) {
    exploration->cut_short(Ending::interrupted, 128 + interrupted.signal);
    if (publish(exploration->findings, options, *files) != found_error_status) throw;
    return found_error_status;
  }
}

}  // namespace warpsan
