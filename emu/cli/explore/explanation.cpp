#include "cli/explore/explanation.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "cli/explore/schedule_picture.h"

namespace warpsan {
namespace {

using Blocks = std::vector<std::uint64_t>;
using Strength = Evidence::Strength;

constexpr std::uint64_t most_blocks_to_reorder = 1 << 16;
constexpr std::size_t most_blocks_to_list = 10'000;  // The list must fit in an environment variable.
constexpr std::size_t longest_readable_order = 60;

// The smallest n in (low, high] for which `holds`, given that it does for `high` and not for `low`. If it is
// not monotonic, some n for which it holds while it does not for n - 1.
std::uint64_t first_that(std::uint64_t low, std::uint64_t high,
                         const std::function<bool(std::uint64_t)>& holds) {
  while (high - low > 1) {
    const std::uint64_t middle = std::midpoint(low, high);
    (holds(middle) ? high : low) = middle;
  }
  return high;
}

const TracedMemory* find_memory(const Trace& trace, std::uint64_t launch, std::uint64_t serial) {
  const auto found = trace.find(launch);
  if (found == trace.end()) return nullptr;
  const auto memory = std::ranges::find(found->second.memory, serial, &TracedMemory::serial);
  return memory == found->second.memory.end() ? nullptr : &*memory;
}

struct Change {
  std::string description;
  std::uint64_t serial;
  bool is_permutation;
};

bool hits_any(const TracedAtomic& atomic, const std::vector<Change>& changes) {
  return std::ranges::any_of(changes, [&](const Change& change) {
    return std::ranges::count(atomic.allocations, change.serial) > 0;
  });
}

// Rounding changes values where it adds them, and never only moves them. Null if there is no atomic.
const TracedAtomic* deciding_atomic(const TracedLaunch& launch, const std::vector<Change>& changes) {
  const bool permutes = std::ranges::any_of(changes, &Change::is_permutation);
  const auto rank = [&](const TracedAtomic& atomic) {
    const bool hits = hits_any(atomic, changes);
    if (!atomic.is_float) return hits ? 4 : 2;
    return hits && !permutes ? 3 : hits ? 1 : 0;
  };
  const auto best = std::ranges::max_element(launch.atomics, {}, rank);
  return best == launch.atomics.end() ? nullptr : &*best;
}

struct Reordering {
  Options schedule;
  std::string description;  // "with block 5 before block 2"
  const char* of_what;      // "blocks"
};

class Investigation {
 public:
  Investigation(const Disagreement& disagreement, Runner& runner)
      : base_(disagreement.base),
        base_again_(disagreement.base_again),
        evidence_(disagreement.evidence),
        runner_(runner),
        flipped_(disagreement.other) {}

  std::optional<Entry> conclude() {
    // If the difference stays when an MPI job's choices go in index order, they are not its cause.
    if (!flipped_.choices.empty() && !flips(with_seeded_choices(0))) return blame_choice();
    if (std::ranges::none_of(flipped_.trace,
                             [&](const auto& launch) { return could_decide(launch.first); }) &&
        evidence_.strength != Strength::word)
      return std::nullopt;

    const bool by_streams = flipped_.trace.empty() || flips(seeded(0, 0));
    const std::optional<std::uint64_t> launch = by_streams ? first_changed_launch() : isolate_launch();
    if (!(launch && could_decide(*launch)) && evidence_.strength != Strength::word) return std::nullopt;

    Finding finding{.kind = Kind::order_dependence};
    const std::optional<TracedLaunch> traced =
        launch ? std::optional(flipped_.trace.at(*launch)) : std::nullopt;
    const std::vector<Change> changes = launch ? changes_in(*launch) : std::vector<Change>();
    const Reordering reordering =
        by_streams || !launch ? Reordering{flipped_.schedule,
                                           "when work in different streams runs in another order", "launches"}
                              : shrink(*launch, *traced);

    finding.message = fmt::format("the program's result depends on the order of {}", reordering.of_what);
    finding.why = fmt::format("{} is {} in index order, but {} {}", describe(evidence_.position),
                              quote_at(base_.shown, evidence_.position),
                              quote_at(flipped_.shown, evidence_.position), reordering.description);
    if (traced) blame(finding, *launch, *traced, changes);
    if (base_.schedule.draws()) finding.picture = draw(reordering, by_streams ? std::nullopt : traced);
    return Entry{
        finding,
        {runner_.program().replay_line(base_.schedule), runner_.program().replay_line(reordering.schedule)}};
  }

