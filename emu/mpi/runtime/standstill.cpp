#include "mpi/runtime/standstill.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <fstream>
#include <mutex>
#include <utility>

#include "model/job_folder.h"
#include "runtime/context/context.h"
#include "streams/host_threads.h"

namespace warpsan::standstill {
namespace {

namespace fs = std::filesystem;

constexpr double seconds_between_answers = 0.05;
// After a longer silence the process may have been working.
constexpr double longest_silence = 0.5;
constexpr double seconds_of_standstill = 1;

// An answer has a fixed size and is written at once, so that none is seen in part.
constexpr std::size_t answer_size = 4096;

struct Wait {
  double since = 0;
  double until = 0;
};

struct State {
  std::mutex mutex;
  Processes ranks;
  std::vector<pid_t> library_threads;
  Wait own;
  std::uint64_t submitted = 0;  // At the last answer.
  Processes asked;
};

State& state() {
  static auto* const one = new State;
  return *one;
}

// All processes of a machine read the same clock.
double now() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

fs::path file_of(pid_t process) { return folder() / fmt::format("{}.waits", process); }

// False if it is too soon for another.
bool answer(State& s, const Processes& awaited, double idle_since) {
  const double time = now();
  if (time - s.own.until < seconds_between_answers) return false;
  const std::uint64_t submitted = runtime::context().scheduler.submitted_count();
  if (std::exchange(s.submitted, submitted) != submitted || time - s.own.until > longest_silence)
    s.own.since = time;
  s.own = {std::max(s.own.since, idle_since), time};
  std::string text = fmt::format("{} {}", s.own.since, s.own.until);
  for (const pid_t process : awaited) text += fmt::format(" {}", process);
  text.resize(std::max(text.size(), answer_size), ' ');
  const int file = open(file_of(getpid()).c_str(), O_WRONLY | O_CLOEXEC);
  if (file < 0) return true;
  std::ignore = write(file, text.data(), text.size());
  close(file);
  return true;
}

void ask(State& s, pid_t process) {
  s.asked.insert(process);
  close(open(file_of(process).c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600));
}

}  // namespace

const fs::path& folder() {
  static const auto* const path = [] {
    if (const char* job = std::getenv(job_folder::variable)) return new fs::path(fs::path(job) / "nccl");
    const char* temporary = std::getenv("TMPDIR");
    return new fs::path(
        fmt::format("{}/.warpsan-nccl-{}", temporary && *temporary ? temporary : "/tmp", getuid()));
  }();
  return *path;
}

void set_job(Processes ranks, std::vector<pid_t> library_threads) {
  const std::scoped_lock lock(state().mutex);
  state().ranks = std::move(ranks);
  state().library_threads = std::move(library_threads);
}

Processes ranks_of_job() {
  const std::scoped_lock lock(state().mutex);
  return state().ranks;
}

void wait_in_mpi(double idle_seconds) {
  if (access(file_of(getpid()).c_str(), F_OK) != 0) return;
  const double idle_since = now() - idle_seconds;
  {
    // What is queued may be just what the asker waits for.
    Scheduler& scheduler = runtime::context().scheduler;
    const std::scoped_lock lock(scheduler.mutex());
    scheduler.run_ready_work();
  }
  const std::scoped_lock lock(state().mutex);
  answer(state(), state().ranks, idle_since);
}

void note_progress() {
  const std::scoped_lock lock(state().mutex);
  state().own.since = now();
}

bool is_host_waiting() {
  Scheduler& scheduler = runtime::context().scheduler;
  const std::scoped_lock lock(scheduler.mutex(), state().mutex);
  return scheduler.has_waiting_threads() &&
         count_active_host_threads(state().library_threads) <= scheduler.waiting_threads();
}

bool is_deadlock(const Processes& awaited) {
  State& s = state();
  const std::scoped_lock lock(s.mutex);
  if (!answer(s, awaited, 0) || s.own.until - s.own.since < longest_silence) return false;
  Wait common = s.own;
  Processes seen{getpid()};
  for (std::vector<pid_t> next(awaited.begin(), awaited.end()); !next.empty();) {
    const pid_t process = next.back();
    next.pop_back();
    if (!seen.insert(process).second || !is_running(process)) continue;
    std::ifstream file(file_of(process));
    if (!file) ask(s, process);
    Wait wait;
    file >> wait.since >> wait.until;
    common = {std::max(common.since, wait.since), std::min(common.until, wait.until)};
    for (pid_t other = 0; file >> other;) next.push_back(other);
  }
  return common.until - common.since >= seconds_of_standstill;
}

void withdraw_questions() {
  const std::scoped_lock lock(state().mutex);
  for (const pid_t process : state().asked) unlink(file_of(process).c_str());
}

bool is_running(pid_t process) {
  std::string status;
  std::getline(std::ifstream(fmt::format("/proc/{}/stat", process)), status);
  const std::size_t name_end = status.rfind(')');
  return name_end != std::string::npos && status.compare(name_end, 3, ") Z") != 0;
}

}  // namespace warpsan::standstill
