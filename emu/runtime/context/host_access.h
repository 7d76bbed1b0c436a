// The checks of the host's own accesses to memory that kernels or a library may be using.
#pragma once

#include <atomic>
#include <cstdint>
#include <mutex>
#include <vector>

#include "memory/allocation.h"
#include "model/stream_order.h"

namespace warpsan::runtime {

// The memory outside the arena whose accesses instrumented host code must report: what was given to
// cudaHostRegister, and ordinary host memory that a library such as MPI goes on using after its call returns.
//
// Any thread may call any member, with any other lock held.
class WatchedHostMemory {
 public:
  struct InUse {
    Actor user;
    std::vector<Touch> touches{};  // In address order, and not empty.
  };

  void add_registered(const Allocation& allocation);
  // The buffers must stay as they are until they are removed.
  void add(const InUse& buffers);
  void remove(const InUse& buffers);

  // Reports a race if this access of ordinary host memory conflicts with a buffer in use.
  void check(const Actor& actor, const Touch& touch);

 private:
  void publish();

  std::mutex mutex_;
  std::uintptr_t registered_begin_ = UINTPTR_MAX;
  std::uintptr_t registered_end_ = 0;
  std::vector<const InUse*> in_use_;
  std::atomic<bool> has_buffers_in_use_ = false;
};

// While this is on, the calling thread's accesses are a library's own, and are not checked.
void ignore_host_accesses(bool ignore);

}  // namespace warpsan::runtime
