#include "api/nccl/operations.h"

#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <mutex>
#include <numeric>
#include <thread>

#include "api/library/operands.h"
#include "api/nccl/reductions.h"
#include "model/job_folder.h"
#include "mpi/runtime/standstill.h"
#include "runtime/context/context.h"
#include "runtime/session/session.h"

namespace warpsan::api::nccl {
namespace {

using namespace library;
using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

// Without MPI, nothing says which processes are still to join.
constexpr auto longest_wait_to_join = 30s;
// `warpsan run --ranks` tells the others within this time that a rank has died.
constexpr auto time_to_notice_death = 500ms;
// Another process often answers sooner than the scheduler would come back.
constexpr int quick_looks = 10;
constexpr auto time_between_quick_looks = 100us;

// How data moves. Each part has the call's count of elements.
struct Pattern {
  enum class Who : std::uint8_t { none, root, all };
  enum class Result : std::uint8_t { copy, reduction, one_from_each };

  Who senders, receivers;
  bool has_part_for_each;  // Otherwise all receivers get the same.
  Result result;
};

Pattern pattern_of(Action action) {
  using enum Pattern::Who;
  using enum Pattern::Result;
  switch (action) {
    case Action::all_reduce:
      return {all, all, false, reduction};
    case Action::reduce:
      return {all, root, false, reduction};
    case Action::reduce_scatter:
      return {all, all, true, reduction};
    case Action::broadcast:
      return {root, all, false, copy};
    case Action::all_gather:
      return {all, all, false, one_from_each};
    case Action::all_to_all:
      return {all, all, true, one_from_each};
    case Action::gather:
      return {all, root, false, one_from_each};
    case Action::scatter:
      return {root, all, true, copy};
    case Action::send:
      return {all, root, false, copy};
    case Action::receive:
      return {root, all, false, copy};
    default:
      return {none, none, false, copy};
  }
}

bool includes(Pattern::Who who, int rank, const Call& call) {
  return who == Pattern::Who::all || (who == Pattern::Who::root && rank == call.root);
}

struct Partners {
  std::mutex mutex;
  standstill::Processes processes;
};

Partners& partners() {
  static auto* const all = new Partners;
  return *all;
}

standstill::Processes current_partners() {
  const std::scoped_lock lock(partners().mutex);
  return partners().processes;
}

// From now on, a wait here may be ended by these processes.
void add_partners(std::span<const pid_t> processes) {
  bool has_partners = false;
  {
    const std::scoped_lock lock(partners().mutex);
    partners().processes.insert(processes.begin(), processes.end());
    partners().processes.erase(getpid());
    has_partners = !partners().processes.empty();
  }
  // They may wait for work here while this host is busy, or waits in another way.
  const std::scoped_lock lock(context().scheduler.mutex());
  if (has_partners) context().scheduler.expect_unseen_waits();
}

// Since the first such question.
bool has_waited(std::optional<Clock::time_point>& since, Clock::duration time) {
  if (!since) since = Clock::now();
  return Clock::now() - *since >= time;
}

bool is_command_watching() { return std::getenv(job_folder::variable) != nullptr; }

// `warpsan run --ranks` has seen a rank die, and reports that.
bool is_job_over() {
  const char* folder = std::getenv(job_folder::variable);
  return folder != nullptr && access(fmt::format("{}/{}", folder, job_folder::over).c_str(), F_OK) == 0;
}

void add_call(Finding& finding, const Call& call, std::string note) {
  const abi::SourceLocation where{call.file[0] != '\0' ? call.file.data() : nullptr, call.line, call.column};
  finding.at(&where, "call", std::move(note));
}

// Empty if the two calls agree.
std::optional<Finding> find_disagreement(const Call& first, int first_rank, const Call& second,
                                         int second_rank) {
  const bool is_transfer = first.action == Action::send || first.action == Action::receive;
  const auto differ = [&](Kind kind, const std::string& one, const std::string& other, const char* why) {
    Finding finding{kind,
                    fmt::format("NCCL's rank {} {}, but rank {} {}", first_rank, one, second_rank, other)};
    add_call(finding, first, fmt::format("rank {}", first_rank));
    add_call(finding, second, fmt::format("rank {}", second_rank));
    finding.why = why;
    return finding;
  };
  const auto in_words = [&](Kind kind, auto words, const char* why) {
    return differ(kind, words(first), words(second), why);
  };
  if (!is_transfer && first.action != second.action) {
    return in_words(
        Kind::deadlock, [](const Call& call) { return fmt::format("calls {}", call.name.data()); },
        "all ranks of a communicator must make the same collective calls, in the same order");
  }
  if (!is_transfer && first.root != second.root) {
    return in_words(
        Kind::deadlock,
        [](const Call& call) { return fmt::format("gives {} the root {}", call.name.data(), call.root); },
        "all ranks must name the same root");
  }
  if (first.count != second.count || first.type != second.type) {
    return in_words(
        Kind::type_mismatch,
        [](const Call& call) {
          return fmt::format("gives {} {} elements of {}", call.name.data(), call.count, name_of(call.type));
        },
        "both need the same count and type; NCCL does not check that, and hangs or corrupts the data");
  }
  if (first.op != second.op) {
    return in_words(
        Kind::type_mismatch,
        [](const Call& call) {
          return fmt::format("gives {} the operation {}", call.name.data(), name_of(call.op));
        },
        "all ranks must reduce with the same operation");
  }
  return std::nullopt;
}

// Ends an operation, after what has been reported.
[[noreturn]] void fail_with_finding(std::optional<Finding> finding) {
  if (finding) findings().report(std::move(*finding));
  throw Fault{cudaErrorLaunchFailure};
}

// One rank's run of one operation.
class Exchange {
 public:
  explicit Exchange(Operation operation) : operation_(std::move(operation)) {}

