// The buffers of one MPI operation, for as long as MPI may read or write them.
//
// Invariant: their use is an operation in no stream. It follows what the host had waited for when it began,
// and the host follows it only when it has ended. No cudaDeviceSynchronize ends it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "runtime/context/host_access.h"

namespace warpsan::mpi {

class BuffersInUse {
 public:
  struct Use {
    bool outlasts_call = false;
    bool may_stop_short = false;    // Of writing all of the buffers.
    std::size_t shortest_hole = 1;  // Shorter runs of uninitialised bytes may be padding.
  };

  // Checks bounds, initialisation and races. What is written counts as initialised at once. After a bad
  // address the process ends, since the library cannot skip it.
  BuffersInUse(const Actor& actor, std::vector<Touch> touches, Use use);
  BuffersInUse(const BuffersInUse&) = delete;
  ~BuffersInUse();

  // Only this many bytes were written, in the order of the touches.
  void stop_after(std::size_t bytes);

 private:
  // Bytes that were uninitialised, and how many bytes are written before them.
  struct Hole {
    Allocation* allocation;
    std::size_t offset;
    std::size_t size;
    std::size_t position;
  };

  void check_contents(const std::vector<Touch>& touches, const Use& use);

  Actor actor_;
  std::vector<std::pair<Allocation*, std::uint64_t>> allocations_;  // With their serials.
  runtime::WatchedHostMemory::InUse pageable_;
  std::vector<Hole> holes_;
  StreamClock end_;
  bool is_watched_ = false;
};

// Whether kernels can address it.
bool is_device_visible(const void* address);

// From now on all memory counts as initialised.
void assume_unseen_writes();

// Whether a stream holds host code that has yet to finish.
bool has_queued_host_functions();

}  // namespace warpsan::mpi
