// Happens-before between the host and the operations in streams, and the events that tell a checker of it.
//
// A timeline is a chain of operations, each ordered after the one before. It is not a stream: any operation
// that is ordered after the end of a timeline may extend it. So clocks stay as short as the program's work is
// wide, however many streams it creates. Timeline 0 is the host's.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "model/launch_config.h"

namespace warpsan {

inline constexpr std::size_t host_timeline = 0;

struct StreamEpoch {
  std::size_t timeline = host_timeline;
  std::uint64_t tick = 0;

  bool operator==(const StreamEpoch&) const = default;
};

// It lists only the timelines that it knows of, so that one of thousands of streams has a short clock.
class StreamClock {
 public:
  std::uint64_t operator[](std::size_t timeline) const {
    const auto found = std::ranges::lower_bound(epochs_, timeline, {}, &StreamEpoch::timeline);
    return found != epochs_.end() && found->timeline == timeline ? found->tick : 0;
  }
  // In the order of their timelines.
  [[nodiscard]] const std::vector<StreamEpoch>& epochs() const { return epochs_; }

  [[nodiscard]] bool covers(StreamEpoch epoch) const { return (*this)[epoch.timeline] >= epoch.tick; }

  [[nodiscard]] bool covers(const StreamClock& other) const {
    return std::ranges::all_of(other.epochs_, [&](StreamEpoch epoch) { return covers(epoch); });
  }

  void join(StreamEpoch epoch) {
    const auto found = std::ranges::lower_bound(epochs_, epoch.timeline, {}, &StreamEpoch::timeline);
    if (found != epochs_.end() && found->timeline == epoch.timeline)
      found->tick = std::max(found->tick, epoch.tick);
    else
      epochs_.insert(found, epoch);
  }

  void join(const StreamClock& other) {
    for (const StreamEpoch epoch : other.epochs_) join(epoch);
  }

  // All of this but `epoch` and what follows it on its timeline.
  [[nodiscard]] StreamClock before(StreamEpoch epoch) const {
    StreamClock rest = *this;
    for (StreamEpoch& each : rest.epochs_)
      if (each.timeline == epoch.timeline) each.tick = std::min(each.tick, epoch.tick - 1);
    return rest;
  }

  // Keeps only what `other` covers too.
  void meet(const StreamClock& other) {
    for (StreamEpoch& each : epochs_) each.tick = std::min(each.tick, other[each.timeline]);
    std::erase_if(epochs_, [](StreamEpoch each) { return each.tick == 0; });
  }

 private:
  std::vector<StreamEpoch> epochs_;
};

// A stream, as a report names it.
struct StreamName {
  enum class Type : std::uint8_t { legacy, per_thread, blocking, non_blocking, graph, none };

  Type type = Type::none;
  std::uint64_t id = 0;
  int device = 0;
  const abi::SourceLocation* created_at = nullptr;  // For a graph, where it was launched.
};

// Who touches memory.
struct Actor {
  enum class Type : std::uint8_t { host, launch, call, allocation, free, host_function, message };

  Type type = Type::host;
  const char* name = "the host";  // Or the kernel, or the runtime function.
  const abi::SourceLocation* site = nullptr;
  StreamName stream{};
};

// The part of abi::access that Touch::flags keeps.
inline constexpr std::uint32_t access_flags = (1U << 27) - 1;
// In Touch::flags, beside those: a copy or fill of at most eight bytes, which can carry a flag.
inline constexpr std::uint32_t word_transfer = 1U << 31;
// Likewise: the access is that of a kernel which has a fence of at least this scope.
inline constexpr std::uint32_t beside_device_fence = 1U << 30;
inline constexpr std::uint32_t beside_system_fence = 1U << 29;
// Likewise: that of a kernel which lets the next one start early, or that of such a next one before it has
// waited.
inline constexpr std::uint32_t beside_trigger = 1U << 28;
inline constexpr std::uint32_t before_dependency = 1U << 27;

// Hears what each operation and the host touched, in the order in which that really happened.
class StreamObserver {
 public:
  virtual ~StreamObserver() = default;

  // An operation that pauses comes here once for each time that it ran.
  virtual void touched(const Actor& actor, StreamEpoch epoch, const StreamClock& after,
                       std::vector<Touch> touches) = 0;
  // The host is about to make `access`, on a thread that cannot know that the operation is over.
  virtual void touched_by_other_thread(const Actor& operation, const std::vector<Touch>& touches,
                                       const Touch& access) = 0;
  // What follows `epoch` also follows `clock`, although no stream or event says so.
  virtual void ordered(StreamEpoch epoch, const StreamClock& clock) = 0;
  // Everything that is still to run follows `clock`.
  virtual void settled(const StreamClock& clock) = 0;

  // Whether something that `clock` does not cover has touched addresses in [begin, end).
  [[nodiscard]] virtual bool remembers(const StreamClock& clock, std::uintptr_t begin,
                                       std::uintptr_t end) const = 0;
};

}  // namespace warpsan
