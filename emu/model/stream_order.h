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

class StreamClock {
 public:
  std::uint64_t operator[](std::size_t timeline) const {
    return timeline < ticks_.size() ? ticks_[timeline] : 0;
  }

  [[nodiscard]] bool covers(StreamEpoch epoch) const { return (*this)[epoch.timeline] >= epoch.tick; }

  [[nodiscard]] bool covers(const StreamClock& other) const {
    for (std::size_t t = 0; t < other.ticks_.size(); ++t) {
      if ((*this)[t] < other.ticks_[t]) return false;
    }
    return true;
  }

  void join(StreamEpoch epoch) {
    if (ticks_.size() <= epoch.timeline) ticks_.resize(epoch.timeline + 1);
    ticks_[epoch.timeline] = std::max(ticks_[epoch.timeline], epoch.tick);
  }

  void join(const StreamClock& other) {
    for (std::size_t t = other.ticks_.size(); t-- > 0;) join({t, other.ticks_[t]});
  }

  // All of this but `epoch` and what follows it on its timeline.
  [[nodiscard]] StreamClock before(StreamEpoch epoch) const {
    StreamClock rest = *this;
    if (covers(epoch)) rest.ticks_[epoch.timeline] = epoch.tick - 1;
    return rest;
  }

  // Keeps only what `other` covers too.
  void meet(const StreamClock& other) {
    for (std::size_t t = 0; t < ticks_.size(); ++t) ticks_[t] = std::min(ticks_[t], other[t]);
  }

 private:
  std::vector<std::uint64_t> ticks_;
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
