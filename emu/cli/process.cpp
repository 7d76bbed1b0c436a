#include "cli/process.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sched.h>
#include <spawn.h>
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

pid_t spawn(const Command& command) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  if (command.input != STDIN_FILENO) posix_spawn_file_actions_adddup2(&actions, command.input, STDIN_FILENO);
  for (const auto& [descriptor, file] :
       {std::pair(STDOUT_FILENO, command.output), {STDERR_FILENO, command.errors}})
    if (!file.empty())
      posix_spawn_file_actions_addopen(&actions, descriptor, file.c_str(), O_WRONLY | O_CREAT | O_TRUNC,
                                       0666);
  for (const int descriptor : command.silenced)
    posix_spawn_file_actions_addopen(&actions, descriptor, "/dev/null", O_WRONLY, 0);
  pid_t child = 0;
  const int error =
      posix_spawnp(&child, program_of(command), &actions, nullptr, pointers_to(command.words).data(),
                   pointers_to(environment_of(command)).data());
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw cannot_run(command, error);
  return child;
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
