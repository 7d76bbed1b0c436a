// One thing that a stream can do: a launch, a copy, a free, a host function or a time stamp.
//
// Invariant: a Work that has not been stepped is a plain value, and every copy of it runs afresh. Graphs rely
// on that.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "model/stream_order.h"

namespace warpsan {

// What the scheduler tells a work each time that it runs it, and what it gets back.
struct Step {
  bool keep_footprint = false;  // The same for every step of one work.
  bool give_up = false;         // It is stalled for good, and must report that and finish.
  std::uint64_t launch_serial = 0;
  int error = 0;  // The sticky error so far. A work that fails sets it.
  std::vector<Touch> touches{};
  const StreamClock* after = nullptr;  // All that the work follows.
  // Set by a work that has taken data from work in another stream: it follows this too.
  std::optional<StreamClock> acquired{};
};

enum class Progress : std::uint8_t {
  finished,
  paused,   // It has moved on, or may do so by itself.
  stalled,  // It has not, and only a write from outside can change that.
};

enum class Urgency : std::uint8_t {
  instant,  // Finishes in one step, under the scheduler's lock, as soon as it is ready.
  normal,
  last,  // Lets other ready work go first.
};

struct Work {
  Actor actor{};
  Urgency urgency = Urgency::normal;
  bool may_wait = false;  // For the host, or for other work.
  std::function<Progress(Step&)> step{};
  bool is_dependent =
      false;  // Its accesses that are `before_dependency` do not follow the launch just before it.
};

}  // namespace warpsan