 private:
  // `launch` is the one whose blocks or threads were reordered, if it was not the streams.
  [[nodiscard]] SchedulePair draw(const Reordering& reordering,
                                  const std::optional<TracedLaunch>& launch) const {
    const Options& other = reordering.schedule;
    const std::array<Turns, 2> turns = !launch       ? launch_turns(base_.trace, flipped_.trace)
                                       : other.order ? block_turns(other.order->first, launch->blocks)
                                                     : thread_turns(other.seed);
    return {{{{"index order", turns[0], quote_at(base_.shown, evidence_.position)},
              {"the other order", turns[1], quote_at(flipped_.shown, evidence_.position)}}},
            describe(evidence_.position)};
  }

  // Runs the schedule, and keeps the latest outcome that flipped.
  bool flips(const Options& schedule) {
    Outcome outcome = std::move(runner_.run({schedule}, Tracing::on).front());
    const bool flipped = outcome.is_whole() && word_at(outcome.shown, evidence_.position) !=
                                                   word_at(base_.shown, evidence_.position);
    if (flipped) flipped_ = std::move(outcome);
    return flipped;
  }

  [[nodiscard]] Options seeded(std::uint64_t first, std::uint64_t end) const {
    Options schedule = flipped_.schedule;
    schedule.first_seeded_launch = first;
    schedule.end_seeded_launch = end;
    return schedule;
  }

  [[nodiscard]] Options with_seeded_choices(std::uint64_t count) const {
    Options schedule = flipped_.schedule;
    schedule.seeded_choices = count;
    return schedule;
  }

  // Looks for the first choice among messages whose outcome matters.
  std::optional<Entry> blame_choice() {
    if (evidence_.strength == Strength::line_order) return std::nullopt;
    const std::uint64_t number = first_that(0, flipped_.choices.rbegin()->first + 1,
                                            [&](std::uint64_t n) { return flips(with_seeded_choices(n)); }) -
                                 1;
    // That one may only have buffered a send, or let another rank choose first.
    const auto usual_for = [&](const auto& choice) -> const TracedChoice* {
      const auto earlier = [&](const auto& other) {
        return other.second.rank == choice.second.rank && other.first < choice.first;
      };
      auto to_skip = std::ranges::count_if(flipped_.choices, earlier);
      for (const auto& [other_number, other] : base_.choices)
        if (other.rank == choice.second.rank && to_skip-- == 0) return &other;
      return nullptr;
    };
    const auto differs = [&](const auto& choice) {
      const TracedChoice* usual = usual_for(choice);
      return usual == nullptr || usual->outcome != choice.second.outcome;
    };
    auto found = std::find_if(flipped_.choices.lower_bound(number), flipped_.choices.end(), differs);
    if (found == flipped_.choices.end()) found = std::ranges::find_if(flipped_.choices, differs);
    if (found == flipped_.choices.end() && evidence_.strength != Strength::word) return std::nullopt;

    Finding finding{Kind::order_dependence,
                    "the program's result depends on the order in which messages arrive"};
    finding.why =
        fmt::format("{} is {} in index order, but {} in another", describe(evidence_.position),
                    quote_at(base_.shown, evidence_.position), quote_at(flipped_.shown, evidence_.position));
    finding.fix = "ask for each rank's message in turn, or go by the source in the status";
    if (found != flipped_.choices.end()) {
      const TracedChoice& choice = found->second;
      finding.ranks = {choice.rank};
      finding.context = fmt::format("rank {}", choice.rank);
      finding.why += fmt::format("\nthere, {} {}", choice.call, choice.outcome);
      if (const TracedChoice* usual = usual_for(*found))
        finding.why += fmt::format("; in index order it {}", usual->outcome);
      if (!choice.site.file.empty()) {
        finding.locations.push_back(choice.site);
        finding.locations.back().note = "whichever message comes first decides";
      }
    }
    return Entry{
        finding,
        {runner_.program().replay_line(base_.schedule), runner_.program().replay_line(flipped_.schedule)}};
  }

  [[nodiscard]] std::vector<Change> changes_in(std::uint64_t launch) const {
    std::vector<Change> changes;
    for (const TracedMemory& memory : flipped_.trace.at(launch).memory) {
      const TracedMemory* usual = find_memory(base_.trace, launch, memory.serial);
      const TracedMemory* again = find_memory(base_again_.trace, launch, memory.serial);
      if (usual != nullptr && again != nullptr && usual->hash == again->hash && usual->hash != memory.hash)
        changes.push_back(
            {memory.description, memory.serial, usual->unordered_hash == memory.unordered_hash});
    }
    return changes;
  }

  // A kernel can also show an atomic's result by printing it.
  [[nodiscard]] bool could_decide(std::uint64_t launch) const {
    return !changes_in(launch).empty() ||
           (evidence_.strength != Strength::line_order && !flipped_.trace.at(launch).atomics.empty());
  }

