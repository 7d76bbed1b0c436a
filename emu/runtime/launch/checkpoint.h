// Puts memory back as it was before a launch, so that the launch can run again.
//
// A launch first runs in the fastest way that may do: screened (abi/screening.h), on several workers, by
// whole warps, and without following what it loads (abi/values.h). Where that fails, it starts over in a
// plainer way. For example, blocks that race compute what the workers' timing gives them, so one worker then
// runs them again in the seed's order.
//
// Only a launch that can read what it writes needs its memory saved. Any other writes the same bytes again.
// Each part of an allocation is saved just before its first write, so a small launch on a large buffer pays
// little.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "memory/allocation.h"
#include "memory/pages.h"

namespace warpsan {

// It serves one launch at a time.
class Checkpoint {
 public:
  // Forgets what was saved.
  void start(std::uint64_t launch, unsigned workers);
  [[nodiscard]] bool serves(std::uint64_t launch) const { return launch == launch_; }
  // Gives abi::Region::saved_parts.
  std::uint8_t* parts_of(Allocation& allocation);
  // Call before writing these bytes. Workers may do so at the same time.
  void save(Allocation& allocation, std::size_t offset, std::size_t bytes, unsigned worker);
  void restore() const;
  void clear();

 private:
  struct Part {
    Allocation* allocation;
    std::size_t offset;
    std::size_t size;
    bool has_marks;
    std::array<std::byte, abi::saved_part_size> bytes;
    std::array<std::uint8_t, abi::saved_part_size / 8> marks;
  };
  // Parts are kept for the next launch, since fresh pages cost more than the copy does.
  struct alignas(abi::line_size) Log {
    Part& add();

    std::vector<Pages> slabs;
    std::vector<Part*> parts;  // In the slabs.
    std::size_t used = 0;
  };

  std::uint64_t launch_ = 0;
  std::vector<Allocation*> all_defined_;  // Those that held no undefined values at first.
  std::vector<Log> logs_;                 // One for each worker.
};

}  // namespace warpsan
