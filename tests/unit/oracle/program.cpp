#include "program.h"

#include <bitset>

#include "abi/module.h"
#include "model/random.h"

namespace warpsan::oracle {
namespace {

using namespace abi::access;

enum Feature : std::uint8_t {
  block_barriers,
  full_warp_barriers,
  partial_warp_barriers,
  counted_barriers,
  lockstep,
  exits,
  fences,
  reductions,
  observing_atomics,
  ordered_atomics,
  volatiles,
  block_scopes,
  mixed_sizes,
  several_blocks,
  few_plain_writes,
  few_threads,
  handovers,
  crowds,
  feature_count
};
using Features = std::bitset<feature_count>;

// Every other program has few features: one that is missing enables a short cut only if others are too.
Features features_from(std::uint64_t seed) {
  const std::uint64_t bits = mix(seed);
  return bits >> 63 == 0 ? bits : bits & bits >> feature_count;
}

class StepMaker {
 public:
  StepMaker(Features features, std::uint64_t seed) : features_(features), random_(seed) {}

  Program make() {
    const unsigned choice = pick(4);
    if (choice == 0 && has(handovers)) return handover();
    if (choice == 1 && has(crowds)) return crowd();
    return {single_step()};
  }

 private:
  Step actor() {
    return {.block = has(several_blocks) ? pick(block_count) : 0,
            .thread = has(few_threads) ? actors[3 * pick(2)] : actors[pick(actors.size())]};
  }

  // Data, a fence and a flag on one side, and the reverse on the other: single steps seldom line up so.
  // Any piece may be too weak, and a third thread may write the flag in between.
  Program handover() {
    const Step giver = actor();
    const Step taker = actor();
    const bool shared = giver.block == taker.block && pick(3) == 0;
    const unsigned data = 4 + 4 * pick(memory_bytes / 4 - 1);
    Program steps;
    const auto touch = [&](Step step, unsigned offset, std::uint32_t flags) {
      step.shared = shared;
      step.offset = offset;
      step.flags = flags;
      steps.push_back(step);
    };
    const auto fence = [&](Step step) {
      step.kind = Step::Kind::fence;
      step.flags = scope();
      if (pick(8) != 0) steps.push_back(step);
    };
    const auto set_flag = [&](const Step& step) {
      touch(step, 0, is_atomic | writes | sometimes(reads) | scope());
    };
    touch(giver, data, writes);
    fence(giver);
    set_flag(giver);
    if (pick(3) == 0) set_flag(actor());
    touch(taker, 0, is_atomic | reads | observes | polls | scope());
    fence(taker);
    touch(taker, data, pick(2) == 0 ? writes : reads);
    return steps;
  }

  // More readers of a word than the detector keeps, and then a write that is ordered after some of them.
  Program crowd() {
    Step step = actor();
    step.shared = pick(2) == 0;
    step.offset = 4 * pick(memory_bytes / 4);
    step.flags = reads;
    Program steps(3 + pick(2), step);
    for (Step& read : steps) read.thread = actors[pick(actors.size())];
    step.thread = steps.front().thread;
    if (has(full_warp_barriers))
      steps.push_back(
          {.kind = Step::Kind::warp_barrier, .block = step.block, .thread = step.thread, .mask = ~0U});
    step.flags = writes;
    steps.push_back(step);
    return steps;
  }

  Step single_step() {
    Step step = actor();
    const std::pair<Feature, Step::Kind> others[] = {{block_barriers, Step::Kind::block_barrier},
                                                     {block_barriers, Step::Kind::block_barrier},
                                                     {full_warp_barriers, Step::Kind::warp_barrier},
                                                     {partial_warp_barriers, Step::Kind::warp_barrier},
                                                     {counted_barriers, Step::Kind::arrive},
                                                     {counted_barriers, Step::Kind::counted_barrier},
                                                     {lockstep, Step::Kind::lockstep},
                                                     {fences, Step::Kind::fence},
                                                     {fences, Step::Kind::fence},
                                                     {fences, Step::Kind::fence},
                                                     {exits, Step::Kind::exit}};
    const unsigned choice = pick(2 * std::size(others));
    if (choice >= std::size(others) || !has(others[choice].first)) return access(step);

    step.kind = others[choice].second;
    step.mask = others[choice].first == full_warp_barriers
                    ? ~0U
                    : pick(8) | 1U << (step.kind == Step::Kind::counted_barrier ? step.thread / 32
                                                                                : step.thread % 32);
    step.order =
        std::array{Order::seq_cst, Order::seq_cst, Order::acq_rel, Order::acquire, Order::release}[pick(5)];
    step.flags = scope();
    return step;
  }

