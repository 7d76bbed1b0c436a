#include "runtime/session/session.h"

#include <fmt/core.h>
#include <unistd.h>

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <future>
#include <mutex>
#include <thread>
#include <utility>

#include "model/job_folder.h"
#include "report/profile_table.h"
#include "report/report_files.h"
#include "report/suppressions.h"
#include "report/text.h"
#include "runtime/debugger/debugger.h"
#include "runtime/launch/launch.h"
#include "runtime/session/job.h"
#include "runtime/session/watch.h"

namespace warpsan {
namespace {

constexpr double seconds_before_progress = 2;
constexpr std::chrono::seconds time_to_stop_launch{5};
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

// A launch that will not stop must not keep the process alive.
std::string stop_launches() {
  std::packaged_task<Words()> task(interrupt_launches);
  std::future<Words> lines = task.get_future();
  std::thread(std::move(task)).detach();
  if (lines.wait_for(time_to_stop_launch) != std::future_status::ready)
    return "  the running launch did not stop\n";
  std::string text;
  for (const std::string& line : lines.get()) text += fmt::format("  {}\n", line);
  return text.empty() ? "  no kernel was running\n" : text;
}

void flush_programs_output() {
  if (ftrylockfile(stdout) != 0) return;
  std::fflush(stdout);
  funlockfile(stdout);
}

class Session final : public FindingSink {
 public:
  Options options = parse_options(environment_options()).options;

  Session() {
    if (options.ranks != 0 && std::getenv(job_folder::variable) == nullptr)
      throw UsageError("in WARPSAN_OPTIONS: --ranks is only for the warpsan command; use mpirun -n instead");
    report_.seed = options.seed;
    report_.strict = options.strict;
    if (options.profile) report_.profile.emplace();
    save();
    WatchCallbacks callbacks{[this](Ending ending, int signal) { return end_abruptly(ending, signal); }, {}};
    if (on_terminal_ && !debugger::attached()) callbacks.tick = [this] { show_progress(); };
    start_watch(options.timeout_seconds, std::move(callbacks));
  }

  void report(Finding finding) override {
    if (!options.wants(finding)) return;
    debugger::stop_at(finding);
    if (!options.draws()) finding.picture = {};
    const std::scoped_lock lock(mutex_);
    Entry fresh{std::move(finding), {replay_}};
    suppressions_.judge(fresh);
    take(std::move(fresh), true);
  }

  void hold(std::uint64_t seed) {
    const std::scoped_lock lock(mutex_);
    held_.push_back({.outer_seed = std::exchange(options.seed, seed)});
    held_.back().findings.strict = options.strict;
  }

  Report take_held() {
    const std::scoped_lock lock(mutex_);
    if (held_.empty()) return {};  // The run has been cut short.
    Held held = std::move(held_.back());
    held_.pop_back();
    options.seed = held.outer_seed;
    return std::move(held.findings);
  }

  void count(const Report& found, bool prints) {
    const std::scoped_lock lock(mutex_);
    for (const Entry& entry : found.entries()) take(entry, prints);
  }

  bool suppresses(const Finding& finding) override { return suppressions_.covers(finding); }

  void note(std::string text) {
    const std::scoped_lock lock(mutex_);
    report_.notes.push_back(std::move(text));
  }

  void add_to_profile(const std::string& kernel, const KernelProfile& launch) {
    const std::scoped_lock lock(mutex_);
    (*report_.profile)[kernel] += launch;
  }

  void join_job(JobMember member) {
    const std::scoped_lock lock(mutex_);
    Options on_ranks = options;
    on_ranks.ranks = member.ranks;
    replay_ = replay_line(on_ranks);
    // What it has found so far is printed already.
    saved_ = job_.emplace(std::move(member)).update(report_, files_, style_).is_saved;
  }

  void end_report() {
    if (const int status = conclude(Ending::crashed, ""); status != 0) _exit(status);
  }

  void before_summary(std::function<void()> work) {
    const std::scoped_lock lock(mutex_);
    last_work_.push_back(std::move(work));
  }

  // Returns the exit status that replaces the program's own, or 0.
  int end_normally() {
    if (getpid() != process_) return getpid() == failed_child_ ? found_error_status : 0;
    std::unique_lock lock(mutex_);
    const std::vector<std::function<void()>> last_work = std::exchange(last_work_, {});
    lock.unlock();
    for (const auto& work : last_work) work();
    flush_programs_output();
    return conclude(Ending::exited, "");
  }

 private:
  struct Held {
    Report findings{};
    std::uint64_t outer_seed;
  };

  // Under the lock.
  void take(Entry fresh, bool prints) {
    if (!held_.empty() && fresh.suppressed_by.empty()) {
      held_.back().findings.add(std::move(fresh));
      return;
    }
    if (!report_.add(std::move(fresh))) return;
    const Entry& entry = report_.entries().back();
    if (getpid() != process_ && report_.severity(entry) == Severity::error) failed_child_ = getpid();
    if (is_in_job()) return void(update_job());
    if (prints && !options.quiet && !debugger::attached())
      print(render_text(entry, report_.severity(entry), style_) + "\n");
    if (report_.entries().size() <= findings_saved_at_once || report_.ending != Ending::running) save();
  }

