// Waiting for operations, and what the arbiter hears and decides about a rank that waits.
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>

#include "mpi/calls/rank.h"
#include "mpi/runtime/standstill.h"
#include "runtime/launch/launch_trace.h"
#include "streams/host_threads.h"

namespace warpsan::mpi {
namespace {

using Type = Operation::Type;

// Most waits are over sooner than this, and need no report.
constexpr double seconds_before_standstill = 50e-6;
constexpr double seconds_before_looking_at_threads = 2e-3;
constexpr int looks_at_threads = 3;
constexpr double seconds_before_looking_at_job = 20e-3;
constexpr double impatient_seconds = 10e-3;
constexpr double seconds_between_looks_for_nccl = 0.1;
// A refusal costs a standstill of the whole job, so each covers twice as many polls as the last, up to
// 2^this.
constexpr unsigned most_refusal_doublings = 16;
constexpr std::ptrdiff_t most_sends_ahead = 4;
constexpr unsigned calls_between_naps = 128;
constexpr unsigned nap_microseconds = 100;

bool could_be_buffered(const Operation& operation) { return operation.copy && !operation.is_settled; }

Waiting describe(const Wait& wait, const Operation& operation) {
  Waiting waiting{wait.site.place()};
  if (operation.site.name != wait.site.name) waiting.started = operation.site.place();
  const std::vector<int>& members = operation.communicator->members;
  const std::string tag = operation.tag == any_tag ? "any tag" : fmt::format("tag {}", operation.tag);
  if (operation.type == Type::collective) {
    waiting.is_collective = true;
    for (const auto& [member, instead] : operation.missing) waiting.peers.push_back(members[member]);
    const auto other =
        std::ranges::find_if(operation.missing, [](auto& each) { return !each.second.empty(); });
    waiting.note =
        other != operation.missing.end()
            ? fmt::format("for rank {}, which {}", members[other->first], other->second)
            : fmt::format("for rank {}{}", waiting.peers[0], waiting.peers.size() > 1 ? " and others" : "");
  } else if (operation.peer == abi().any_source) {
    waiting.peers = members;
    if (members.size() > 1) waiting.peers.erase(waiting.peers.begin() + operation.communicator->own);
    waiting.note = "for a message from any rank with " + tag;
  } else {
    waiting.peers = {members[operation.peer]};
    waiting.could_be_buffered = could_be_buffered(operation);
    waiting.note = operation.type == Type::send
                       ? fmt::format("for rank {} to receive its message with {}", waiting.peers[0], tag)
                       : fmt::format("for a message from rank {} with {}", waiting.peers[0], tag);
  }
  return waiting;
}

}  // namespace

bool test(Operation& operation) {
  if (operation.poll) {
    if (!operation.poll(operation)) return false;
    operation.poll = nullptr;
  }
  if (operation.request == abi().request_null) return true;
  int is_done = 0;
  Status status;
  operation.error = real<"Test">(&operation.request, &is_done, &status);
  if (is_done == 0 && operation.error == success) return false;
  operation.request = abi().request_null;
  if (operation.type == Type::receive) operation.status = status;
  return true;
}

bool Rank::is_ready(Operation& operation) {
  return operation.is_settled || ((trusts_library_ || operation.type == Type::foreign) && test(operation));
}

bool Rank::is_over(Wait& wait) {
  const auto& all = wait.operations;
  const auto ready = [&](const Op& operation) { return is_ready(*operation); };
  if (wait.picked) return true;
  if (!wait.for_any) return std::ranges::all_of(all, ready);
  // Which of several comes first is the arbiter's choice, unless some are beyond its knowledge.
  if (all.size() > 1 && !trusts_library_ &&
      std::ranges::none_of(all, [](const Op& operation) { return operation->type == Type::foreign; }))
    return false;
  if (const auto first = std::ranges::find_if(all, ready); first != all.end())
    wait.picked = first - all.begin();
  return wait.picked.has_value();
}

// A poll waits too, until it succeeds or nothing else can happen, so that its answer does not depend on
// timing.
bool Rank::await(Wait& wait) {
  if (wait.polls && polls_to_refuse_ > 0 && !trusts_library_ &&
      !std::ranges::all_of(wait.operations,
                           [](const Op& operation) { return operation->is_known_complete; })) {
    --polls_to_refuse_;
    return false;
  }
  const auto is_foreign = [](const Op& operation) { return operation->type == Type::foreign; };
  static thread_local const pid_t thread = gettid();
  wait.thread = thread;
  waits_.push_back(&wait);
  has_news_ = true;
  Backoff backoff, patience, unanswered;
  bool is_done = false;
  while (true) {
    if (progress()) backoff.reset();
    is_done = is_over(wait);
    if (is_done || wait.is_refused) break;
    if (wait.polls && (trusts_library_ || std::ranges::any_of(wait.operations, is_foreign))) break;
    if (!trusts_library_ &&
        patience.idle_seconds() > (is_impatient_ ? impatient_seconds : patience_seconds_)) {
      lose_patience();
      patience.reset();
    } else if (stands_still(backoff)) {
      report_standstill();
      if (arbiter_) continue;
    }
    if (unanswered.idle_seconds() > seconds_between_looks_for_nccl) {
      answer_ranks_in_nccl(backoff.idle_seconds());
      unanswered.reset();
    }
    pause(backoff);
  }
  std::erase(waits_, &wait);
  has_news_ = true;
  if (is_done) {
    refusals_ = 0;
    polls_to_refuse_ = 0;
  }
  return is_done;
}

int Rank::finish(const Op& operation) {
  if (operation->is_buffered) {
    if (!operation->is_known_complete) detach(operation);
  } else {
    for (Backoff backoff; !test(*operation); pause(backoff))
      if (progress()) backoff.reset();
  }
  if (operation->on_finish) std::exchange(operation->on_finish, nullptr)(*operation);
  operation->in_use.reset();
  operation->is_known_complete = true;
  return operation->error;
}

int Rank::complete(const Site& site, const Op& operation, Statuses status) {
  Wait wait{site, {operation}};
  await(wait);
  const int error = finish(operation);
  if (operation->status) status.set(0, *operation->status);
  return error;
}

void Rank::progress_and_yield() {
  progress();
  if (++yields_ % calls_between_naps != 0) return;
  const Unlocked unlocked;
  leave_if_job_is_over();
  usleep(nap_microseconds);
}

void Rank::pause(Backoff& backoff) {
  const Unlocked unlocked;
  if (backoff.idle_seconds() > seconds_before_looking_at_job) leave_if_job_is_over();
  backoff.pause();
}

// The arbiter never hears from a rank that waits in NCCL, so that rank looks for a deadlock itself. A poll or
// a choice ends by itself in time.
void Rank::answer_ranks_in_nccl(double idle_seconds) {
  if (matcher_.can_choose() || wait_with_choice() != nullptr || std::ranges::any_of(waits_, &Wait::polls) ||
      other_active_threads() > 0)
    return;
  const Unlocked unlocked;
  warpsan::standstill::wait_in_mpi(idle_seconds);
}

unsigned Rank::other_active_threads() const {
  std::vector<pid_t> known = library_threads_;
  for (const Wait* wait : waits_) known.push_back(wait->thread);
  return count_active_host_threads(known) + (has_queued_host_functions() ? 1 : 0);
}

// Whether there is a standstill that the arbiter has not heard of.
bool Rank::stands_still(const Backoff& backoff) {
  if (!has_news_ || trusts_library_ || backoff.idle_seconds() < seconds_before_standstill) return false;
  for (Wait* wait : waits_) {
    if (wait->is_refused || is_over(*wait)) return false;
    for (const Op& operation : wait->operations)
      if (operation->type == Type::foreign && !test(*operation)) return false;
  }
  if (!has_many_threads_) return true;
  const bool is_still = backoff.idle_seconds() > seconds_before_looking_at_threads &&
                        std::cmp_equal(threads_in_calls(), waits_.size()) && other_active_threads() == 0;
  still_looks_ = is_still ? still_looks_ + 1 : 0;
  return still_looks_ >= looks_at_threads;
}

void Rank::report_standstill() {
  Standstill standstill = standstill_;
  standstill.can_choose = matcher_.can_choose() || wait_with_choice() != nullptr;
  for (const Wait* wait : waits_) {
    standstill.polls |= wait->polls;
    for (const Op& operation : wait->operations)
      if (!operation->is_settled && operation->type != Type::foreign)
        standstill.waits.push_back(describe(*wait, *operation));
  }
  standstill.can_run_ahead = std::ranges::any_of(standstill.waits, &Waiting::could_be_buffered) &&
                             std::ranges::count_if(unreceived_sends_, [](auto& each) {
                               return each.second->is_buffered;
                             }) < most_sends_ahead;
  standstill.only_polls = standstill.polls && !take_has_worked() && refusals_ >= most_refusal_doublings &&
                          other_active_threads() == 0;
  std::fflush(stdout);  // The job may end here.
  if (!channel_.send_update(0, static_cast<int>(Topic::standstill), encode(std::move(standstill)))) return;
  has_news_ = false;
  still_looks_ = 0;
}

Wait* Rank::wait_with_choice() const {
  const auto has_choice = [](const Wait* wait) {
    return wait->for_any && !wait->picked &&
           std::ranges::any_of(wait->operations, [](const Op& operation) { return operation->is_settled; });
  };
  const auto found = std::ranges::find_if(waits_, has_choice);
  return found == waits_.end() ? nullptr : *found;
}

void Rank::choose(const Decision& decision) {
  if (matcher_.can_choose()) {
    matcher_.choose(decision, [&](const void* owner, int source) {
      const auto& receive = *static_cast<const Operation*>(owner);
      trace_choice(decision.number, receive.site.name, receive.site.where,
                   fmt::format("takes the message from rank {}", receive.communicator->members[source]));
    });
  } else if (Wait* wait = wait_with_choice()) {
    std::vector<std::size_t> settled;
    std::vector<std::uint64_t> ages;
    for (std::size_t i = 0; i < wait->operations.size(); ++i) {
      if (!wait->operations[i]->is_settled) continue;
      settled.push_back(i);
      ages.push_back(wait->operations[i]->age);
    }
    wait->picked = settled[decision.pick(ages)];
    const Operation& picked = *wait->operations[*wait->picked];
    trace_choice(decision.number, wait->site.name, wait->site.where,
                 picked.type == Type::collective || picked.peer < 0
                     ? fmt::format("completes the {}", picked.site.name)
                     : fmt::format("completes the {} for rank {}", picked.site.name,
                                   picked.communicator->members[picked.peer]));
  }
  ++choices_;
  ++standstill_.activity;
}

void Rank::refuse_polls() {
  for (Wait* wait : waits_) wait->is_refused = wait->polls;
  polls_to_refuse_ = (std::uint64_t{1} << refusals_) - 1;
  refusals_ = std::min(refusals_ + 1, most_refusal_doublings);
}

void Rank::buffer_sends(bool later_ones_too) {
  for (const Wait* wait : waits_) {
    for (const Op& operation : wait->operations) {
      if (!could_be_buffered(*operation)) continue;
      operation->is_settled = operation->is_buffered = true;
      if (later_ones_too) buffered_sites_.insert(operation->site.where);
    }
  }
  note_activity();
}

// Some other rank has not called MPI for a long time, and may be waiting for this one in another way.
void Rank::lose_patience() {
  const bool can_choose = matcher_.can_choose() || wait_with_choice() != nullptr;
  if (!can_choose && std::ranges::none_of(waits_, &Wait::polls)) return;
  can_choose ? choose({}) : refuse_polls();
  is_impatient_ = true;
  has_news_ = true;
}

}  // namespace warpsan::mpi
