#include "cli/explore/schedule_picture.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace warpsan {
namespace {

constexpr std::size_t most_turns = 8;

// Blocks that start one after the other, upwards or downwards.
struct Run {
  std::uint64_t from;
  std::uint64_t to;
  bool early;
};

void extend(std::vector<Run>& runs, const Run& next) {
  const auto continues = [&](const Run& run) {
    return run.early == next.early &&
           ((run.from <= run.to && next.from == run.to + 1) ||
            (run.from >= run.to && next.from + 1 == run.to && next.from == next.to));
  };
  if (!runs.empty() && continues(runs.back()))
    runs.back().to = next.to;
  else
    runs.push_back(next);
}

Turns turns_of(const std::vector<Run>& runs) {
  Turns turns;
  for (const auto& [from, to, early] : runs) {
    if (turns.size() == most_turns) {
      turns.push_back({"the others"});
      break;
    }
    turns.push_back({from == to ? fmt::format("block {}", from)
                                : fmt::format("blocks {} {} {}", from, from < to ? "to" : "down to", to),
                     early});
  }
  return turns;
}

std::vector<std::uint64_t> in_order_of_ending(const Trace& trace) {
  std::vector<std::uint64_t> serials;
  for (const auto& [serial, launch] : trace) serials.push_back(serial);
  std::ranges::sort(serials, {}, [&](std::uint64_t serial) { return trace.at(serial).position; });
  return serials;
}

}  // namespace

std::array<Turns, 2> block_turns(const std::vector<std::uint64_t>& first, std::uint64_t blocks) {
  // Those that lead the list in index order have not moved.
  std::uint64_t unmoved = 0;
  while (unmoved < first.size() && first[unmoved] == unmoved) ++unmoved;
  std::vector<Run> usual, other;
  if (unmoved > 0) usual = other = {{0, unmoved - 1, false}};
  const std::set<std::uint64_t> moved(first.data() + unmoved, first.data() + first.size());
  for (std::size_t i = unmoved; i < first.size(); ++i) extend(other, {first[i], first[i], true});

  std::uint64_t next = unmoved;
  const auto stay_until = [&](std::uint64_t end) {
    if (next >= end) return;
    usual.push_back({next, end - 1, false});
    other.push_back({next, end - 1, false});
  };
  for (const std::uint64_t block : moved) {
    stay_until(block);
    extend(usual, {block, block, true});
    next = block + 1;
  }
  stay_until(blocks);
  return {turns_of(usual), turns_of(other)};
}

std::array<Turns, 2> thread_turns(std::uint64_t seed) {
  const Turns usual{{"the first thread", true}, {"the others, upwards"}};
  if (seed == reverse_order_seed) return {usual, Turns{{"the last thread", true}, {"the others, downwards"}}};
  return {Turns{{"blocks and threads in index order", true}},
          Turns{{fmt::format("blocks and threads as seed {} shuffles them", seed), true}}};
}

std::array<Turns, 2> launch_turns(const Trace& usual, const Trace& other) {
  const std::array traces{&usual, &other};
  const std::array orders{in_order_of_ending(usual), in_order_of_ending(other)};
  const auto same =
      static_cast<std::size_t>(std::ranges::mismatch(orders[0], orders[1]).in1 - orders[0].begin());
  // The trace has only launches, so the difference may lie in copies or host functions.
  if (orders[0] == orders[1])
    return {Turns{{"stream work in the order of the calls", true}},
            Turns{{"stream work in another order", true}}};

  std::array<Turns, 2> turns;
  for (std::size_t side = 0; side < 2; ++side) {
    const std::vector<std::uint64_t>& order = orders[side];
    const std::vector<std::uint64_t>& rival = orders[1 - side];
    if (same > 0) turns[side].push_back({fmt::format("{} launch{} alike", same, same == 1 ? "" : "es")});
    for (std::size_t i = same; i < std::min(order.size(), same + most_turns); ++i)
      turns[side].push_back({fmt::format("{}, launch {}", traces[side]->at(order[i]).kernel, order[i]),
                             i >= rival.size() || rival[i] != order[i]});
    if (order.size() > same + most_turns) turns[side].push_back({"the others"});
  }
  return turns;
}

}  // namespace warpsan