  // Whether anything has moved. It throws Fault if the operation fails.
  bool advance(Step& step) {
    if (is_done_) return false;
    if (own().is_aborted) return is_done_ = true;
    bool has_moved = false;
    if (!has_started_) {
      if (call().action == Action::join && !find_members()) return false;
      start(step);
      has_moved = true;
    }
    for (Awaited& each : awaited_) {
      if (each.message || !(each.message = own().take(each.ticket))) continue;
      standstill::note_progress();
      check(each.message->call, each.ticket.peer);
      has_moved = true;
    }
    if (!missing_peer()) finish(step);
    return has_moved;
  }

  // After a failure here, other processes should not wait for this one.
  void drop() {
    if (is_done_) return;
    (operation_.makes ? *operation_.makes : own()).has_failed = true;
    if (has_started_ || operation_.is_setup()) return;
    Message message{call()};
    message.call.is_dropped = true;
    for (const int peer : peers()) {
      if (own().is_remote(peer) && !own().has_left(peer)) own().post(peer, lane(), message);
    }
  }

  [[nodiscard]] bool is_done() const { return is_done_; }
  [[nodiscard]] bool is_setup() const { return operation_.is_setup(); }
  [[nodiscard]] bool waits_for_unknown_process() const { return !is_done_ && !has_started_; }

  // A rank in another process whose message is missing, and that will post no more.
  [[nodiscard]] std::optional<int> departed_peer() const {
    for (const Awaited& each : awaited_) {
      if (!is_done_ && !each.message && own().is_remote(each.ticket.peer) && own().has_left(each.ticket.peer))
        return each.ticket.peer;
    }
    return std::nullopt;
  }

  [[noreturn]] void report_deadlock(std::optional<int> departed) const {
    if (is_job_over()) fail_with_finding(std::nullopt);
    const char* needed = call().action == Action::send      ? "receives"
                         : call().action == Action::receive ? "sends"
                                                            : "makes that call";
    Finding finding{Kind::deadlock,
                    fmt::format("NCCL's rank {} waits in {} for rank {}, which never {}", own().rank,
                                call().name.data(), departed.value_or(missing_peer().value_or(0)), needed)};
    add_call(finding, call(), fmt::format("rank {}", own().rank));
    finding.why =
        departed ? "that rank has destroyed its communicator, or has exited"
                 : "that rank has not got so far, and every thread that could take it there is waiting too";
    if (!departed && !operation_.is_collective())
      finding.fix = "put calls that need one another between ncclGroupStart() and ncclGroupEnd()";
    fail_with_finding(std::move(finding));
  }

 private:
  struct Awaited {
    Ticket ticket;
    std::optional<Message> message{};
  };

  [[nodiscard]] Communicator& own() const { return *operation_.communicator; }
  [[nodiscard]] const Call& call() const { return operation_.call; }
  [[nodiscard]] std::size_t part_size() const { return call().count * size_of(call().type); }