  [[nodiscard]] bool has(Feature feature) const { return features_[feature]; }
  unsigned pick(std::size_t limit) { return static_cast<unsigned>(random_.below(limit)); }
  std::uint32_t sometimes(std::uint32_t flags) { return pick(2) == 0 ? flags : 0; }
  std::uint32_t scope() { return has(block_scopes) && pick(3) == 0 ? block_scope : 0; }

  Step access(Step step) {
    step.shared = pick(3) == 0;
    step.size = has(mixed_sizes) ? std::array{1U, 2U, 4U, 4U, 8U}[pick(5)] : 4;
    step.flags = pick(has(few_plain_writes) ? 8 : 2) == 0 ? writes : reads;
    const std::uint32_t ordered = has(ordered_atomics) ? ~0U : 0;
    const unsigned kind = pick(8);
    if (kind == 0 && has(reductions)) step.flags = is_atomic | reads | writes | scope();
    if (kind == 1 && has(observing_atomics))
      step.flags = is_atomic | reads | writes | observes | scope() | sometimes(polls) | sometimes(compares) |
                   (ordered & (sometimes(acquires) | sometimes(releases)));
    if (kind == 2 && has(observing_atomics))
      step.flags =
          is_atomic | reads | observes | scope() | sometimes(polls) | (ordered & sometimes(acquires));
    if (kind == 3 && has(observing_atomics))
      step.flags = is_atomic | writes | scope() | (ordered & sometimes(releases));
    if (kind == 4 && has(volatiles))
      step.flags = is_volatile | (pick(2) == 0 ? writes : reads | observes | sometimes(polls));

    // Strong accesses mostly keep to the first word, or nearly every location would race and hide the rest.
    const bool is_flag = (step.flags & strong) != 0;
    if (pick(8) == 0)
      step.offset = pick(memory_bytes);
    else
      step.offset = is_flag ? 0 : 4 + pick(memory_bytes - 4);
    step.offset -= step.offset % step.size;
    return step;
  }

  Features features_;
  Random random_;
};

}  // namespace

std::ostream& operator<<(std::ostream& out, const Step& step) {
  constexpr std::array names{"access",          "fence",        "block_barrier", "arrive",
                             "counted_barrier", "warp_barrier", "lockstep",      "exit"};
  out << "\nblock " << step.block << " thread " << step.thread << ' '
      << names[static_cast<std::size_t>(step.kind)];
  if (step.kind == Step::Kind::access)
    out << (step.shared ? " shared " : " global ") << step.offset << '+' << step.size;
  return out << std::hex << " flags 0x" << step.flags << " mask 0x" << step.mask << std::dec << " order "
             << static_cast<int>(step.order);
}

rc::Gen<Program> programs() {
  const auto bits = rc::gen::noShrink(rc::gen::resize(rc::kNominalSize, rc::gen::arbitrary<std::uint64_t>()));
  return rc::gen::mapcat(bits, [=](std::uint64_t features) {
    return rc::gen::map(rc::gen::container<std::vector<std::uint64_t>>(bits),
                        [=](const std::vector<std::uint64_t>& seeds) {
                          Program program;
                          for (const std::uint64_t seed : seeds)
                            for (const Step& step : StepMaker(features_from(features), seed).make())
                              program.push_back(step);
                          return program;
                        });
  });
}

}  // namespace warpsan::oracle
