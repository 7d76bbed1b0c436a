// The arguments of a kernel, which the driver API takes either one by one or packed into one buffer.
#pragma once

#include <cstddef>
#include <vector>

#include "api/driver/call.h"

namespace warpsan::driver {

// A pointer to each, as the runtime API takes them.
class Arguments {
 public:
  // Takes the lock.
  Arguments(CUfunction function, void** pointers, void** extra);
  Arguments(const Arguments&) = delete;

  [[nodiscard]] void** pointers() { return unpacked_.empty() ? given_ : unpacked_.data(); }

 private:
  void** given_;
  std::vector<void*> unpacked_;
};

}  // namespace warpsan::driver
