// How a run starts, and the ways in which it ends.
#include "runtime/session/session.h"

#include <fmt/core.h>
#include <unistd.h>

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <future>
#include <mutex>
#include <thread>
#include <utility>

#include "runtime/debugger/debugger.h"
#include "runtime/launch/launch.h"
#include "runtime/session/crash_place.h"
#include "runtime/session/run_report.h"
#include "runtime/session/watch.h"

namespace warpsan {
namespace {

constexpr std::size_t most_failure_notes = 3;
constexpr double seconds_before_progress = 2;
constexpr std::chrono::seconds time_to_stop_launch{5};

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

class Session {
 public:
  Options options = parse_options(environment_options()).options;
  RunReport report{options};

  Session() {
    WatchCallbacks callbacks{[this](Ending ending, int signal) { return end_abruptly(ending, signal); }, {}};
    if (report.is_on_terminal() && !debugger::attached())
      callbacks.tick = [this] { report.show_progress(describe_running_launch(seconds_before_progress)); };
    start_watch(options.timeout_seconds, std::move(callbacks));
  }

  void before_summary(std::function<void()> work) {
    const std::scoped_lock lock(mutex_);
    last_work_.push_back(std::move(work));
  }

  // Returns whether it is the first.
  bool keep_failure_note(std::string text) {
    const std::scoped_lock lock(mutex_);
    if (failure_notes_.size() < most_failure_notes) failure_notes_.push_back(std::move(text));
    return failure_notes_.size() == 1;
  }

  void give_failure_notes() {
    const std::scoped_lock lock(mutex_);
    for (const std::string& text : failure_notes_) report.note(text);
  }

  // Returns the exit status that replaces the program's own, or 0.
  int end_normally() {
    if (report.is_forked_child()) return report.is_failed_child() ? found_error_status : 0;
    std::unique_lock lock(mutex_);
    const std::vector<std::function<void()>> last_work = std::exchange(last_work_, {});
    lock.unlock();
    for (const auto& work : last_work) work();
    flush_programs_output();
    return report.conclude(Ending::exited, "");
  }

 private:
  int end_abruptly(Ending ending, int signal) {
    std::string account;
    if (ending == Ending::crashed) {
      const std::string place = crash_place();
      account = fmt::format("warpsan: the program crashed: {}{}{}\n", strsignal(signal),
                            place.empty() ? "" : ", at ", place);
      give_failure_notes();
    } else if (ending != Ending::exited) {
      // The program wakes up to a failed launch, and its exit must not pass for the end of a whole run.
      report.set_cut_short(ending);
      account = ending == Ending::timed_out
                    ? fmt::format("warpsan: timed out after {:g} s\n", options.timeout_seconds)
                    : "warpsan: interrupted\n";
      account += stop_launches();
      flush_programs_output();
    }
    return report.conclude(ending, account);
  }

  std::mutex mutex_;
  std::vector<std::function<void()>> last_work_;
  Words failure_notes_;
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

FindingSink& findings() { return session().report; }

void hold_findings(std::uint64_t seed) { session().report.hold(seed); }

Report take_held_findings() { return session().report.take_held(); }

void count_findings(const Report& found, bool prints) { session().report.count(found, prints); }

void refuse_to_run(const std::string& reason) {
  fmt::print(stderr, "warpsan: {}\n", reason);
  std::_Exit(UsageError::status);
}

void note(std::string text) { session().report.note(std::move(text)); }

// This handler is younger than the loader's, so it runs before the summary is printed.
void note_if_program_fails(std::string text) {
  if (session().keep_failure_note(std::move(text)))
    on_exit([](int status, void*) { status != 0 ? session().give_failure_notes() : void(); }, nullptr);
}

void add_to_profile(const std::string& kernel, const KernelProfile& launch) {
  session().report.add_to_profile(kernel, launch);
}

void join_job(JobMember member) { session().report.join_job(std::move(member)); }

void end_report() {
  if (const int status = session().report.conclude(Ending::crashed, ""); status != 0) _exit(status);
}

void before_summary(std::function<void()> work) { session().before_summary(std::move(work)); }

}  // namespace warpsan
