#include "streams/host_function.h"

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>
#include <utility>

namespace warpsan {
namespace {

using namespace std::chrono_literals;

// Other work is held back for this long, so that the order of operations depends on the seed alone unless a
// function blocks.
constexpr auto first_wait = 100ms;
constexpr auto later_waits = 1ms;

thread_local bool is_function_thread = false;
std::atomic<bool> is_thread_started = false;

class FunctionThread {
 public:
  // Never destroyed: a function may still be running when the program exits.
  static FunctionThread& instance() {
    static auto* const thread = new FunctionThread;
    return *thread;
  }

  // Returns a ticket, which is never 0.
  std::uint64_t post(std::function<void()> function) {
    const std::lock_guard lock(mutex_);
    queue_.push_back(std::move(function));
    changed_.notify_all();
    return done_ + queue_.size();
  }

  bool wait_for(std::uint64_t ticket, std::chrono::milliseconds limit) {
    std::unique_lock lock(mutex_);
    return changed_.wait_for(lock, limit, [&] { return done_ >= ticket; });
  }

 private:
  FunctionThread() {
    is_thread_started = true;
    std::thread([this] { serve(); }).detach();
  }

  [[noreturn]] void serve() {
    is_function_thread = true;
    pthread_setname_np(pthread_self(), "host functions");
    std::unique_lock lock(mutex_);
    while (true) {
      changed_.wait(lock, [&] { return !queue_.empty(); });
      const std::function<void()>& function = queue_.front();
      lock.unlock();
      function();
      lock.lock();
      queue_.pop_front();
      ++done_;
      changed_.notify_all();
    }
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<std::function<void()>> queue_;
  std::uint64_t done_ = 0;
};

}  // namespace

Work host_function_work(const char* name, const abi::SourceLocation* site,
                        std::function<void(int)> function) {
  auto run = [function = std::move(function), ticket = std::uint64_t{0}](Step& step) mutable {
    FunctionThread& thread = FunctionThread::instance();
    const bool is_first = ticket == 0;
    if (is_first) ticket = thread.post([function, error = step.error] { function(error); });
    return thread.wait_for(ticket, is_first ? first_wait : later_waits) ? Progress::finished
                                                                        : Progress::paused;
  };
  return {{Actor::Type::host_function, name, site}, Urgency::last, true, std::move(run)};
}

bool is_in_host_function() { return is_function_thread; }

bool has_used_host_functions() { return is_thread_started; }

}  // namespace warpsan
