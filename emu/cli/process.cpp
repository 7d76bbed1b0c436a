#include "cli/process.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <exception>
#include <thread>

namespace warpsan {
namespace {

constexpr unsigned max_workers = 256;

std::atomic<int> received_signal = 0;
std::array<std::atomic<pid_t>, 4 * max_workers> children;  // 0 marks a free slot.

void forward(int signal) {
  received_signal = signal;
  for (const pid_t child : children)
    if (child != 0) kill(child, signal);
}

std::atomic<pid_t>& enlist(pid_t child) {
  for (std::size_t i = 0;; i = (i + 1) % children.size())
    if (pid_t none = 0; children[i].compare_exchange_strong(none, child)) return children[i];
}

std::vector<char*> pointers_to(const Words& words) {
  std::vector<char*> pointers;
  for (const std::string& word : words) pointers.push_back(const_cast<char*>(word.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

Words environment_of(const Command& command) {
  Words all = command.environment;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view name(*entry, std::strcspn(*entry, "=") + 1);
    if (std::ranges::none_of(command.environment,
                             [&](const std::string& set) { return set.starts_with(name); }))
      all.emplace_back(*entry);
  }
  return all;
}

const char* program_of(const Command& command) {
  return command.program.empty() ? command.words.front().c_str() : command.program.c_str();
}

UsageError cannot_run(const Command& command, int error) {
  return UsageError(fmt::format("cannot run '{}': {}", program_of(command), std::strerror(error)));
}

bool open_as(int descriptor, const char* file) {
  const int opened = open(file, O_WRONLY | O_CREAT | O_TRUNC, 0666);
  return opened == descriptor || (opened >= 0 && dup2(opened, descriptor) >= 0 && close(opened) == 0);
}

// posix_spawn cannot ask for a signal at the parent's death. That comes when the calling thread ends, which
// waits for the child. Between fork and exec nothing may allocate.
pid_t spawn(const Command& command) {
  const Words environment = environment_of(command);
  const std::vector<char*> words = pointers_to(command.words), settings = pointers_to(environment);
  std::array<int, 2> failure{};
  if (pipe2(failure.data(), O_CLOEXEC) != 0) throw cannot_run(command, errno);
  const pid_t parent = getpid();
  const pid_t child = fork();
  if (child == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    const bool is_ready =
        getppid() == parent && (command.input == STDIN_FILENO || dup2(command.input, STDIN_FILENO) >= 0) &&
        (command.output.empty() || open_as(STDOUT_FILENO, command.output.c_str())) &&
        (command.errors.empty() || open_as(STDERR_FILENO, command.errors.c_str())) &&
        std::ranges::all_of(command.silenced,
                            [](int descriptor) { return open_as(descriptor, "/dev/null"); });
    if (is_ready) execvpe(program_of(command), words.data(), settings.data());
    const int error = errno;
    _exit(write(failure[1], &error, sizeof error) > 0 ? 127 : 126);
  }
  int error = child < 0 ? errno : 0;
  close(failure[1]);
  while (child > 0 && read(failure[0], &error, sizeof error) < 0 && errno == EINTR) continue;
  close(failure[0]);
  if (error == 0) return child;
  if (child > 0) waitpid(child, nullptr, 0);
  throw cannot_run(command, error);
}

}  // namespace

void forward_signals() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP})
    if (std::signal(signal, forward) == SIG_IGN) std::signal(signal, SIG_IGN);
  std::signal(SIGCHLD, SIG_DFL);  // If our parent ignored it, there would be no status to wait for.
}

void throw_if_interrupted() {
  if (received_signal != 0) throw Interrupted{received_signal};
}

int execute(const Command& command) {
  throw_if_interrupted();
  const pid_t child = spawn(command);
  std::atomic<pid_t>& slot = enlist(child);
  if (received_signal != 0) kill(child, received_signal);

  // The child is reaped only after it has left the list, so that its number cannot be another's by then.
  siginfo_t end{};
  while (waitid(P_PID, child, &end, WEXITED | WNOWAIT) != 0 && errno == EINTR) continue;
  slot = 0;
  waitpid(child, nullptr, 0);
  throw_if_interrupted();
  return end.si_code == CLD_EXITED ? end.si_status : 128 + end.si_status;
}

void replace_process(const Command& command) {
  throw_if_interrupted();
  execvpe(program_of(command), pointers_to(command.words).data(),
          pointers_to(environment_of(command)).data());
  throw cannot_run(command, errno);
}

unsigned available_cores() {
  cpu_set_t cores;
  if (sched_getaffinity(0, sizeof cores, &cores) == 0) return CPU_COUNT(&cores);
  return std::max(1U, std::thread::hardware_concurrency());
}

void run_in_parallel(std::size_t count, unsigned workers, const std::function<void(std::size_t)>& work) {
  std::vector<std::exception_ptr> failures(count);
  std::atomic<std::size_t> next = 0;
  const auto take_work = [&] {
    for (std::size_t i = next++; i < count; i = next++) {
      try {
        work(i);
      } catch (...) {
        failures[i] = std::current_exception();
        next = count;
      }
    }
  };
  {
    std::vector<std::jthread> helpers;
    while (helpers.size() + 1 < std::min<std::size_t>({count, workers, max_workers}))
      helpers.emplace_back(take_work);
    take_work();
  }
  for (const std::exception_ptr& failure : failures)
    if (failure) std::rethrow_exception(failure);
}

}  // namespace warpsan
