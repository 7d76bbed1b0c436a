// Finds conflicts between operations, and between them and the host, that nothing orders.
//
// A *footprint* is all the bytes that one operation (a launch, a copy or a fill) reads and writes. A
// *timeline* is a stream or the host. If a kernel in stream 1 writes `a` and a copy in stream 2 reads it,
// their footprints overlap, and that is a race unless an event or a synchronisation orders the two.
//
// Invariant: a footprint is remembered until everything that is still to run is ordered after it, and each
// new footprint is compared with all the remembered ones that it is not ordered after. So a race is found
// whichever side ran first.
//
// No locks: the scheduler calls it under its own.
#pragma once

#include <cstdint>
#include <deque>
#include <set>
#include <utility>
#include <vector>

#include "memory/arena.h"
#include "model/finding.h"
#include "model/stream_order.h"

namespace warpsan {

class StreamRaceChecker final : public StreamObserver {
 public:
  StreamRaceChecker(const Arena& arena, FindingSink& sink) : arena_(arena), sink_(sink) {}

  void touched(const Actor& actor, StreamEpoch epoch, const StreamClock& after,
               std::vector<Touch> touches) override;
  void ordered(StreamEpoch epoch, const StreamClock& clock) override;
  void settled(const StreamClock& clock) override;
  [[nodiscard]] bool remembers(const StreamClock& clock, std::uintptr_t begin,
                               std::uintptr_t end) const override;

  // A pair of lines is reported once; after this, once more.
  void forget_reported() { reported_.clear(); }

 private:
  struct Footprint {
    Actor actor;
    StreamEpoch epoch;
    std::uint64_t issued_at;     // The host's tick.
    StreamClock known;           // All that it follows, through flags too, and its own epoch.
    std::vector<Touch> touches;  // In address order.
    std::uintptr_t end = 0;      // Of the highest touch.
  };

  // Order that streams and events do not show: what follows `epoch` follows `clock`.
  struct Handover {
    StreamEpoch epoch;
    StreamClock clock;
  };

  void add_handovers(StreamClock& clock) const;
  template <class Visit>
  void for_each_unordered_overlap(const Footprint& footprint, Visit visit) const;
  void observe_flags(Footprint& footprint);
  void find_races(const Footprint& footprint);
  void remember(Footprint footprint);

  const Arena& arena_;
  FindingSink& sink_;
  std::vector<std::deque<Footprint>> timelines_;  // Each in the order of its ticks.
  std::vector<Handover> handovers_;               // Oldest first.
  std::set<std::pair<const abi::SourceLocation*, const abi::SourceLocation*>> reported_;
};

}  // namespace warpsan
