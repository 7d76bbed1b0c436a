#include "runtime/session/run_report.h"

#include <fmt/core.h>

#include <cstdlib>
#include <fstream>
#include <utility>

#include <algorithm>
#include "model/job_folder.h"
#include "report/profile_table.h"
#include "report/source/advice.h"
#include "runtime/debugger/debugger.h"

namespace warpsan {
namespace {

constexpr std::size_t findings_saved_at_once = 100;  // Each rewrites the whole file.

// What follows the options in a replay line. The command knows the sources; a program only knows itself.
std::string replay_operands() {
  if (const char* given = std::getenv("WARPSAN_REPLAY")) {
    std::string operands = given;
    unsetenv("WARPSAN_REPLAY");
    return operands;
  }
  Words words;
  std::ifstream arguments("/proc/self/cmdline");
  for (std::string word; std::getline(arguments, word, '\0');) words.push_back(word);
  if (words.size() > 1) words.insert(words.begin() + 1, "--");
  return join_words(words);
}

}  // namespace

RunReport::RunReport(Options& options) : options_(options), operands_(replay_operands()) {
  if (options.ranks != 0 && std::getenv(job_folder::variable) == nullptr)
    throw UsageError("in WARPSAN_OPTIONS: --ranks is only for the warpsan command; use mpirun -n instead");
  report_.seed = options.seed;
  report_.strict = options.strict;
  if (options.loose_order)
    report_.notes.emplace_back("with --loose-order, the seed may not repeat this run's results or findings");
  if (options.profile) report_.profile.emplace();
  save();
}

void RunReport::report(Finding finding) {
  std::vector<Finding> parts = std::exchange(finding.others, {});
  parts.insert(parts.begin(), std::move(finding));
  std::erase_if(parts, [&](const Finding& part) { return !options_.wants(part); });
  if (!parts.empty()) debugger::stop_at(parts.front());
  const std::scoped_lock lock(mutex_);
  std::optional<Entry> first;
  for (Finding& part : parts) {
    if (!options_.draws()) part.picture = {};
    source::advise(part, sources_);
    if (!options_.ungrouped) part.remedies.clear();
    Entry fresh{std::move(part), {replay_}};
    suppressions_.judge(fresh);
    if (options_.ungrouped || !fresh.suppressed_by.empty())
      take(std::move(fresh), true);
    else if (first)
      fold(std::move(fresh), *first);
    else
      first = std::move(fresh);
  }
  if (first) take(std::move(*first), true);
}

void RunReport::hold(std::uint64_t seed) {
  const std::scoped_lock lock(mutex_);
  held_.push_back({.outer_seed = std::exchange(options_.seed, seed)});
  held_.back().findings.strict = options_.strict;
}

Report RunReport::take_held() {
  const std::scoped_lock lock(mutex_);
  if (held_.empty()) return {};  // The run has been cut short.
  Held held = std::move(held_.back());
  held_.pop_back();
  options_.seed = held.outer_seed;
  return std::move(held.findings);
}

void RunReport::count(const Report& found, bool prints) {
  const std::scoped_lock lock(mutex_);
  for (const Entry& entry : found.entries()) take(entry, prints);
}

void RunReport::note(std::string text) {
  const std::scoped_lock lock(mutex_);
  if (std::ranges::count(report_.notes, text) == 0) report_.notes.push_back(std::move(text));
}

void RunReport::add_to_profile(const std::string& kernel, const KernelProfile& launch) {
  const std::scoped_lock lock(mutex_);
  (*report_.profile)[kernel] += launch;
}

void RunReport::join_job(JobMember member) {
  const std::scoped_lock lock(mutex_);
  Options on_ranks = options_;
  on_ranks.ranks = member.ranks;
  replay_ = replay_line(on_ranks);
  // What it has found so far is printed already.
  saved_ = job_.emplace(std::move(member)).update(report_, files_, style_).is_saved;
}

void RunReport::show_progress(const std::string& line) {
  const std::scoped_lock lock(mutex_);
  if (report_.ending == Ending::running) terminal_.show_progress(line);
}

void RunReport::set_cut_short(Ending ending) {
  const std::scoped_lock lock(mutex_);
  cut_short_ = ending;
}

int RunReport::conclude(Ending ending, const std::string& account) {
  std::unique_lock lock(mutex_);
  if (cut_short_ && ending != cut_short_) {
    lock.unlock();
    for (;;) pause();  // The watch thread is about to end the process.
  }
  for (const Held& held : std::exchange(held_, {}))
    for (const Entry& entry : held.findings.entries()) take(entry, true);
  terminal_.print(account);
  if (report_.ending == Ending::running) {
    for (Entry& entry : children_.receive()) report_.add(std::move(entry));
    report_.ending = ending;
    if (ending == Ending::exited) append(report_.notes, suppressions_.unused());
    if (is_in_job()) {
      job_status_ = update_job();
      job_->end_others(job_status_);
      return job_status_;
    }
    if (report_.profile && !options_.quiet)
      terminal_.print(render_profile(*report_.profile, style_.source_folder));
    const bool has_news =
        !report_.entries().empty() || !report_.suppressed().empty() || !report_.notes.empty();
    if (!options_.quiet && (on_terminal_ || has_news || ending != Ending::exited))
      terminal_.print(render_summary(report_, style_));
    save();
  }
  if (job_status_ != 0) return job_status_;
  return report_.exit_status(saved_ ? 0 : UsageError::status);
}

void RunReport::take(Entry fresh, bool prints) {
  if (!held_.empty() && fresh.suppressed_by.empty()) {
    held_.back().findings.add(std::move(fresh));
    return;
  }
  if (!report_.add(std::move(fresh))) return;
  const Entry& entry = report_.entries().back();
  children_.send(entry);
  if (is_forked_child() && report_.severity(entry) == Severity::error) failed_child_ = getpid();
  if (is_in_job()) return void(update_job());
  if (prints && !options_.quiet && !debugger::attached())
    terminal_.print(render_text(entry, report_.severity(entry), style_) + "\n");
  if (report_.entries().size() <= findings_saved_at_once || report_.ending != Ending::running) save();
}

// Returns the exit status that replaces the program's own, or 0.
int RunReport::update_job() {
  const Job::News news = job_->update(report_, files_, style_);
  if (!options_.quiet) terminal_.print(news.text);
  return news.status != 0 || news.is_saved ? news.status : UsageError::status;
}

void RunReport::save() {
  if (!is_forked_child()) saved_ = files_.write(report_);
}

std::string RunReport::replay_line(const Options& chosen) const {
  return fmt::format("warpsan run {} {}", join_words(replay_words(chosen)), operands_);
}

}  // namespace warpsan
