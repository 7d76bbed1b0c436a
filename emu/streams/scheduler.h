// Decides when the work in streams runs. It runs as late as possible, on the host thread that waits or polls
// for it, in an order drawn from the seed.
//
// Order is kept in vector clocks (model/stream_order.h). submit() gives each operation the clock of all that
// must precede it: the work before it in its stream, the events that the stream waits for, and what the host
// has waited for. It then joins the end of a timeline, which is a queue of operations that each follow the
// one before. The head of a timeline is ready once everything in its clock has finished. wait() picks one of
// the ready heads and steps it, again and again, until its target has finished. Seed 0 picks the oldest,
// reverse_order_seed the newest, and any other at random. A kernel that spins gives up its turn so that
// others can run. If all ready work is stalled and no host thread could change that, it is a deadlock.
//
// An operation that may overlap another, or the host, records the bytes that it touches: its footprint. The
// StreamObserver compares the footprints of operations whose clocks do not order them, so a race is found in
// whichever order they ran.
//
//   fill<<<1, 32, 0, a>>>(x);   // Timeline 1, after the host.
//   sum<<<1, 32, 0, b>>>(x);    // Timeline 2, after the host only, since nothing orders b after a.
//   cudaDeviceSynchronize();    // Both run here, in the seed's order. Their footprints overlap: a stream
//   race.
//
// With an event from a to b, the clock of `sum` covers `fill`. It joins timeline 1, and neither needs a
// footprint.
//
// A host that waits in a way that warpsan cannot see, such as in unchecked code, never calls wait(). A
// background thread runs the work that such a host has left alone for a while.
//
// Invariant: an operation starts only when everything that its clock covers has finished, and it keeps a
// footprint unless it is ordered with every other operation and with the host.
//
// The scheduler is a monitor. Callers hold mutex(); the members that say so release it while work runs.
#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <deque>
#include <mutex>
#include <optional>
#include <set>
#include <thread>
#include <utility>
#include <vector>

#include "model/random.h"
#include "streams/touch_buffer.h"
#include "streams/waits_of_threads.h"
#include "streams/work.h"

namespace warpsan {

// The end of a sequence of operations.
struct Position {
  StreamClock clock{};
  std::size_t timeline = host_timeline;  // Of the last operation. The next one stays there if it can.
  std::optional<StreamEpoch>
      last_launch{};  // The last operation, if it is a launch and nothing else has been waited for since.
};

class Scheduler {
 public:
  // What decides the order of work.
  struct Choices {
    explicit Choices(std::uint64_t seed);

    std::uint64_t seed;
    Random random;
    std::uint64_t launches = 0;
  };

  // Without an observer, footprints are not kept.
  Scheduler(std::uint64_t seed, StreamObserver* observer);
  ~Scheduler();

  std::mutex& mutex() { return mutex_; }

  // Queues `work` after `position` and after all that the host has waited for, and advances `position`.
  void submit(Work work, Position& position);

  // These release the lock. They take clocks by value, since other threads may move the originals on.

  // Runs work until `target` has finished, and orders the host after `acquired`, which it covers.
  void wait(StreamClock target, StreamClock acquired);
  void wait(const StreamClock& target) { wait(target, target); }
  // Whether `target` has finished, in which case the host is ordered after it. Work that has not run is
  // unfinished at the first poll; later polls run it.
  bool poll(StreamClock target);
  // Waits for old operations if too many are queued, as a launch does on a GPU.
  void limit_backlog();
  // Call before the host touches memory that concerns_host(). A strong read lets the work that it may be
  // waiting for run.
  void host_access(Touch touch);
  // Runs the work that can run, without ordering the host after it.
  void run_ready_work();
  // Runs what is left when the program exits. Host functions are dropped: their data may be gone.
  void finish();

  // Whether a host access in [begin, end) could be unordered with an operation.
  [[nodiscard]] bool concerns_host(std::uintptr_t begin, std::uintptr_t end) const;
  // A "no" from concerns_host() holds until this changes. It needs no lock.
  [[nodiscard]] std::uint64_t submitted_count() const { return submitted_.load(std::memory_order_relaxed); }

