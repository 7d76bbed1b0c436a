#include "runtime/session/watch.h"

#include <pthread.h>
#include <semaphore.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <chrono>
#include <csignal>
#include <cstdlib>
#include <ctime>
#include <thread>

#include "runtime/session/crash_place.h"
#include "streams/host_threads.h"

namespace warpsan {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::array crash_signals{SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP};
constexpr std::array interrupt_signals{SIGINT, SIGTERM, SIGHUP, SIGXCPU};
constexpr std::chrono::milliseconds tick_period{250};
constexpr int patience_ms = 5000;
constexpr int no_answer = -1;

struct Request {
  Ending ending = Ending::running;
  int signal = 0;
};

pid_t watched_process = 0;
sem_t wake;
std::atomic_flag requested;
std::atomic<Request> request;  // Written once, by whoever sets `requested`, before `wake` is posted.
std::atomic<int> answer = no_answer;

bool in_watched_process() { return getpid() == watched_process; }

[[noreturn]] void leave(int status) {
  for (;;) syscall(SYS_exit_group, status);
}

[[noreturn]] void die_of(int signal) {
  std::signal(signal, SIG_DFL);
  sigset_t only;
  sigemptyset(&only);
  sigaddset(&only, signal);
  pthread_sigmask(SIG_UNBLOCK, &only, nullptr);
  raise(signal);
  leave(128 + signal);
}

void post(Ending ending, int signal) {
  if (requested.test_and_set()) return;
  request = Request{ending, signal};
  sem_post(&wake);
}

// Has the reports written, and leaves at once if they call for another exit status than the program's own.
void end_now(Ending ending, int signal) {
  if (!in_watched_process()) return;
  post(ending, signal);
  const timespec millisecond{0, 1'000'000};
  for (int waited = 0; answer == no_answer && waited < patience_ms; ++waited)
    nanosleep(&millisecond, nullptr);
  if (const int status = answer; status > 0) leave(status);
}

void on_crash(int signal) {
  remember_crash_stack();
  end_now(Ending::crashed, signal);
  die_of(signal);
}

// Returns, because the interrupted thread may hold a lock that the report needs.
void on_interrupt(int signal) {
  if (!in_watched_process()) die_of(signal);
  post(Ending::interrupted, signal);
}

void handle(int signal, void (*handler)(int)) {
  struct sigaction action{};
  sigaction(signal, nullptr, &action);
  if (action.sa_handler != SIG_DFL) return;
  action.sa_handler = handler;
  action.sa_flags = SA_ONSTACK | SA_RESTART;
  sigaction(signal, &action, nullptr);
}

// So that the handler can run when the main thread has overflowed its stack.
void provide_signal_stack() {
  alignas(16) static std::array<char, 1 << 16> memory;
  stack_t stack{};
  sigaltstack(nullptr, &stack);
  if ((stack.ss_flags & SS_DISABLE) == 0) return;
  stack = {.ss_sp = memory.data(), .ss_flags = 0, .ss_size = memory.size()};
  sigaltstack(&stack, nullptr);
}

bool woken_before(Clock::time_point deadline) {
  const std::chrono::nanoseconds time = deadline.time_since_epoch();
  const timespec until{time.count() / std::nano::den, time.count() % std::nano::den};
  return sem_clockwait(&wake, CLOCK_MONOTONIC, &until) == 0;
}

void watch(Clock::time_point deadline, const WatchCallbacks& callbacks) {
  mark_as_own_thread();
  while (!woken_before(callbacks.tick ? std::min(deadline, Clock::now() + tick_period) : deadline)) {
    if (Clock::now() >= deadline)
      post(Ending::timed_out, 0);
    else if (callbacks.tick)
      callbacks.tick();
  }
  const auto [ending, signal] = request.load();
  const int status = callbacks.end(ending, signal);
  if (ending == Ending::timed_out) leave(status > 0 ? status : timeout_status);
  if (ending == Ending::interrupted) status > 0 ? leave(status) : die_of(signal);
  answer = status;
}

}  // namespace

void start_watch(double timeout_seconds, WatchCallbacks callbacks) {
  watched_process = getpid();
  sem_init(&wake, 0, 0);
  const auto timeout =
      std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(timeout_seconds));
  const Clock::time_point deadline = timeout_seconds > 0 ? Clock::now() + timeout : Clock::time_point::max();

  // The thread inherits a full mask, so that the program's own signals never land on it.
  sigset_t all, before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  std::thread(watch, deadline, std::move(callbacks)).detach();
  pthread_sigmask(SIG_SETMASK, &before, nullptr);

  provide_signal_stack();
  for (const int signal : crash_signals) handle(signal, on_crash);
  for (const int signal : interrupt_signals) handle(signal, on_interrupt);
  std::at_quick_exit([] { end_now(Ending::exited, 0); });
}

}  // namespace warpsan

// These take the place of the C library's, which run no exit handlers.
extern "C" void _exit(int status) {
  warpsan::end_now(warpsan::Ending::exited, 0);
  warpsan::leave(status);
}

extern "C" void _Exit(int status) noexcept { _exit(status); }
