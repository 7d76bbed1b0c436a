#include "oracle.h"

#include <algorithm>
#include <deque>
#include <map>
#include <utility>

#include "abi/module.h"

namespace warpsan::oracle {
namespace {

using namespace abi::access;

struct Event {
  Step step;
  unsigned actor;
  unsigned time;

  [[nodiscard]] bool has(std::uint32_t flags) const { return (step.flags & flags) != 0; }
};

// All that precedes some point of the execution.
struct Past {
  std::array<unsigned, block_count * actors.size()> time{};
  std::set<std::pair<const Event*, unsigned>> observed;  // Strong writes, with the byte.

  void join(const Past& other) {
    for (std::size_t actor = 0; actor < time.size(); ++actor)
      time[actor] = std::max(time[actor], other.time[actor]);
    observed.insert(other.observed.begin(), other.observed.end());
  }
  [[nodiscard]] bool holds(const Event& event, unsigned byte) const {
    return event.time <= time[event.actor] || observed.contains({&event, byte});
  }
};

struct Release {
  Past past;
  unsigned block;
  bool block_scope;

  [[nodiscard]] bool reaches(unsigned other_block, bool other_block_scope) const {
    return block == other_block || !(block_scope || other_block_scope);
  }
};
using Releases = std::set<const Release*>;

// What barriers pass on.
struct Knowledge {
  Past past;
  Past lenient;
  Releases seen;
  Releases fenced;

  void join(const Knowledge& other) {
    past.join(other.past);
    lenient.join(other.lenient);
    seen.insert(other.seen.begin(), other.seen.end());
    fenced.insert(other.fenced.begin(), other.fenced.end());
  }
};

struct Actor : Knowledge {
  bool exited = false;
  Releases own_seen;
  Releases own_fenced;
  std::map<unsigned, Releases> seen_at;
  std::map<unsigned, Releases> released_at;
};

struct Byte {
  std::vector<const Event*> accesses;
  const Event* latest_strong_write = nullptr;
  std::vector<const Event*> observed_with_it;
  Releases carried;
};

bool morally_strong(const Event& a, const Event& b) {
  const bool in_scope = a.step.block == b.step.block || !(a.has(block_scope) || b.has(block_scope));
  return a.has(strong) && b.has(strong) && a.step.size == b.step.size && in_scope;
}

bool is_volatile_race(const Event& a, const Event& b) {
  return a.has(is_volatile) && !(a.has(writes) ? b.has(polls) : a.has(polls));
}

class Oracle {
 public:
  explicit Oracle(bool coherence) : coherence_(coherence) {}

  void run(const Step& step) {
    const auto index = static_cast<unsigned>(step.block * actors.size() +
                                             (std::ranges::find(actors, step.thread) - actors.begin()));
    Actor& actor = actors_[index];
    if (actor.exited) return;
    const auto in_warp = [&](unsigned thread) { return thread / 32 == step.thread / 32; };
    const auto in_mask = [&](unsigned thread) {
      return in_warp(thread) && (step.mask >> thread % 32 & 1) != 0;
    };
    switch (step.kind) {
      case Step::Kind::access:
        return access(events_.emplace_back(step, index, ++actor.past.time[index]), actor);
      case Step::Kind::fence:
        return fence(step, actor);
      case Step::Kind::block_barrier:
        return meet(members(step, [](unsigned) { return true; }), {});
      case Step::Kind::arrive:
        for (const Actor* member : members(step, in_warp)) arrivals_[step.block].join(*member);
        return;
      case Step::Kind::counted_barrier:
        return meet(members(step, [&](unsigned thread) { return (step.mask >> thread / 32 & 1) != 0; }),
                    std::exchange(arrivals_[step.block], {}));
      case Step::Kind::warp_barrier:
        return meet(members(step, in_mask), {});
      case Step::Kind::lockstep:
        return step_together(members(step, in_mask));
      case Step::Kind::exit:
        actor.exited = true;
    }
  }

  Verdict verdict;

 private:
  template <class Test>
  std::vector<Actor*> members(const Step& step, Test takes_part) {
    std::vector<Actor*> found;
    for (std::size_t n = 0; n < actors.size(); ++n)
      if (Actor& actor = actors_[step.block * actors.size() + n]; !actor.exited && takes_part(actors[n]))
        found.push_back(&actor);
    return found;
  }