  int end_abruptly(Ending ending, int signal) {
    std::string account;
    if (ending == Ending::crashed) {
      account = fmt::format("warpsan: the program crashed: {}\n", strsignal(signal));
    } else if (ending != Ending::exited) {
      // The program wakes up to a failed launch, and its exit must not pass for the end of a whole run.
      set_cut_short(ending);
      account = ending == Ending::timed_out
                    ? fmt::format("warpsan: timed out after {:g} s\n", options.timeout_seconds)
                    : "warpsan: interrupted\n";
      account += stop_launches();
      flush_programs_output();
    }
    return conclude(ending, account);
  }

  void set_cut_short(Ending ending) {
    const std::scoped_lock lock(mutex_);
    cut_short_ = ending;
  }

  int conclude(Ending ending, const std::string& account) {
    std::unique_lock lock(mutex_);
    if (cut_short_ && ending != cut_short_) {
      lock.unlock();
      for (;;) pause();  // The watch thread is about to end the process.
    }
    for (const Held& held : std::exchange(held_, {}))
      for (const Entry& entry : held.findings.entries()) take(entry, true);
    print(account);
    if (report_.ending == Ending::running) {
      report_.ending = ending;
      if (ending == Ending::exited) append(report_.notes, suppressions_.unused());
      if (is_in_job()) {
        job_status_ = update_job();
        job_->end_others(job_status_);
        return job_status_;
      }
      if (report_.profile && !options.quiet) print(render_profile(*report_.profile, style_.source_folder));
      const bool has_news =
          !report_.entries().empty() || !report_.suppressed().empty() || !report_.notes.empty();
      if (!options.quiet && (on_terminal_ || has_news || ending != Ending::exited))
        print(render_summary(report_, style_));
      save();
    }
    if (job_status_ != 0) return job_status_;
    return report_.exit_status(saved_ ? 0 : UsageError::status);
  }

  void show_progress() {
    const std::string launch = describe_running_launch(seconds_before_progress);
    const std::scoped_lock lock(mutex_);
    if (report_.ending != Ending::running) return;
    // No wrapping, and the cursor goes back to the margin, where the program's own output overwrites the
    // line.
    print(launch.empty() ? "" : fmt::format("\033[?7lwarpsan: {}\033[K\033[?7h\r", launch));
    shows_progress_ = !launch.empty();
  }

  // Not through stdio: a crashed thread may hold its lock.
  void print(const std::string& text) {
    const std::string whole = std::exchange(shows_progress_, false) ? "\033[K" + text : text;
    for (std::string_view rest = whole; !rest.empty();) {
      const ssize_t written = write(STDERR_FILENO, rest.data(), rest.size());
      if (written < 0 && errno != EINTR) return;
      rest.remove_prefix(std::max<ssize_t>(written, 0));
    }
  }

  [[nodiscard]] bool is_in_job() const { return job_ && getpid() == process_; }

  // Returns the exit status that replaces the program's own, or 0.
  int update_job() {
    const Job::News news = job_->update(report_, files_, style_);
    if (!options.quiet) print(news.text);
    return news.status != 0 || news.is_saved ? news.status : UsageError::status;
  }

  [[nodiscard]] std::string replay_line(const Options& chosen) const {
    return fmt::format("warpsan run {} {}", join_words(replay_words(chosen)), operands_);
  }

  void save() {
    if (getpid() == process_) saved_ = files_.write(report_);
  }

  Suppressions suppressions_{options.suppression_files};
  const ReportFiles files_{options};
  const TextStyle style_ = TextStyle::for_stderr();
  const bool on_terminal_ = stderr_is_terminal() && !options.quiet;
  const std::string operands_ = replay_operands();
  std::string replay_ = replay_line(options);
  const pid_t process_ = getpid();

  std::mutex mutex_;
  Report report_;
  std::vector<Held> held_;  // The innermost is last.
  std::vector<std::function<void()>> last_work_;
  std::optional<Ending> cut_short_;
  std::optional<Job> job_;
  int job_status_ = 0;
  bool shows_progress_ = false;
  bool saved_ = true;
  pid_t failed_child_ = 0;  // A forked child answers for its own findings, but writes no files.
};

// Never destroyed: findings can arrive until the process is gone.
Session& session() {
  static Session* const instance = [] {
    try {
      return new Session;
    } catch (const std::exception& error) {
      std::fprintf(stderr, "warpsan: error: %s\n", error.what());
      _exit(UsageError::status);
    }
  }();
  return *instance;
}

// This library starts before the program's static objects and ends after them. The exit handler is older than
// the loader's own and so runs last of all, when only the status is left to change; the C library lets a
// handler call exit() again for that.
[[gnu::constructor]] void start_session() {
  session();
  on_exit(
      [](int, void*) {
        if (const int status = session().end_normally(); status != 0) std::exit(status);
      },
      nullptr);
}

[[gnu::destructor]] void end_session() { session().end_normally(); }

}  // namespace

const Options& options() { return session().options; }

FindingSink& findings() { return session(); }

void hold_findings(std::uint64_t seed) { session().hold(seed); }

Report take_held_findings() { return session().take_held(); }

void count_findings(const Report& found, bool prints) { session().count(found, prints); }

void note(std::string text) { session().note(std::move(text)); }

void add_to_profile(const std::string& kernel, const KernelProfile& launch) {
  session().add_to_profile(kernel, launch);
}

void join_job(JobMember member) { session().join_job(std::move(member)); }

void end_report() { session().end_report(); }

void before_summary(std::function<void()> work) { session().before_summary(std::move(work)); }

}  // namespace warpsan
