// Memory that the program has lent to a library, such as the buffer of an MPI call.
//
// Invariant: a loan is an operation in no stream. It follows what the host had waited for when it began, and
// the host follows it only when it has ended. No synchronise ends it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "model/stream_order.h"

namespace warpsan {
struct Allocation;
}

namespace warpsan::api {

class Loan {
 public:
  struct Terms {
    bool outlasts_call = false;
    bool may_stop_short = false;    // Of writing all that it was lent.
    std::size_t shortest_hole = 1;  // Shorter runs of uninitialised bytes may be padding.
  };

  // Checks bounds, initialisation and races. What is written counts as initialised at once. After a bad
  // address the process ends, since the library cannot skip it.
  Loan(const Actor& actor, std::vector<Touch> touches, Terms terms);
  Loan(const Loan&) = delete;
  ~Loan();

  // Only this many bytes were written, in the order of the touches.
  void stop_after(std::size_t bytes);

  // Reports a race if this access of ordinary host memory conflicts with a loan of it.
  static void check_pageable(const Actor& actor, const Touch& touch);

 private:
  // Bytes that were uninitialised, and how many bytes are written before them.
  struct Hole {
    Allocation* allocation;
    std::size_t offset;
    std::size_t size;
    std::size_t position;
  };

  void check_contents(const std::vector<Touch>& touches, const Terms& terms);
  void watch_pageable();

  Actor actor_;
  std::vector<std::pair<Allocation*, std::uint64_t>> allocations_;  // With their serials.
  std::vector<Touch> pageable_;                                     // In address order.
  std::vector<Hole> holes_;
  StreamClock end_;
  bool is_watched_ = false;
};

// Whether kernels can address it.
bool is_device_visible(const void* address);

// From now on all memory counts as initialised.
void assume_unseen_writes();

// While this is on, the calling thread's accesses are the library's own, and are not checked.
void ignore_host_accesses(bool ignore);

// Whether a stream holds host code that has yet to finish.
bool has_queued_host_functions();

// Lets instrumented host code see accesses to these addresses, in the place of those given last.
void watch_lent(std::uintptr_t begin, std::uintptr_t end);

}  // namespace warpsan::api
