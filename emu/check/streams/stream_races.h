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
// A flag orders two operations, but only with a release on the writer's side and an acquire on the reader's:
// an access to the flag that is one, or a fence of a wide enough scope. It leaves out the accesses that the
// compiler has found to stand after the writer's last release, or before the reader's first acquire.
//
// No locks: the scheduler calls it under its own.
#pragma once

#include <cstdint>
#include <deque>
#include <set>
#include <utility>
#include <vector>

#include <map>
#include <optional>
#include "check/describe/stream_report.h"
#include "check/streams/footprint_index.h"
#include "memory/arena.h"
#include "model/finding.h"
#include "model/stream_order.h"

namespace warpsan {

class StreamRaceChecker final : public StreamObserver {
 public:
  StreamRaceChecker(const Arena& arena, FindingSink& sink) : arena_(arena), sink_(sink) {}

  void touched(const Actor& actor, StreamEpoch epoch, const StreamClock& after,
               std::vector<Touch> touches) override;
  void touched_by_other_thread(const Actor& operation, const std::vector<Touch>& touches,
                               const Touch& access) override;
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
    std::uint64_t issued_at;              // The host's tick.
    StreamClock known;                    // All that it follows, through flags too, and its own epoch.
    std::vector<Touch> touches;           // In address order.
    std::uint64_t newest_allocation = 0;  // Its serial. A later one is other memory, whatever its address.
    std::uintptr_t end = 0;               // Of the highest touch.
    StreamClock
        released{};  // The same with what it has seen but not acquired, which is enough for strong accesses.
    StreamClock at_start{};  // What it follows before it has seen any flag.
    StreamClock complete{};  // Those in `known` that it follows to their very end.
    // By the address of a flag that it wrote, and a timeline: the first tick there that saw the flag. Fences
    // or not, what follows that tick comes after the accesses to the flag itself.
    mutable std::map<std::pair<std::uintptr_t, std::size_t>, std::uint64_t> flag_readers{};

    [[nodiscard]] bool is_flag_seen_by(const Touch& touch, const StreamClock& clock) const;
  };

  // Order that streams and events do not show: what follows `epoch` follows `clock`.
  struct Handover {
    StreamEpoch epoch;
    StreamClock clock;
    bool is_acquired;      // If not, the operation's own plain accesses do not follow `clock`.
    StreamClock complete;  // As in Footprint.
  };

  // A flag that was seen but lacked a release or an acquire, kept to explain the races that follow.
  struct SeenFlag {
    StreamEpoch writer;
    StreamEpoch reader;
    StreamClock past;  // The writer, and all that it follows.
    UnfencedFlag flag;
  };

  void add_handover(Handover handover);
  // `running` is the operation that the clock is for, if it is for its plain accesses.
  void add_handovers(StreamClock& clock, std::optional<StreamEpoch> running = {}) const;
  void note_unfenced(const SeenFlag& seen);
  template <class Visit>
  void for_each_overlap_outside(const StreamClock& clock, const Footprint& footprint, Visit visit) const;
  template <class Visit>
  void for_each_unordered_overlap(const Footprint& footprint, Visit visit) const {
    for_each_overlap_outside(footprint.known, footprint, visit);
  }
  // All that `clock` follows to its very end. `running` is as above.
  [[nodiscard]] StreamClock completed_by(StreamClock clock, std::optional<StreamEpoch> running = {}) const;
  void observe_flags(Footprint& footprint);
  void find_narrow_scopes(const Footprint& footprint);
  void find_races(const Footprint& footprint);
  void find_races_beside_flags(const Footprint& footprint);
  // Empty if both only read, or if their lines have been reported.
  std::optional<Finding> describe_if_new(const RacingAccess& earlier, const RacingAccess& later);
  std::optional<Finding> describe_if_new(const Footprint& footprint, const Touch& ours,
                                         const Footprint& other, const Touch& theirs);
  void remember(Footprint footprint);

  const Arena& arena_;
  FindingSink& sink_;
  std::vector<std::deque<Footprint>> timelines_;  // Each in the order of its ticks.
  std::size_t remembered_ = 0;
  std::optional<FootprintIndex> index_;  // Only while many are remembered.
  std::deque<SeenFlag> unfenced_flags_;  // The latest few, newest first.
  std::vector<Handover> handovers_;      // Oldest first.
  std::set<std::pair<const abi::SourceLocation*, const abi::SourceLocation*>> reported_;
};

}  // namespace warpsan