  [[nodiscard]] Lane lane() const {
    if (operation_.is_collective()) return Lane::collective;
    return operation_.is_setup() ? Lane::setup : call().action == Action::send ? Lane::send : Lane::receive;
  }

  [[nodiscard]] std::vector<int> peers() const {
    if (lane() == Lane::send || lane() == Lane::receive) return {call().root};
    std::vector<int> all(own().size());
    std::iota(all.begin(), all.end(), 0);
    return all;
  }

  [[nodiscard]] std::optional<int> missing_peer() const {
    if (!has_started_)
      return static_cast<int>(std::ranges::find(own().processes, 0) - own().processes.begin());
    const auto found = std::ranges::find_if(awaited_, [](const Awaited& each) { return !each.message; });
    return found == awaited_.end() ? std::nullopt : std::optional(found->ticket.peer);
  }

  // Whether all have announced themselves.
  bool find_members() {
    for (int rank = 0; rank < own().size(); ++rank) {
      const auto member = own().processes[rank] == 0 ? own().find_member(rank) : std::nullopt;
      if (!member) continue;
      const auto refuse = [&](const std::string& problem) {
        report(Kind::api_error, operation_.actor, fmt::format("rank {}", own().rank).c_str(), problem);
        fail_with_finding(std::nullopt);
      };
      if (member->size != own().size())
        refuse(fmt::format("says that there are {} ranks, but rank {} says {}", own().size(), rank,
                           member->size));
      if (rank != own().rank && member->process == getpid() && member->device == own().device)
        refuse(fmt::format("is on device {}, and so is rank {}", own().device, rank));
      own().processes[rank] = member->process;
      standstill::note_progress();
    }
    if (std::ranges::count(own().processes, 0) > 0) return false;
    add_partners(own().processes);
    return true;
  }

  void start(Step& step) {
    const Pattern pattern = pattern_of(call().action);
    const std::size_t elements = extent_of(operation_).read;
    Operands(operation_.actor, step)
        .touch_all(operation_.from, size_of(call().type), elements, abi::access::reads, "the send buffer");
    const auto* first = static_cast<const std::byte*>(operation_.from);
    const auto storage = std::make_shared<const Bytes>(first, first + elements * size_of(call().type));
    const Lane answers = lane() == Lane::send ? Lane::receive : lane() == Lane::receive ? Lane::send : lane();
    for (const int peer : peers()) {
      Message message{call()};
      if (elements > 0 && includes(pattern.receivers, peer, call()))
        message = {
            call(), storage,
            std::span(*storage).subspan(pattern.has_part_for_each ? peer * part_size() : 0, part_size()),
            *step.after};
      own().post(peer, lane(), std::move(message));
      awaited_.push_back({own().expect(peer, answers)});
    }
    has_started_ = true;
  }

  void check(const Call& other, int peer) const {
    if (other.is_dropped) fail_with_finding(std::nullopt);
    const int rank = own().rank;
    auto finding = rank <= peer ? find_disagreement(call(), rank, other, peer)
                                : find_disagreement(other, peer, call(), rank);
    if (finding) fail_with_finding(std::move(finding));
  }

  void finish(Step& step) {
    const Pattern::Result result = pattern_of(call().action).result;
    const std::size_t elements = extent_of(operation_).written, count = call().count;
    Operands operands(operation_.actor, step);
    Operand target = operands.array(operation_.to, size_of(call().type), elements, "the receive buffer");
    std::vector<const void*> parts;
    std::vector<Call> calls;
    for (const auto& [ticket, message] : awaited_) {
      if (!message) continue;
      calls.push_back(message->call);
      if (message->data.empty()) continue;
      (step.acquired ? *step.acquired : step.acquired.emplace()).join(message->after);
      if (result == Pattern::Result::reduction && awaited_.size() > 1) {
        parts.push_back(message->data.data());
        continue;
      }
      const std::size_t place = result == Pattern::Result::one_from_each ? ticket.peer : 0;
      std::byte* to = static_cast<std::byte*>(operation_.to) + place * part_size();
      // In place, a rank's own part is where it belongs already.
      const std::ptrdiff_t offset = message->data.data() - message->storage->data();
      if (ticket.peer == own().rank && operation_.is_collective() &&
          to == static_cast<const std::byte*>(operation_.from) + offset)
        continue;
      target.touch(place * count, count, abi::access::writes);
      std::ranges::copy(message->data, to);
    }
    if (!parts.empty()) {
      target.touch(0, count, abi::access::writes);
      reduce(call().type, call().op, parts, count, operation_.to);
    }
    if (operation_.on_agreement) operation_.on_agreement(calls);
    awaited_.clear();
    is_done_ = true;
  }

