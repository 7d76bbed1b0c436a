// Makes the findings of a racy launch the same at any --jobs.
//
// Blocks that race in global memory compute what the workers' timing gives them. So when workers meet such a
// race, they stop, the memory is put back as it was, and one worker runs the launch again in the seed's
// order.
//
// Only a launch that can read what it writes needs its memory saved. Any other writes the same bytes again.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "memory/allocation.h"
#include "memory/pages.h"
#include "model/launch_config.h"

namespace warpsan {

// What earlier launches of one kernel have shown.
struct KernelHistory {
  bool has_raced = false;
  double nanoseconds_per_thread = 0;  // Of all workers together. 0 before its first launch.
  std::size_t saved_bytes = 0;

  // Whether several workers would gain more than saving so many bytes costs.
  [[nodiscard]] bool is_worth_saving(std::size_t bytes, const LaunchConfig& launch) const;
};

// No locks: one launch uses it at a time, under its own.
class Checkpoint {
 public:
  // Call before the launch writes there. Up to `jobs` threads copy.
  void save(Allocation& allocation, unsigned jobs);
  void restore() const;
  // Forgets what was saved, and returns its size.
  std::size_t clear();

 private:
  struct Copy {
    void* original;
    std::size_t size;
    std::byte* saved;
  };

  void add(void* original, std::size_t size, unsigned jobs);

  std::vector<Copy> copies_;
  // The last has room left. It is kept for the next launch, since fresh pages cost more than the copy does.
  std::vector<Pages> buffers_;
  std::size_t used_ = 0;
};

}  // namespace warpsan
