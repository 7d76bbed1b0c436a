#include "streams/stream.h"

#include <utility>

namespace warpsan {

Position Stream::end() const {
  Position end = position_;
  if (is_blocking())
    end.clock.join(name_.type == StreamName::Type::legacy ? device_.blocking : device_.legacy);
  return end;
}

void Stream::follow(const Position& position) {
  position_.clock.join(position.clock);
  position_.timeline = position.timeline;
  position_.last_launch = position.last_launch;
  if (name_.type == StreamName::Type::legacy) device_.legacy.join(position_.clock);
  if (is_blocking()) device_.blocking.join(position_.clock);
  device_.all.join(position_.clock);
}

void Stream::follow(const StreamClock& clock) {
  Position position = end();
  position.clock.join(clock);
  position.last_launch.reset();
  follow(position);
}

void Stream::submit(Scheduler& scheduler, Work work) {
  work.actor.stream = name_;
  Position position = end();
  scheduler.submit(std::move(work), position);
  follow(position);
}

}  // namespace warpsan