  Operation operation_;
  std::vector<Awaited> awaited_;
  bool has_started_ = false;
  bool is_done_ = false;
};

class Runner {
 public:
  explicit Runner(std::vector<Operation> operations) : exchanges_(operations.begin(), operations.end()) {}

  Progress operator()(Step& step) {
    try {
      if (step.error == 0) return run(step);
    } catch (const Fault& fault) {
      // A communicator that cannot be made leaves the device as it was.
      if (!exchanges_.front().is_setup()) step.error = fault.error;
    }
    std::ranges::for_each(exchanges_, &Exchange::drop);
    return Progress::finished;
  }

 private:
  bool advance(Step& step) {
    bool has_moved = false;
    for (Exchange& exchange : exchanges_) has_moved |= exchange.advance(step);
    return has_moved;
  }

  Progress run(Step& step) {
    standstill::Processes awaited = current_partners();
    bool has_moved = advance(step);
    for (int look = 0; look < quick_looks && !awaited.empty() && !is_done(); ++look) {
      std::this_thread::sleep_for(time_between_quick_looks);
      has_moved |= advance(step);
    }
    if (is_done()) return Progress::finished;
    if (has_moved) return Progress::paused;
    return look_for_deadlock(step, std::move(awaited));
  }

  [[nodiscard]] bool is_done() const { return std::ranges::all_of(exchanges_, &Exchange::is_done); }

  Progress look_for_deadlock(Step& step, standstill::Processes awaited) {
    const Exchange& waiter = *std::ranges::find(exchanges_, false, &Exchange::is_done);
    const bool is_joining = std::ranges::any_of(exchanges_, &Exchange::waits_for_unknown_process);
    if (awaited.empty() && !is_joining && step.give_up) waiter.report_deadlock(std::nullopt);
    // At exit the scheduler gives up whatever the other threads do.
    if (!step.give_up && !standstill::is_host_waiting()) return Progress::stalled;
    for (const Exchange& exchange : exchanges_) {
      const std::optional<int> departed = exchange.departed_peer();
      // It may have posted its message just before it left.
      if (departed && advance(step)) return is_done() ? Progress::finished : Progress::paused;
      if (departed && is_command_watching() && !has_waited(departed_since_, time_to_notice_death))
        return Progress::stalled;
      if (departed) exchange.report_deadlock(departed);
    }
    if (is_joining) {
      const standstill::Processes ranks = standstill::ranks_of_job();
      if (ranks.empty() && !has_waited(joining_since_, longest_wait_to_join)) return Progress::stalled;
      awaited.insert(ranks.begin(), ranks.end());
    }
    if (standstill::is_deadlock(awaited)) waiter.report_deadlock(std::nullopt);
    return Progress::stalled;
  }

  std::vector<Exchange> exchanges_;
  std::optional<Clock::time_point> joining_since_, departed_since_;
};

}  // namespace

Extent extent_of(const Operation& operation) {
  const Call& call = operation.call;
  const Communicator& own = *operation.communicator;
  if (!operation.is_collective())
    return {call.action == Action::send ? call.count : 0, call.action == Action::receive ? call.count : 0, 0};
  const Pattern pattern = pattern_of(call.action);
  const bool has_one_from_each = pattern.result == Pattern::Result::one_from_each;
  const auto elements = [&](Pattern::Who who, bool is_for_each) {
    return includes(who, own.rank, call) ? call.count * (is_for_each ? own.size() : 1) : 0;
  };
  const auto own_part = static_cast<std::ptrdiff_t>(call.count * own.rank);
  return {elements(pattern.senders, pattern.has_part_for_each),
          elements(pattern.receivers, has_one_from_each),
          (has_one_from_each ? own_part : 0) - (pattern.has_part_for_each ? own_part : 0)};
}

Work work_for(std::vector<Operation> operations) {
  const Actor actor = operations.front().actor;
  return {actor, Urgency::normal, true, Runner(std::move(operations))};
}

}  // namespace warpsan::api::nccl
