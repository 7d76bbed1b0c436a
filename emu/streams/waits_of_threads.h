// Finds a host thread that uses a result for which only another thread has waited.
//
//   kernel<<<1, 1, 0, stream>>>(out);
//   std::thread waiter([&] { cudaStreamSynchronize(stream); });
//   sleep(1);
//   use(*out);   // Nothing orders this after the waiter's wait. waiter.join() would.
//
// The scheduler's clocks treat all host threads as one. This adds what each thread can know: what it has
// waited for itself, and what any thread had waited for when this one last did something that may
// synchronise, such as a join, a lock, an atomic or any call of code that warpsan does not see
// (compiler/host/threads.h).
//
// Invariant: where in doubt, a thread counts as ordered. No locks: the scheduler calls it under its own.
#pragma once

#include <deque>
#include <map>
#include <thread>
#include <vector>

#include "model/stream_order.h"

namespace warpsan {

class WaitsOfThreads {
 public:
  struct Operation {
    Actor actor;
    StreamEpoch epoch;
    std::vector<Touch> touches;
    std::uint64_t wait = 0;  // The number of the first wait that covered it.
  };

  // For an operation that another thread has queued than the one that runs it. Only the latest few are kept.
  void add(Operation operation);

  // These are about the calling thread.
  void note_wait(const StreamClock& clock);
  // It may learn of finished work from a flag.
  void note_flag() { threads_[std::this_thread::get_id()].uses_flags = true; }
  // The operations that some thread has waited for, and that this one cannot know to be over.
  [[nodiscard]] std::vector<const Operation*> unknown() const;

 private:
  struct Thread {
    StreamClock waited;
    bool uses_flags = false;
  };

  std::deque<Operation> operations_;
  std::map<std::thread::id, Thread> threads_;
};

}  // namespace warpsan