  // From now on, code that warpsan cannot see might be waiting for work through memory.
  void expect_unseen_waits() { unseen_waits_ = true; }

  // But for messages, which are in no stream.
  [[nodiscard]] const StreamClock& all_submitted() const { return in_streams_; }
  [[nodiscard]] bool has_waiting_threads() const { return waiting_threads_ > 0; }
  [[nodiscard]] unsigned waiting_threads() const { return waiting_threads_; }
  [[nodiscard]] bool has_host_functions() const { return unfinished_host_functions_ > 0; }
  [[nodiscard]] bool has_had_launch() const { return has_had_launch_; }
  [[nodiscard]] int sticky_error() const { return sticky_error_; }
  void clear_sticky_error() { sticky_error_ = 0; }
  Choices exchange_choices(const Choices& choices) { return std::exchange(choices_, choices); }

 private:
  struct Operation {
    Work work;
    StreamClock after;
    StreamEpoch epoch;
    std::uint64_t launch_serial = 0;
    std::uint64_t host_reports_at_start = 0;
    bool ready = false;
    bool started = false;
    bool keeps_footprint = false;
    std::thread::id queued_by = std::this_thread::get_id();
    std::optional<StreamClock> early{};  // What a dependent launch follows before it has waited.

    [[nodiscard]] const StreamClock& surely_after() const { return early ? *early : after; }
  };
  class Turn;
  enum class HostFunctions : bool { leave, run };

  std::size_t timeline_for(const Position& position);
  Operation* ready_head(std::deque<Operation>& timeline);
  bool run_round(const StreamClock* target, HostFunctions host_functions);
  Operation* choose(const StreamClock* target, HostFunctions host_functions,
                    const std::vector<StreamEpoch>& yielded);
  Progress step(Operation& operation, bool give_up);
  void start(Operation& operation);
  void retire(Operation& operation);
  void run_instant_work();
  [[nodiscard]] bool may_overlap(const Operation& operation) const;
  [[nodiscard]] bool may_matter_to_other_thread(const Operation& operation) const;
  bool is_host_stuck();
  void abandon_stalled(const StreamClock& target);
  void acquire(const StreamClock& clock);
  void report_host_accesses();
  void advance_host();
  void run_neglected_work();

  Choices choices_;
  StreamObserver* const observer_;

  std::mutex mutex_;
  std::condition_variable_any turn_passed_;
  std::uint64_t turn_ = 0;
  std::uint64_t next_turn_ = 0;

  std::deque<std::deque<Operation>> timelines_;  // The unfinished operations. The host's stays empty.
  std::set<std::size_t> busy_;                   // The timelines that have any.
  StreamClock issued_;
  StreamClock in_streams_;
  StreamClock finished_;
  StreamClock host_;      // What the host is ordered after.
  StreamClock promised_;  // What it will be, before any waiting thread goes on.
  StreamClock polled_;
  TouchBuffer host_touches_;
  WaitsOfThreads waits_of_threads_;

  std::atomic<std::uint64_t> submitted_ = 0;
  std::uint64_t submitted_at_host_access_ = 0;
  std::uint64_t host_accesses_ = 0;  // Plain ones, since the last submission.
  std::uint64_t advances_ = 0;       // Steps that did not stall.
  std::uint64_t host_rounds_ = 0;
  std::uint64_t host_reports_ = 0;
  std::size_t unfinished_ = 0;
  std::size_t unfinished_that_may_wait_ = 0;
  std::size_t unfinished_host_functions_ = 0;
  std::size_t unfinished_instants_ = 0;
  unsigned waiting_threads_ = 0;
  int sticky_error_ = 0;
  bool unseen_waits_ = false;
  bool exiting_ = false;
  bool has_had_launch_ = false;

  std::condition_variable_any stop_requested_;
  bool stopping_ = false;
  std::thread background_;
};

}  // namespace warpsan