  static void meet(const std::vector<Actor*>& group, Knowledge all) {
    for (const Actor* member : group) all.join(*member);
    for (Actor* member : group) member->join(all);
  }

  static void step_together(const std::vector<Actor*>& group) {
    Past all;
    for (const Actor* member : group) {
      all.join(member->past);
      all.join(member->lenient);
    }
    for (Actor* member : group) member->lenient = all;
  }

  static void acquire(Past& past, const Releases& releases, unsigned block, bool narrow) {
    for (const Release* release : releases)
      if (release->reaches(block, narrow)) past.join(release->past);
  }

  const Release* release(const Step& step, const Actor& actor) {
    return &releases_.emplace_back(actor.past, step.block, (step.flags & block_scope) != 0);
  }

  void fence(const Step& step, Actor& actor) {
    if (step.order != Order::release)
      acquire(actor.past, step.order == Order::seq_cst ? actor.seen : actor.own_seen, step.block,
              (step.flags & block_scope) != 0);
    if (step.order != Order::acquire)
      (step.order == Order::seq_cst ? actor.fenced : actor.own_fenced).insert(release(step, actor));
  }

  void access(const Event& event, Actor& actor) {
    for (unsigned byte = byte_of(event.step); byte < byte_of(event.step) + event.step.size; ++byte) {
      Byte& state = bytes_[byte];
      const bool links =
          state.latest_strong_write != nullptr && morally_strong(*state.latest_strong_write, event);
      Past just_observed;
      if (event.has(observes) && links) {
        for (const Event* write : state.observed_with_it) just_observed.observed.emplace(write, byte);
        for (Releases* seen : {&actor.seen, &actor.own_seen, &actor.seen_at[byte_of(event.step)]})
          seen->insert(state.carried.begin(), state.carried.end());
        if (!event.has(compares)) acquire(actor.lenient, state.carried, event.step.block, false);
      }
      if (event.has(acquires))
        acquire(actor.past, actor.seen_at[byte_of(event.step)], event.step.block, event.has(block_scope));
      for (const Event* earlier : state.accesses)
        judge(*earlier, event, actor, byte, just_observed.holds(*earlier, byte));
      actor.past.join(just_observed);
      if (event.has(writes)) write(event, actor, byte, links && event.has(reads));
      state.accesses.push_back(&event);
    }
  }

  void judge(const Event& earlier, const Event& later, const Actor& actor, unsigned byte,
             bool just_observed) {
    if (!earlier.has(writes) && !later.has(writes)) return;
    if (actor.past.holds(earlier, byte) || (later.has(strong) && actor.lenient.holds(earlier, byte))) return;
    const bool data_race = !morally_strong(earlier, later);
    if (data_race ? just_observed : !is_volatile_race(earlier, later) && !is_volatile_race(later, earlier))
      return;
    verdict.any.insert(byte);
    if (data_race) verdict.data_races.insert(byte);
  }

  void write(const Event& event, Actor& actor, unsigned byte, bool continues_sequence) {
    Byte& state = bytes_[byte];
    if (!continues_sequence) {
      state.observed_with_it.clear();
      state.carried.clear();
    }
    state.latest_strong_write = event.has(strong) ? &event : nullptr;
    if (!event.has(strong)) return;
    state.observed_with_it.push_back(&event);
    for (const Event* earlier : state.accesses)
      if (coherence_ && earlier->has(strong) && earlier->has(writes) && actor.past.holds(*earlier, byte))
        state.observed_with_it.push_back(earlier);
    if (event.has(releases)) actor.released_at[byte_of(event.step)].insert(release(event.step, actor));
    for (const Releases* own : {&actor.fenced, &actor.own_fenced, &actor.released_at[byte_of(event.step)]})
      state.carried.insert(own->begin(), own->end());
  }

  bool coherence_;
  std::deque<Event> events_;
  std::deque<Release> releases_;
  std::array<Actor, block_count * actors.size()> actors_;
  std::array<Knowledge, block_count> arrivals_;
  std::map<unsigned, Byte> bytes_;
};

}  // namespace

Verdict find_races(const Program& program, bool coherence) {
  Oracle oracle(coherence);
  for (const Step& step : program) oracle.run(step);
  return oracle.verdict;
}

}  // namespace warpsan::oracle