  [[nodiscard]] std::optional<std::uint64_t> first_changed_launch() const {
    for (const auto& [launch, traced] : flipped_.trace)
      if (!changes_in(launch).empty()) return launch;
    return std::nullopt;
  }

  // The first launch whose order matters, which need not be the first whose memory differs.
  std::optional<std::uint64_t> isolate_launch() {
    const std::uint64_t first = flipped_.schedule.first_seeded_launch;
    const std::uint64_t end =
        std::min(flipped_.schedule.end_seeded_launch, flipped_.trace.rbegin()->first + 1);
    const std::uint64_t launch = first_that(first, std::max(end, first + 1),
                                            [&](std::uint64_t n) { return flips(seeded(first, n)); }) -
                                 1;
    if (launch != first) flips(seeded(launch, launch + 1));
    return flipped_.trace.contains(launch) ? std::optional(launch) : first_changed_launch();
  }

  Reordering shrink(std::uint64_t launch, const TracedLaunch& traced) {
    const Outcome by_seed = flipped_;
    if (const std::optional<std::string> description = reorder_blocks(launch, traced))
      return {flipped_.schedule, *description, "blocks"};
    flipped_ = by_seed;
    return {flipped_.schedule, "when the threads of this launch run in another order", "threads"};
  }

  // Looks for few blocks to start early, with all else in index order.
  std::optional<std::string> reorder_blocks(std::uint64_t launch, const TracedLaunch& traced) {
    const auto flips_with = [&](Blocks first) {
      Options schedule = base_.schedule;
      schedule.order = {launch, std::move(first)};
      return flips(schedule);
    };
    if (traced.blocks < 2) return std::nullopt;
    if (flips_with({1})) return "with block 1 before block 0";

    Blocks order = traced.order;
    order.resize(std::min(order.size(), most_blocks_to_list));
    if (traced.order.empty()) {
      order.resize(std::min(traced.blocks, most_blocks_to_reorder));
      std::iota(order.rbegin(), order.rend(), traced.blocks - order.size());
    }
    if (!flips_with(order)) return std::nullopt;
    order.resize(first_that(0, order.size(),
                            [&](std::uint64_t n) { return flips_with({order.data(), order.data() + n}); }));

    const std::uint64_t early = order.back();
    if (early <= most_blocks_to_reorder && (order.size() == 1 || flips_with({early}))) {
      const std::uint64_t overtaken = first_that(0, early, [&](std::uint64_t count) {
        Blocks first(early - count);
        std::iota(first.begin(), first.end(), 0);
        first.push_back(early);
        return flips_with(first);
      });
      return fmt::format("with block {} before block {}", early, early - overtaken);
    }
    const std::string blocks = block_list(order);
    if (blocks.size() > longest_readable_order) return std::nullopt;
    return fmt::format("with block{} {} first", order.size() == 1 ? "" : "s", blocks);
  }

  static void blame(Finding& finding, std::uint64_t serial, const TracedLaunch& launch,
                    const std::vector<Change>& changes) {
    finding.kernel = launch.kernel;
    finding.context = fmt::format("{}, launch {} of the program, with {} block{}", launch.kernel, serial,
                                  launch.blocks, launch.blocks == 1 ? "" : "s");
    if (const TracedAtomic* atomic = deciding_atomic(launch, changes)) {
      const std::string name = atomic->operation.empty() ? "atomic" : atomic->operation;
      Location where = atomic->where;
      where.note = "whoever reaches this " + name + " first decides";
      if (atomic->is_float) {
        finding.kind = Kind::float_order;
        finding.message += ", through floating-point rounding";
        finding.fix = "if the result must repeat, add partial sums in a fixed order, or add integers";
        where.note = "this " + name + " rounds differently in each order";
      }
      if (!where.file.empty()) finding.locations.push_back(where);
    }
    if (!launch.site.file.empty()) {
      finding.locations.push_back(launch.site);
      finding.locations.back().note = "the first launch whose order matters";
    }
    if (!changes.empty())
      finding.why +=
          fmt::format("\nthe launch leaves {} in {}",
                      changes.front().is_permutation ? "the same values in another order" : "other values",
                      changes.front().description);
  }

  const Outcome& base_;
  const Outcome& base_again_;
  const Evidence evidence_;
  Runner& runner_;
  Outcome flipped_;
};

}  // namespace

std::optional<Entry> explain(const Disagreement& disagreement, Runner& runner) {
  return Investigation(disagreement, runner).conclude();
}

}  // namespace warpsan
