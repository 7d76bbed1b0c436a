// Collects the host's accesses one at a time, as few runs of bytes.
//
// Invariant: its size stays within a constant factor of the number of separate runs that it holds.
#pragma once

#include <cstddef>
#include <vector>

#include "model/launch_config.h"

namespace warpsan {

class TouchBuffer {
 public:
  void add(const Touch& touch);
  [[nodiscard]] bool empty() const { return touches_.empty(); }
  std::vector<Touch> take();

 private:
  void compact();

  std::vector<Touch> touches_;
  std::size_t compacted_size_ = 0;
};

}  // namespace warpsan
