#include "check/streams/stream_races.h"

#include <algorithm>
#include <ranges>
#include <span>

#include "check/describe/stream_report.h"

namespace warpsan {
namespace {

namespace access = abi::access;

// A loop of launches repeats its footprints within about this many operations.
constexpr std::size_t repeats_to_try = 16;

constexpr std::size_t unfenced_flags_kept = 16;
constexpr std::size_t most_without_index = 64;

bool has(const Touch& touch, std::uint32_t flags) { return (touch.flags & flags) != 0; }

bool is_strong(const Touch& touch) { return has(touch, access::strong) && !has(touch, access::block_scope); }

// A small copy may set a flag that is spun on, or fetch one that is stored to.
bool is_flag_transfer(const Touch& transfer, const Touch& other) {
  if (!has(transfer, word_transfer) || !is_strong(other)) return false;
  return has(transfer, access::writes) ? has(other, access::polls) : !has(other, access::reads);
}

bool are_both_strong(const Touch& a, const Touch& b) {
  return (is_strong(a) && is_strong(b)) || is_flag_transfer(a, b) || is_flag_transfer(b, a);
}

// Whether one is the host, or both are kernels on different devices. A copy is made by the other side's
// device.
bool need_system_scope(const Actor& a, const Actor& b) {
  return a.type == Actor::Type::host || b.type == Actor::Type::host ||
         (a.type == Actor::Type::launch && b.type == Actor::Type::launch &&
          a.stream.device != b.stream.device);
}

// `order` is access::releases or access::acquires. The host and copies are not held to fences.
bool is_fenced(const Actor& actor, const Touch& flag, std::uint32_t order, bool for_system) {
  return actor.type != Actor::Type::launch ||
         has(flag, order | (for_system ? beside_system_fence : beside_device_fence));
}

bool may_observe(const Touch& touch) {
  return has(touch, access::reads) && has(touch, access::observes | access::polls | word_transfer);
}

bool is_same(const Touch& a, const Touch& b) {
  return a.address == b.address && a.size == b.size && a.flags == b.flags && a.where == b.where;
}

// Calls visit(a, b) for each pair that shares a byte. Both lists are in address order.
template <class Visit>
void for_each_overlap(std::span<const Touch> as, std::span<const Touch> bs, Visit visit) {
  while (!as.empty() && !bs.empty()) {
    const bool a_is_first = as.front().address <= bs.front().address;
    std::span<const Touch>& firsts = a_is_first ? as : bs;
    const Touch& first = firsts.front();
    for (const Touch& other : a_is_first ? bs : as) {
      if (other.address >= first.address + first.size) break;
      a_is_first ? visit(first, other) : visit(other, first);
    }
    firsts = firsts.subspan(1);
  }
}

}  // namespace

void StreamRaceChecker::touched(const Actor& actor, StreamEpoch epoch, const StreamClock& after,
                                std::vector<Touch> touches) {
  if (touches.empty()) return;
  if (!std::ranges::is_sorted(touches, {}, &Touch::address)) std::ranges::sort(touches, {}, &Touch::address);
  Footprint footprint{actor, epoch, after[host_timeline], after, std::move(touches), arena_.newest_serial()};
  for (Touch& touch : footprint.touches) {
    footprint.end = std::max(footprint.end, touch.address + touch.size);
    if (!touch.where || !touch.where->file) touch.where = actor.site;
  }
  footprint.known.join(epoch);
  footprint.released = footprint.known;
  footprint.complete = completed_by(footprint.known, epoch);
  footprint.at_start = footprint.known.before(epoch);
  add_handovers(footprint.at_start);
  footprint.at_start.join(epoch);
  add_handovers(footprint.known, epoch);
  add_handovers(footprint.released);

  find_narrow_scopes(footprint);
  observe_flags(footprint);
  find_races(footprint);
  find_races_beside_flags(footprint);
  remember(std::move(footprint));
}

void StreamRaceChecker::touched_by_other_thread(const Actor& operation, const std::vector<Touch>& touches,
                                                const Touch& access) {
  for (Touch theirs : touches) {
    if (theirs.address >= access.address + access.size || access.address >= theirs.address + theirs.size)
      continue;
    if (!theirs.where || !theirs.where->file) theirs.where = operation.site;
    std::optional<Finding> finding = describe_if_new({operation, theirs}, {Actor{}, access});
    if (!finding) continue;
    finding->why = "another host thread has waited for it, but nothing orders this thread after that one";
    finding->fix = "wait on this thread too, or join the other first";
    sink_.report(std::move(*finding));
  }
}

void StreamRaceChecker::ordered(StreamEpoch epoch, const StreamClock& clock) {
  add_handover({epoch, clock, true, clock});
}

void StreamRaceChecker::add_handover(Handover handover) {
  handover.complete = completed_by(handover.complete, handover.epoch);
  add_handovers(handover.clock, handover.epoch);
  const auto is_alike = [&](const Handover& other) {
    return other.epoch == handover.epoch && other.is_acquired == handover.is_acquired;
  };
  if (const auto older = std::ranges::find_if(handovers_, is_alike); older != handovers_.end()) {
    handover.clock.join(older->clock);
    handover.complete.join(older->complete);
    handovers_.erase(older);
  }
  handovers_.push_back(std::move(handover));
}

void StreamRaceChecker::settled(const StreamClock& clock) {
  const StreamClock known = completed_by(clock);
  for (auto& timeline : timelines_) {
    while (!timeline.empty() && known.covers(timeline.front().epoch)) {
      timeline.pop_front();
      --remembered_;
    }
  }
  std::erase_if(handovers_, [&](const Handover& handover) { return clock.covers(handover.clock); });
}

bool StreamRaceChecker::remembers(const StreamClock& clock, std::uintptr_t begin, std::uintptr_t end) const {
  const auto is_inside = [&](const Touch& touch) {
    return touch.address < end && touch.address + touch.size > begin;
  };
  for (const auto& timeline : timelines_) {
    for (auto other = timeline.rbegin(); other != timeline.rend() && !clock.covers(other->epoch); ++other) {
      if (other->end > begin && std::ranges::any_of(other->touches, is_inside)) return true;
    }
  }
  return false;
}

void StreamRaceChecker::add_handovers(StreamClock& clock, std::optional<StreamEpoch> running) const {
  for (const Handover& handover : handovers_) {
    if (clock.covers(handover.epoch) && (handover.is_acquired || handover.epoch != running))
      clock.join(handover.clock);
  }
}

StreamClock StreamRaceChecker::completed_by(StreamClock clock, std::optional<StreamEpoch> running) const {
  StreamClock known = clock;
  add_handovers(known, running);
  for (const Handover& handover : handovers_) {
    if (known.covers(handover.epoch) && (handover.is_acquired || handover.epoch != running))
      clock.join(handover.complete);
  }
  return clock;
}

// Calls visit(other footprint, our touch, its touch) for the footprints that `clock` does not cover.
template <class Visit>
void StreamRaceChecker::for_each_overlap_outside(const StreamClock& clock, const Footprint& footprint,
                                                 Visit visit) const {
  const auto compare = [&](const Footprint& other) {
    if (other.end <= footprint.touches.front().address || footprint.end <= other.touches.front().address)
      return;
    for_each_overlap(footprint.touches, other.touches,
                     [&](const Touch& ours, const Touch& theirs) { visit(other, ours, theirs); });
  };
  if (index_) {
    for (const StreamEpoch epoch : index_->near(footprint.touches, clock))
      for (const Footprint& other : std::views::reverse(
               std::ranges::equal_range(timelines_[epoch.timeline], epoch.tick, {},
                                        [](const Footprint& each) { return each.epoch.tick; })))
        compare(other);
    return;
  }
  for (const auto& timeline : timelines_)
    for (auto other = timeline.rbegin(); other != timeline.rend() && !clock.covers(other->epoch); ++other)
      compare(*other);
}

// A strong read of what the other side wrote strongly orders the reader after the writer, as far as that is
// released and acquired. Work that had finished before the writer started needs no release.
void StreamRaceChecker::observe_flags(Footprint& footprint) {
  if (std::ranges::none_of(footprint.touches, may_observe)) return;
  StreamClock released, acquired, complete_if_released, complete;
  for_each_unordered_overlap(footprint, [&](const Footprint& other, const Touch& ours, const Touch& theirs) {
    if (!may_observe(ours) || !has(theirs, access::writes) || !are_both_strong(ours, theirs)) return;
    const bool for_system = need_system_scope(footprint.actor, other.actor);
    const bool releases = is_fenced(other.actor, theirs, access::releases, for_system);
    const bool acquires = is_fenced(footprint.actor, ours, access::acquires, for_system);
    (acquires ? acquired : released).join(releases ? other.known : other.known.before(other.epoch));
    (acquires ? complete : complete_if_released)
        .join(other.actor.type == Actor::Type::launch ? other.complete.before(other.epoch) : other.complete);
    if (releases && acquires) return;
    other.flag_readers.try_emplace({theirs.address, footprint.epoch.timeline}, footprint.epoch.tick);
    note_unfenced({other.epoch,
                   footprint.epoch,
                   other.known,
                   {releases ? nullptr : theirs.where, acquires ? nullptr : ours.where, for_system}});
  });
  if (!footprint.known.covers(acquired)) add_handover({footprint.epoch, acquired, true, complete});
  footprint.complete.join(complete);
  footprint.known.join(acquired);
  footprint.released.join(acquired);
  if (!footprint.released.covers(released))
    add_handover({footprint.epoch, released, false, complete_if_released});
  footprint.released.join(released);
}

bool StreamRaceChecker::Footprint::is_flag_seen_by(const Touch& touch, const StreamClock& clock) const {
  if (!has(touch, access::strong | word_transfer)) return false;
  return std::any_of(
      flag_readers.lower_bound({touch.address, 0}), flag_readers.lower_bound({touch.address + 1, 0}),
      [&](const auto& reader) { return clock.covers(StreamEpoch{reader.first.second, reader.second}); });
}

void StreamRaceChecker::note_unfenced(const SeenFlag& seen) {
  std::erase_if(unfenced_flags_, [&](const SeenFlag& older) {
    return older.writer == seen.writer && older.reader == seen.reader;
  });
  unfenced_flags_.push_front(seen);
  if (unfenced_flags_.size() > unfenced_flags_kept) unfenced_flags_.pop_back();
}

// Such a flag still counts as ordering its reader, so that one cause gives one finding.
void StreamRaceChecker::find_narrow_scopes(const Footprint& footprint) {
  if (std::ranges::none_of(footprint.touches, is_strong)) return;
  for_each_unordered_overlap(footprint, [&](const Footprint& other, const Touch& ours, const Touch& theirs) {
    const Touch& narrow = has(ours, access::within_device) ? ours : theirs;
    if (!is_strong(ours) || !is_strong(theirs) || !has(narrow, access::within_device) ||
        !need_system_scope(footprint.actor, other.actor) || footprint.released.covers(other.epoch))
      return;
    std::optional<Finding> finding = describe_if_new(footprint, ours, other, theirs);
    if (!finding) return;
    explain_narrow_scope(*finding, narrow);
    sink_.report(std::move(*finding));
  });
}

void StreamRaceChecker::find_races(const Footprint& footprint) {
  for_each_unordered_overlap(footprint, [&](const Footprint& other, const Touch& ours, const Touch& theirs) {
    if (are_both_strong(ours, theirs) || (is_strong(ours) && footprint.released.covers(other.epoch)) ||
        other.is_flag_seen_by(theirs, footprint.known))
      return;
    // Without a trigger, a dependent launch starts when the blocks in front have exited. Only their writes
    // may be missed.
    const bool is_in_front =
        has(ours, before_dependency) && other.actor.stream.id == footprint.actor.stream.id;
    if (is_in_front && !has(theirs, access::writes | beside_trigger)) return;
    std::optional<Finding> finding = describe_if_new(footprint, ours, other, theirs);
    if (!finding) return;
    const auto seen = std::ranges::find_if(unfenced_flags_, [&](const SeenFlag& each) {
      const bool explains = each.writer == other.epoch ||
                            (each.flag.unacquired_read != nullptr && each.past.covers(other.epoch));
      return explains && footprint.known.covers(each.reader);
    });
    if (is_in_front) explain_missing_dependency_wait(*finding, ours);
    // A plain access beside an atomic one needs no fence, but to be atomic too.
    if (seen != unfenced_flags_.end() && !is_strong(theirs)) explain_unfenced_flag(*finding, seen->flag);
    sink_.report(std::move(*finding));
  });
}

void StreamRaceChecker::find_races_beside_flags(const Footprint& footprint) {
  const auto report_those = [&](const StreamClock& ordered, bool is_ours, std::uint32_t uncovered) {
    if (ordered.covers(footprint.known)) return;
    for_each_overlap_outside(
        ordered, footprint, [&](const Footprint& other, const Touch& ours, const Touch& theirs) {
          const Touch& stray = is_ours ? ours : theirs;
          if (!has(stray, uncovered) || !footprint.known.covers(other.epoch)) return;
          std::optional<Finding> finding = describe_if_new(footprint, ours, other, theirs);
          if (!finding) return;
          explain_access_beside_flag(*finding, stray, is_ours);
          sink_.report(std::move(*finding));
        });
  };
  report_those(footprint.at_start, true, access::before_first_acquire);
  report_those(footprint.complete, false, access::after_last_release);
}

std::optional<Finding> StreamRaceChecker::describe_if_new(const RacingAccess& earlier,
                                                          const RacingAccess& later) {
  if (!has(earlier.touch, access::writes) && !has(later.touch, access::writes)) return std::nullopt;
  if (!reported_.emplace(std::minmax(earlier.touch.where, later.touch.where)).second) return std::nullopt;
  return describe_stream_race(earlier, later, arena_);
}

std::optional<Finding> StreamRaceChecker::describe_if_new(const Footprint& footprint, const Touch& ours,
                                                          const Footprint& other, const Touch& theirs) {
  const Allocation* allocation = arena_.find(std::max(ours.address, theirs.address));
  if (allocation != nullptr && allocation->mapping == Mapped::no &&
      allocation->serial > other.newest_allocation)
    return std::nullopt;
  return footprint.issued_at < other.issued_at
             ? describe_if_new({footprint.actor, ours}, {other.actor, theirs})
             : describe_if_new({other.actor, theirs}, {footprint.actor, ours});
}

void StreamRaceChecker::remember(Footprint footprint) {
  if (timelines_.size() <= footprint.epoch.timeline) timelines_.resize(footprint.epoch.timeline + 1);
  auto& timeline = timelines_[footprint.epoch.timeline];
  // Whatever would race with an equal footprint further back races with the new one too.
  const auto recent = timeline.end() - static_cast<std::ptrdiff_t>(std::min(repeats_to_try, timeline.size()));
  const auto repeated = std::find_if(recent, timeline.end(), [&](const Footprint& older) {
    return std::ranges::equal(older.touches, footprint.touches, is_same);
  });
  if (repeated != timeline.end())
    timeline.erase(repeated);
  else
    ++remembered_;
  timeline.push_back(std::move(footprint));

  // The index keeps what has been forgotten, until that is most of it.
  if (remembered_ <= most_without_index || (index_ && index_->size() > 32 * remembered_)) index_.reset();
  if (index_) return index_->add(timeline.back().epoch, timeline.back().touches);
  if (remembered_ <= most_without_index) return;
  index_.emplace();
  for (const auto& each : timelines_)
    for (const Footprint& older : each) index_->add(older.epoch, older.touches);
}

}  // namespace warpsan
