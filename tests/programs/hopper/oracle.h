// A plain model of docs/reference/hopper.md, and a generator of programs that asks it about each step.
//
// What an actor knows is a set of steps. An asynchronous step enters that set when the actor sees it
// complete.
#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <deque>
#include <random>
#include <vector>

namespace oracle {

constexpr unsigned kBlocks = 2, kGroups = 2, kActors = kBlocks * kGroups, kSlots = 2, kBarriers = 3,
                   kMostSteps = 64;

enum class Op : std::uint8_t {
  read,
  write,
  load,
  store,
  product,
  proxy_fence,
  arrive,
  wait,
  await_stores,
  await_products,
  sync_block,
  sync_cluster
};

struct Step {
  Op op;
  unsigned actor = 0;
  unsigned block = 0;  // Of the slot and the barrier.
  unsigned slot = 0;
  unsigned barrier = 0;
  unsigned count = 0;  // The phase that a wait is for, or the groups that stay pending.

  [[nodiscard]] bool is_access() const { return op <= Op::product; }
  [[nodiscard]] bool is_ordinary() const { return op <= Op::write; }
  [[nodiscard]] bool writes() const { return op == Op::write || op == Op::load; }
};

struct Program {
  std::vector<Step> steps;
  bool has_race = false;
};

class Model {
 public:
  [[nodiscard]] const Program& program() const { return program_; }

  [[nodiscard]] bool races(const Step& step) const {
    const Knowledge& own = actors_[step.actor].knowledge;
    for (std::size_t n = 0; step.is_access() && n < program_.steps.size(); ++n) {
      const Step& other = program_.steps[n];
      if (!other.is_access() || other.block != step.block || other.slot != step.slot ||
          !(other.writes() || step.writes()))
        continue;
      const bool changes_proxy = other.is_ordinary() && !step.is_ordinary();
      if (!own.ordered[n] || (changes_proxy && !own.fenced[n] && (other.writes() || !own.handed_back[n])))
        return true;
    }
    return false;
  }

  // Whether each wait then sees the same phase in every schedule.
  [[nodiscard]] bool keeps_phases_apart(const Step& step) const {
    const Barrier& barrier = barriers_[step.block][step.barrier];
    const Steps& known = actors_[step.actor].knowledge.ordered;
    if (step.op == Op::wait) return barrier.phases == 1 || (barrier.earlier_waits & known).any();
    if (step.op != Op::arrive && step.op != Op::load) return true;
    return barrier.phases == 0 || (barrier.waits.any() && (barrier.waits & ~known).none());
  }

  void take(Step step) {
    program_.has_race |= races(step);
    const std::size_t n = program_.steps.size();
    Actor& actor = actors_[step.actor];
    Knowledge& own = actor.knowledge;
    Barrier& barrier = barriers_[step.block][step.barrier];
    if (step.is_ordinary() || step.op == Op::wait) own.ordered.set(n);
    if (step.op == Op::proxy_fence) own.fenced |= own.ordered;
    if (step.op == Op::store) actor.stores.push_back(n);
    if (step.op == Op::product) actor.products.push_back(n);
    if (step.op == Op::arrive || step.op == Op::load) {
      barrier = {barrier.phases + 1, own, {}, barrier.waits};
      barrier.released.handed_back |= own.ordered;
      barrier.released.ordered.set(n);
    }
    if (step.op == Op::wait) {
      step.count = barrier.phases - 1;
      barrier.waits.set(n);
      own.join(barrier.released);
    }
    if (step.op == Op::await_stores || step.op == Op::await_products)
      for (auto& pending = step.op == Op::await_stores ? actor.stores : actor.products;
           pending.size() > step.count; pending.pop_front())
        own.ordered.set(pending.front());
    if (step.op == Op::sync_block) meet(step.actor / kGroups * kGroups, kGroups);
    if (step.op == Op::sync_cluster) meet(0, kActors);
    program_.steps.push_back(step);
  }

 private:
  using Steps = std::bitset<kMostSteps>;

  struct Knowledge {
    Steps ordered;
    Steps fenced;       // With a proxy fence on the way,
    Steps handed_back;  // or an arrival at an mbarrier.

    void join(const Knowledge& other) {
      ordered |= other.ordered;
      fenced |= other.fenced;
      handed_back |= other.handed_back;
    }
  };

  struct Actor {
    Knowledge knowledge;
    std::deque<std::size_t> stores, products;
  };

  struct Barrier {
    unsigned phases = 0;  // One arrival completes each.
    Knowledge released;
    Steps waits, earlier_waits;  // For the latest phase, and for the one before.
  };

  void meet(unsigned first, unsigned count) {
    Knowledge all;
    for (unsigned n = first; n < first + count; ++n) all.join(actors_[n].knowledge);
    for (unsigned n = first; n < first + count; ++n) actors_[n].knowledge = all;
  }

  Program program_;
  std::array<Actor, kActors> actors_;
  std::array<std::array<Barrier, kBarriers>, kBlocks> barriers_;
};

// An odd seed lets in one step that races, late in the program.
inline Program generate(unsigned seed) {
  std::mt19937 random(seed);
  const auto below = [&](unsigned limit) { return static_cast<unsigned>(random() % limit); };
  Model model;
  const auto try_to_take = [&](const Step& step) {
    const bool may_race =
        seed % 2 == 1 && !model.program().has_race && model.program().steps.size() > 10 + seed % 25;
    if (model.keeps_phases_apart(step) && (may_race || !model.races(step))) model.take(step);
  };
  while (model.program().steps.size() < 40) {
    Step step{static_cast<Op>(below(12)), below(kActors), below(kBlocks), below(kSlots),
              below(kBarriers),           below(2)};
    if (step.op == Op::store || step.op == Op::product || step.op == Op::wait)
      step.block = step.actor / kGroups;
    if (step.op < Op::sync_block || below(3) == 0) try_to_take(step);
  }
  // Nothing may be in flight when a block exits.
  model.take({Op::sync_cluster});
  for (unsigned actor = 0; actor < kActors; ++actor) {
    for (unsigned barrier = 0; actor % kGroups == 0 && barrier < kBarriers; ++barrier)
      try_to_take({Op::wait, actor, actor / kGroups, 0, barrier});
    model.take({Op::await_stores, actor});
    model.take({Op::await_products, actor});
  }
  model.take({Op::sync_cluster});
  return model.program();
}

}  // namespace oracle
