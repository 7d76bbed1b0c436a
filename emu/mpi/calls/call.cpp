#include "mpi/calls/call.h"

#include <fmt/core.h>

#include <atomic>
#include <mutex>

#include "abi/host.h"
#include "mpi/calls/rank.h"
#include "mpi/runtime/buffers_in_use.h"
#include "runtime/session/session.h"

namespace warpsan::mpi {
namespace {

// Less time than this between two calls is a loop and nothing else.
constexpr double bare_loop_seconds = 250e-9;

struct LeaveToLibrary {};

std::mutex lock;
std::atomic<int> threads_inside = 0;
thread_local bool holds_lock = false;

struct Gaps {
  double last_return = 0;
  std::uint64_t all = 0;
  std::uint64_t long_ones = 0;
  bool read_clock = false;
};
thread_local Gaps gaps;

void acquire() {
  lock.lock();
  holds_lock = true;
  runtime::ignore_host_accesses(
      true);  // The library applies the program's reductions to device memory in place.
}

void release() {
  runtime::ignore_host_accesses(false);
  holds_lock = false;
  lock.unlock();
}

class Frame {
 public:
  Frame() {
    ++gaps.all;
    gaps.long_ones += Backoff::now() - gaps.last_return > bare_loop_seconds;
    ++threads_inside;
    acquire();
  }
  ~Frame() {
    --threads_inside;
    release();
    gaps.last_return = Backoff::now();
  }
};

}  // namespace

CallPlace Site::place() const {
  if (where == nullptr || where->file == nullptr) return {name};
  return {name, where->file, where->line, where->column};
}

int Call::forward_to(void* function) const {
  const auto call = [&](auto... each) {
    return reinterpret_cast<int (*)(decltype(each)...)>(function)(each...);
  };
  return std::apply(call, words);
}

int Call::forward_unlocked() const {
  const Unlocked unlocked;
  return forward();
}

void Call::reject(const std::string& reason) const {
  Finding finding{Kind::api_error, fmt::format("{} fails: {}", name, reason)};
  findings().report(std::move(finding.at(where, "call")));
  throw LeaveToLibrary();
}

void Call::give_up(const std::string& what) const {
  Finding finding{Kind::unsupported,
                  fmt::format("warpsan does not model {}{}{}", what, what.empty() ? "" : " in ", name)};
  finding.why = "from here on, no rank's messages are checked for deadlocks, types or order";
  findings().report(std::move(finding.at(where, "call")));
  assume_unseen_writes();
  if (has_rank()) rank().make_all_trust_library();
  throw LeaveToLibrary();
}

void Call::report_unsupported(const std::string& what) const {
  Finding finding{Kind::unsupported, fmt::format("warpsan does not model {} in {}", what, name)};
  findings().report(std::move(finding.at(where, "call")));
  assume_unseen_writes();
}

Unlocked::Unlocked() { release(); }
Unlocked::~Unlocked() { acquire(); }

int threads_in_calls() { return threads_inside; }

bool take_has_worked() {
  const Gaps seen = std::exchange(gaps, {gaps.last_return});
  return seen.read_clock || seen.long_ones * 10 > seen.all;
}

int enter(const char* name, void*& library_function, When when, Word first, std::va_list rest,
          int (*body)(const Call&)) {
  const std::atomic_ref function(library_function);
  if (function.load() == nullptr) function = find_function(name + std::strlen("MPI_"));
  Call call{{name, __warpsan_call_site}, function, {first}};
  for (std::size_t i = 1; i < call.words.size(); ++i) call.words[i] = va_arg(rest, Word);
  // With the lock held, this is a call by the library itself, or by a handler that it runs.
  if (holds_lock) return when == When::always ? body(call) : call.forward();
  if (when == When::always || has_rank()) {
    try {
      const Frame frame;
      return body(call);
    } catch (const LeaveToLibrary&) {
      return call.forward();
    }
  }
  return call.forward();
}

// A polling loop that watches the clock may end by itself.
extern "C" double MPI_Wtime() {
  static const auto library_function = reinterpret_cast<double (*)()>(find_function("Wtime"));
  gaps.read_clock = true;
  return library_function();
}

}  // namespace warpsan::mpi
