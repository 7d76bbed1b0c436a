// Starting operations, and settling them from other ranks' notices.
#include "mpi/calls/rank.h"

#include <fmt/core.h>

#include <cstdio>
#include <cstdlib>
#include <numeric>

#include "runtime/session/session.h"

namespace warpsan::mpi {
namespace {

using Action = Decision::Action;

// How long a choice or a poll waits for the other ranks to stand still.
constexpr double long_patience_seconds = 60;
constexpr double short_patience_seconds = 2;

}  // namespace

std::vector<int> ranks_in_job(Handle group) {
  int size = 0;
  real<"Group_size">(group, &size);
  std::vector<int> own(size), in_job(size);
  std::iota(own.begin(), own.end(), 0);
  Handle job;
  real<"Comm_group">(abi().comm_world, &job);
  if (size > 0) real<"Group_translate_ranks">(group, size, own.data(), job, in_job.data());
  real<"Group_free">(&job);
  return in_job;
}

Communicator::~Communicator() {
  if (is_freed) real<"Comm_free">(&handle);
}

void check_types(const Signature& sent, const CallPlace& send, int sender, const Signature& expected,
                 const Site& receive, Fit fit) {
  const std::optional<std::string> mismatch = find_mismatch(sent, expected, fit);
  if (!mismatch) return;
  const int receiver = rank().channel().rank();
  Finding finding{Kind::type_mismatch,
                  fmt::format("a message of {} is received as {}", sent.describe(), expected.describe())};
  add_call(finding, receive.place(), "receive",
           fmt::format("rank {} receives {} in {}", receiver, expected.describe(), receive.name));
  add_call(finding, send, "send", fmt::format("rank {} sends {} in {}", sender, sent.describe(), send.name));
  finding.why = *mismatch;
  finding.ranks = {sender, receiver};
  findings().report(std::move(finding));
}

namespace {

void check_operations(const Arrival& theirs, const Operation& ours) {
  if (theirs.operation == ours.shares.operation) return;
  const int own = rank().channel().rank();
  const int other = ours.communicator->members[theirs.source];
  Finding finding{Kind::type_mismatch, fmt::format("ranks give one {} different operations", ours.site.name)};
  add_call(finding, ours.site.place(), "call", fmt::format("rank {} gives {}", own, ours.shares.operation));
  add_call(finding, theirs.call, "call", fmt::format("rank {} gives {}", other, theirs.operation));
  finding.why = "all ranks must give the same operation, or each may get another result";
  finding.ranks = {std::min(own, other), std::max(own, other)};
  findings().report(std::move(finding));
}

}  // namespace

Rank::Rank(bool has_many_threads, std::vector<pid_t> library_threads)
    : has_many_threads_(has_many_threads),
      library_threads_(std::move(library_threads)),
      patience_seconds_(has_many_threads ? short_patience_seconds : long_patience_seconds) {
  standstill_.sent.resize(channel_.size());
  standstill_.received.resize(channel_.size());
  if (channel_.rank() == 0) arbiter_.emplace(channel_.size(), options());
  adopt(abi().comm_world, 1);
  adopt(abi().comm_self, 2);
}

// Libraries complain of messages that are still on their way.
void Rank::close() {
  for (const Envelope& envelope : matcher_.unreceived()) {
    for (const auto& [key, known] : communicators_) {
      if (known->id != envelope.communicator) continue;
      Status status;
      int size = 0;
      real<"Probe">(envelope.source, envelope.tag, known->handle, &status);
      real<"Get_count">(&status, abi().packed, &size);
      std::vector<char> unwanted(size);
      real<"Recv">(unwanted.data(), size, abi().packed, envelope.source, envelope.tag, known->handle,
                   &status);
    }
  }
  channel_.close();
  for (const Op& operation : detached_)
    if (!test(*operation)) real<"Request_free">(&operation->request);
}

Comm Rank::communicator(const Call& call, Handle handle) {
  if (const auto known = communicators_.find(handle.key()); known != communicators_.end())
    return known->second;
  if (handle == abi().comm_null) call.reject("the communicator is MPI_COMM_NULL");
  call.give_up("an intercommunicator, or one that was freed or that it did not see made,");
}

Comm Rank::adopt(Handle handle, std::uint64_t id) {
  Handle group;
  real<"Comm_group">(handle, &group);
  const auto made = std::make_shared<Communicator>(handle, id, ranks_in_job(group));
  real<"Group_free">(&group);
  real<"Comm_rank">(handle, &made->own);
  return communicators_[handle.key()] = made;
}

Comm Rank::forget(Handle handle) {
  const auto known = communicators_.extract(handle.key());
  return known ? known.mapped() : nullptr;
}

Op Rank::make(Operation::Type type, const Site& site, Comm communicator, int peer, int tag) {
  return std::make_shared<Operation>(Operation{type, site, std::move(communicator), peer, tag, choices_});
}

void Rank::note_activity() {
  ++standstill_.activity;
  has_news_ = true;
  refusals_ = 0;
  polls_to_refuse_ = 0;
}

void Rank::announce(const Op& send, Signature signature) {
  if (trusts_library_) return;
  note_activity();
  const Communicator& communicator = *send->communicator;
  send->is_buffered |=
      send->copy && (!options().enabled(Kind::deadlock) || buffered_sites_.contains(send->site.where));
  send->is_settled = send->is_buffered;
  unreceived_sends_[++sends_] = send;
  tell(communicator.members[send->peer], Topic::envelope,
       Envelope{communicator.id, communicator.own, send->tag, sends_, std::move(signature),
                send->site.place()});
}

void Rank::expect(const Op& receive, bool only_looks, std::function<void(Operation&)> on_settled) {
  if (trusts_library_) return on_settled(*receive);
  if (!only_looks) note_activity();
  const auto unless = [](int value, int any) { return value == any ? std::nullopt : std::optional(value); };
  const auto on_match = [this, receive, only_looks,
                         on_settled = std::move(on_settled)](const Envelope* found) {
    if (found != nullptr) {
      receive->envelope = *found;
      receive->peer = found->source;
      receive->tag = found->tag;
      receive->is_settled = true;
      if (!only_looks)
        tell(receive->communicator->members[found->source], Topic::receipt, Receipt{found->serial});
    }
    on_settled(*receive);
  };
  matcher_.post({receive->communicator->id, unless(receive->peer, abi().any_source),
                 unless(receive->tag, any_tag), only_looks, receive.get(), on_match});
}

bool Rank::withdraw(Operation& receive) { return matcher_.withdraw(&receive); }

Op Rank::arrive(const Site& site, const Comm& communicator, Shares shares) {
  const Op operation = make(Operation::Type::collective, site, communicator);
  const Meeting meeting{communicator->id, communicator->collective_calls++};
  if (trusts_library_) return operation;
  note_activity();
  shares.sent.resize(communicator->size());
  shares.expected.resize(communicator->size());
  for (int member = 0; member < communicator->size(); ++member) {
    const std::optional<Signature>& sent = shares.sent[member];
    operation->missing[member];
    tell(communicator->members[member], Topic::arrival,
         Arrival{meeting.first, meeting.second, communicator->own, shares.root, sent.has_value(),
                 sent.value_or(Signature()), site.place(), shares.operation});
  }
  operation->shares = std::move(shares);
  meetings_[meeting] = operation;
  while (const auto early = early_arrivals_.extract(meeting)) handle(early.mapped());
  return operation;
}

void Rank::meet(const Site& site, const Comm& communicator) { complete(site, arrive(site, communicator)); }

void Rank::detach(Op operation) {
  operation->in_use.reset();
  detached_.push_back(std::move(operation));
}

bool Rank::progress() {
  bool has_handled = false;
  while (std::optional<Channel::Delivery> delivery = channel_.receive()) {
    handle(*delivery);
    has_handled = true;
  }
  detached_.remove_if([&](const Op& each) { return (each->is_settled || trusts_library_) && test(*each); });
  return has_handled;
}

void Rank::handle(Channel::Delivery& delivery) {
  if (trusts_library_) return;
  const auto topic = static_cast<Topic>(delivery.topic);
  if (topic == Topic::standstill) return arbitrate(delivery.from, decode<Standstill>(delivery.bytes));
  ++standstill_.received[delivery.from];
  has_news_ = true;
  if (topic == Topic::envelope) matcher_.arrive(decode<Envelope>(delivery.bytes));
  if (topic == Topic::arrival) handle(decode<Arrival>(delivery.bytes));
  if (topic == Topic::decision) handle(decode<Decision>(delivery.bytes));
  if (topic == Topic::receipt)
    unreceived_sends_.extract(decode<Receipt>(delivery.bytes).serial).mapped()->is_settled = true;
}

// A member that has made another call stays missing, and the job ends in a deadlock that says so.
void Rank::handle(const Arrival& arrival) {
  const Meeting meeting{arrival.communicator, arrival.number};
  const auto found = meetings_.find(meeting);
  if (found == meetings_.end()) {
    early_arrivals_.emplace(meeting, arrival);
    return;
  }
  Operation& operation = *found->second;
  if (arrival.call.name != operation.site.name) {
    operation.missing[arrival.source] = "called " + arrival.call.name + " instead";
    return;
  }
  if (arrival.root != operation.shares.root) {
    operation.missing[arrival.source] =
        fmt::format("gave {} as the root, not {}", arrival.root, operation.shares.root);
    return;
  }
  check_operations(arrival, operation);
  if (const auto& expected = operation.shares.expected[arrival.source]; expected && arrival.sends)
    check_types(arrival.signature, arrival.call, operation.communicator->members[arrival.source], *expected,
                operation.site, Fit::exactly);
  operation.missing.erase(arrival.source);
  operation.is_settled = operation.missing.empty();
  if (operation.is_settled) meetings_.erase(found);
}

void Rank::handle(const Decision& decision) {
  is_impatient_ = false;
  switch (decision.action) {
    case Action::choose:
      return choose(decision);
    case Action::refuse_polls:
      return refuse_polls();
    case Action::run_ahead:
    case Action::buffer:
      return buffer_sends(decision.action == Action::buffer);
    case Action::trust:
      return trust_library();
  }
}

void Rank::arbitrate(int from, Standstill standstill) {
  std::optional<Verdict> verdict = arbiter_->hear(from, std::move(standstill), Backoff::now());
  if (!verdict) return;
  if (verdict->deadlock) findings().report(std::move(*verdict->deadlock));
  for (const auto& [to, decision] : verdict->decisions) tell(to, Topic::decision, decision);
  if (!verdict->decisions.empty()) return;
  if (!options().enabled(Kind::deadlock)) return make_all_trust_library();
  std::fflush(nullptr);
  std::_Exit(EXIT_FAILURE);
}

void Rank::expect_unseen_waits() { patience_seconds_ = short_patience_seconds; }

void Rank::make_all_trust_library() {
  if (trusts_library_) return;
  for (int to = 0; to < channel_.size(); ++to) tell(to, Topic::decision, Decision{Action::trust});
  trust_library();
}

void Rank::trust_library() {
  trusts_library_ = true;
  matcher_.give_up();
}

}  // namespace warpsan::mpi
