#include "mpi/protocol/arbiter.h"

#include <fmt/core.h>

#include <algorithm>

namespace warpsan::mpi {
namespace {

using Action = Decision::Action;
using Order = Decision::Order;
using Standstills = std::vector<std::optional<Standstill>>;

constexpr std::uint64_t random_stream = 0x6d7069;
// Ranks that poll get a turn after this many choices, in case the others loop until they act.
constexpr std::uint64_t choices_between_refusals = 64;
constexpr std::size_t most_waits_to_explain = 8;

// `rank` waits for `peer`.
struct Link {
  int rank;
  const Waiting* wait;
  int peer;
};

// The shortest cycle that starts with this wait; empty if there is none.
std::vector<Link> cycle_from(int start, const Waiting& first, const Standstills& standstills) {
  std::vector<Link> reached;
  const auto link_to = [&](int peer) { return std::ranges::find(reached, peer, &Link::peer); };
  const auto follow = [&](int rank, const Waiting& wait) {
    for (const int peer : wait.peers)
      if (link_to(peer) == reached.end()) reached.push_back({rank, &wait, peer});
  };
  follow(start, first);
  for (std::size_t i = 0; i < reached.size() && link_to(start) == reached.end(); ++i) {
    const int rank = reached[i].peer;
    for (const Waiting& wait : standstills[rank]->waits) follow(rank, wait);
  }
  if (link_to(start) == reached.end()) return {};
  std::vector<Link> cycle{*link_to(start)};
  while (cycle.front().rank != start) cycle.insert(cycle.begin(), *link_to(cycle.front().rank));
  return cycle;
}

std::vector<Link> find_cycle(const Standstills& standstills, bool through_buffered_send) {
  for (int rank = 0; std::cmp_less(rank, standstills.size()); ++rank) {
    for (const Waiting& wait : standstills[rank]->waits) {
      if (through_buffered_send && !wait.could_be_buffered) continue;
      if (std::vector<Link> cycle = cycle_from(rank, wait, standstills); !cycle.empty()) return cycle;
    }
  }
  return {};
}

Finding describe_deadlock(const std::vector<Link>& cycle, bool is_hidden) {
  Finding finding{Kind::deadlock};
  for (const Link& link : cycle) finding.ranks.push_back(link.rank);
  std::ranges::sort(finding.ranks);
  finding.message =
      cycle.empty()       ? "every rank waits, and none can go on"
      : cycle.size() == 1 ? fmt::format("rank {} waits for itself", cycle[0].rank)
      : cycle.size() == 2
          ? fmt::format("ranks {} and {} wait for each other", finding.ranks[0], finding.ranks[1])
          : fmt::format("{} ranks wait for one another in a cycle", cycle.size());
  for (std::size_t i = 0; i < cycle.size(); ++i) {
    const auto& [rank, wait, peer] = cycle[i];
    const std::string note = fmt::format("rank {} waits in {} {}", rank, wait->call.name, wait->note);
    if (i < most_waits_to_explain) add_call(finding, wait->call, "call", note);
  }
  for (std::size_t i = 0; i < std::min(cycle.size(), most_waits_to_explain); ++i) {
    const CallPlace& started = cycle[i].wait->started;
    if (!started.file.empty())
      add_call(finding, started, "call",
               fmt::format("rank {} started it with {}", cycle[i].rank, started.name));
  }
  if (is_hidden) {
    finding.message += ", unless MPI buffers a message";
    finding.why =
        "a send may wait until its message is received. Libraries buffer small messages, so this works until "
        "the message grows, or the library or the network changes";
    finding.fix = "post the receive first with MPI_Irecv, or use MPI_Sendrecv";
  } else if (std::ranges::any_of(cycle, [](const Link& link) { return link.wait->is_collective; })) {
    finding.why =
        "all ranks of a communicator must make the same collective calls in the same order, and each such "
        "call may wait for all of them, even if a library lets some go on";
  }
  return finding;
}

}  // namespace

void add_call(Finding& finding, const CallPlace& call, const char* role, const std::string& note) {
  if (call.file.empty())
    finding.context += (finding.context.empty() ? "" : "\n") + note;
  else
    finding.locations.push_back({call.file, call.line, call.column, role, note});
}

Arbiter::Arbiter(int ranks, const Options& options)
    : seed_(options.seed),
      seeded_choices_(options.seeded_choices),
      random_(options.seed, random_stream),
      standstills_(ranks),
      last_turns_(ranks) {}

std::optional<Verdict> Arbiter::hear(int rank, Standstill standstill, double now) {
  standstills_[rank] = std::move(standstill);
  if (!is_quiet()) return std::nullopt;
  std::uint64_t activity = 0;
  for (const auto& each : standstills_) activity += each->activity;
  if (std::exchange(activity_, activity) != activity) last_activity_time_ = now;

  Verdict verdict = judge(now - last_activity_time_);
  // Rank 0 is about to send the decisions, which its last report does not count.
  standstills_[0].reset();
  return verdict;
}

bool Arbiter::is_quiet() const {
  if (!std::ranges::all_of(standstills_, [](const auto& each) { return each.has_value(); })) return false;
  for (std::size_t from = 0; from < standstills_.size(); ++from)
    for (std::size_t to = 0; to < standstills_.size(); ++to)
      if (standstills_[from]->sent[to] != standstills_[to]->received[from]) return false;
  return true;
}

Verdict Arbiter::judge(double fruitless_seconds) {
  const std::vector<int> pollers = ranks_that(&Standstill::polls);
  if (!ranks_that(&Standstill::can_choose).empty() &&
      (pollers.empty() || choices_ - choices_at_last_refusal_ < choices_between_refusals))
    return choose();
  if (pollers.empty()) return break_deadlock();

  // A rank that works between its polls may stop polling by itself, so it is no part of a deadlock.
  if (pollers == ranks_that(&Standstill::only_polls)) {
    if (fruitless_seconds > seconds_before_deadlock) return break_deadlock();
  } else if (fruitless_seconds > seconds_before_buffering) {
    if (Verdict verdict = buffer_sends(); !verdict.decisions.empty()) return verdict;
  }
  choices_at_last_refusal_ = choices_;
  return give_turn(pollers, {Action::refuse_polls});
}

// Some messages can only compete for a receive if an earlier send was buffered, so some schedules buffer.
Verdict Arbiter::choose() {
  const bool is_seeded = seed_ != 0 && choices_ < seeded_choices_;
  const Order order = !is_seeded ? Order::index : seed_ == reverse_order_seed ? Order::reverse : Order::drawn;
  const std::vector<int> senders = ranks_that(&Standstill::can_run_ahead);
  const bool buffers =
      !senders.empty() &&
      (order == Order::reverse || (order == Order::drawn && seed_ % 2 == 0 && random_.below(4) != 0));
  return give_turn(buffers ? senders : ranks_that(&Standstill::can_choose),
                   {buffers ? Action::run_ahead : Action::choose, order, 0, choices_++});
}

// If no cycle passes through a send that could be buffered, some ranks wait for ever whatever is buffered.
Verdict Arbiter::break_deadlock() const {
  const std::vector<Link> hidden = find_cycle(standstills_, true);
  if (hidden.empty()) return {{}, describe_deadlock(find_cycle(standstills_, false), false)};
  Verdict verdict{{}, describe_deadlock(hidden, true)};
  for (const Link& link : hidden)
    if (link.wait->could_be_buffered) verdict.decisions.push_back({link.rank, {Action::buffer}});
  return verdict;
}

Verdict Arbiter::buffer_sends() const {
  Verdict verdict;
  for (int rank = 0; std::cmp_less(rank, standstills_.size()); ++rank)
    if (std::ranges::any_of(standstills_[rank]->waits, &Waiting::could_be_buffered))
      verdict.decisions.push_back({rank, {Action::buffer}});
  return verdict;
}

// One rank at a time, so that nothing reaches it between its report and its turn.
Verdict Arbiter::give_turn(const std::vector<int>& ranks, Decision decision) {
  std::vector<std::uint64_t> ages;
  for (const int rank : ranks) ages.push_back(last_turns_[rank]);
  if (decision.order == Order::drawn) decision.draw = random_.next();
  const int rank = ranks[decision.pick(ages)];
  decision.draw = mix(decision.draw);
  last_turns_[rank] = ++turns_;
  return {{{rank, decision}}};
}

std::vector<int> Arbiter::ranks_that(bool Standstill::* property) const {
  std::vector<int> ranks;
  for (int rank = 0; std::cmp_less(rank, standstills_.size()); ++rank)
    if (*standstills_[rank].*property) ranks.push_back(rank);
  return ranks;
}

}  // namespace warpsan::mpi
