// CUDA's streams, as positions in the scheduler's order.
//
// Invariant: an operation in a device's legacy stream follows all earlier ones in its blocking streams, and
// precedes all later ones. Other streams are ordered only by events.
#pragma once

#include "streams/scheduler.h"

namespace warpsan {

// What the streams of one device have been given so far.
struct DeviceQueues {
  StreamClock legacy;
  StreamClock blocking;  // With the legacy stream.
  StreamClock all;
};

class Stream {
 public:
  Stream(StreamName name, DeviceQueues& device) : name_(name), device_(device) {}

  [[nodiscard]] const StreamName& name() const { return name_; }
  [[nodiscard]] bool is_blocking() const { return name_.type != StreamName::Type::non_blocking; }

  // What the stream's next operation follows.
  [[nodiscard]] Position end() const;
  // Moves the end to a `position` that was advanced from it, or past `clock` as well.
  void follow(const Position& position);
  void follow(const StreamClock& clock);

  void submit(Scheduler& scheduler, Work work);

 private:
  StreamName name_;
  DeviceQueues& device_;
  Position position_;
};

}  // namespace warpsan
