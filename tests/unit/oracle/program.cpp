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
  feature_count
};
using Features = std::bitset<feature_count>;

class StepMaker {
 public:
  StepMaker(Features features, std::uint64_t seed) : features_(features), random_(seed) {}

  Step make() {
    Step step{.block = has(several_blocks) ? pick(block_count) : 0,
              .thread = has(few_threads) ? actors[3 * pick(2)] : actors[pick(actors.size())]};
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

 private:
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
    return rc::gen::container<Program>(
        rc::gen::map(bits, [=](std::uint64_t seed) { return StepMaker(mix(features), seed).make(); }));
  });
}

}  // namespace warpsan::oracle
