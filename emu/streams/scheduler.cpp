#include "streams/scheduler.h"

#include <algorithm>
#include <bit>
#include <chrono>
#include <utility>

#include "model/options.h"
#include "streams/host_function.h"
#include "streams/host_threads.h"

namespace warpsan {
namespace {

using namespace std::chrono_literals;

// A GPU queues about a thousand launches, so one that lies half of this far back has finished there too.
constexpr std::size_t longest_backlog = 16384;
constexpr std::size_t most_candidates = 32;
// How long the host must leave work alone before the background thread runs it.
constexpr auto patience = 50ms;
constexpr auto patience_with_host_functions = 10ms;
// A deadlock needs this many looks in a row at which no host thread could act.
constexpr int looks_before_deadlock = 3;
constexpr auto time_between_looks = 5ms;
constexpr std::uint64_t accesses_checked_at_once = 8;
// Keeps the choice of operations apart from the choices within a launch.
constexpr std::uint64_t random_stream = 0x73747265616d73;

thread_local bool is_running_work = false;

// Releases a mutex for as long as it lives.
class Unlocked {
 public:
  explicit Unlocked(std::mutex& mutex) : mutex_(mutex) { mutex_.unlock(); }
  ~Unlocked() { mutex_.lock(); }

 private:
  std::mutex& mutex_;
};

bool is_host_function(const Work& work) { return work.actor.type == Actor::Type::host_function; }

}  // namespace

// The right to step work. Threads get it in the order in which they ask, so that one that resumes a spinning
// kernel again and again cannot shut out the one that the kernel waits for.
class Scheduler::Turn {
 public:
  explicit Turn(Scheduler& scheduler) : scheduler_(scheduler) {
    const std::uint64_t ticket = scheduler.next_turn_++;
    scheduler.turn_passed_.wait(scheduler.mutex_, [&] { return scheduler.turn_ == ticket; });
  }
  ~Turn() {
    if (++scheduler_.turn_ != scheduler_.next_turn_) scheduler_.turn_passed_.notify_all();
  }

 private:
  Scheduler& scheduler_;
};

Scheduler::Choices::Choices(std::uint64_t seed) : seed(seed), random(seed, random_stream) {}

Scheduler::Scheduler(std::uint64_t seed, StreamObserver* observer)
    : choices_(seed), observer_(observer), timelines_(1) {
  advance_host();
}

Scheduler::~Scheduler() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  stop_requested_.notify_all();
  if (background_.joinable()) background_.join();
}

void Scheduler::submit(Work work, Position& position) {
  report_host_accesses();
  position.clock.join(host_);
  std::optional<StreamClock> early;
  if (const auto& front = position.last_launch;
      work.is_dependent && front && !host_.covers(*front) && position.clock[front->timeline] == front->tick)
    early = position.clock.before(*front);
  position.timeline = timeline_for(early ? Position{*early} : position);
  const StreamEpoch epoch{position.timeline, issued_[position.timeline] + 1};

  ++submitted_;
  ++unfinished_;
  unfinished_that_may_wait_ += work.may_wait;
  unfinished_host_functions_ += is_host_function(work);
  const bool is_instant = work.urgency == Urgency::instant;
  const std::uint64_t serial = work.actor.type == Actor::Type::launch ? choices_.launches++ : 0;
  has_had_launch_ |= work.actor.type == Actor::Type::launch;
  if (work.actor.type != Actor::Type::message) in_streams_.join(epoch);
  position.last_launch = work.actor.type == Actor::Type::launch ? std::optional(epoch) : std::nullopt;
  timelines_[epoch.timeline].push_back({.work = std::move(work),
                                        .after = position.clock,
                                        .epoch = epoch,
                                        .launch_serial = serial,
                                        .early = std::move(early)});
  busy_.insert(epoch.timeline);
  unfinished_instants_ += is_instant;
  position.clock.join(epoch);
  issued_.join(epoch);
  advance_host();

  if (is_instant) run_instant_work();
  if (!background_.joinable() && (unseen_waits_ || unfinished_host_functions_ > 0)) {
    background_ = std::thread([this] { run_neglected_work(); });
  }
}

std::size_t Scheduler::timeline_for(const Position& position) {
  const auto can_extend = [&](std::size_t t) {
    return t != host_timeline && position.clock[t] == issued_[t];
  };
  if (can_extend(position.timeline)) return position.timeline;
  for (const StreamEpoch known : position.clock.epochs()) {
    if (can_extend(known.timeline)) return known.timeline;
  }
  timelines_.emplace_back();
  return timelines_.size() - 1;
}

void Scheduler::wait(StreamClock target, StreamClock acquired) {
  promised_.join(acquired);
  ++waiting_threads_;
  for (int looks = 0; !finished_.covers(target);) {
    if (run_round(&target, HostFunctions::run)) {
      looks = 0;
    } else if (looks == looks_before_deadlock) {
      abandon_stalled(target);
      looks = 0;
    } else {
      looks = is_host_stuck() ? looks + 1 : 0;
    }
  }
  --waiting_threads_;
  acquire(acquired);
}

bool Scheduler::poll(StreamClock target) {
  if (!finished_.covers(target)) {
    if (!polled_.covers(target)) {
      polled_.join(target);
      return false;
    }
    // Work that is sure to finish now needs no footprint on the host's account.
    if (unfinished_that_may_wait_ == 0) promised_.join(target);
    ++host_rounds_;
    run_round(&target, HostFunctions::run);
    if (!finished_.covers(target)) return false;
  }
  acquire(target);
  return true;
}

void Scheduler::limit_backlog() {
  if (unfinished_ < longest_backlog) return;
  const auto full =
      std::ranges::find_if(timelines_, [](const auto& t) { return t.size() >= longest_backlog; });
  if (full != timelines_.end()) wait((*full)[longest_backlog / 2].after);
}

void Scheduler::host_access(Touch touch) {
  const bool is_strong = (touch.flags & abi::access::strong) != 0;
  const bool may_poll = is_strong && (touch.flags & abi::access::reads) != 0;
  // The queued work needs footprints from here on, whenever it runs. Running it first gives a racing host the
  // values that it expects, so that the program lives to show its other findings.
  const bool has_new_work = std::exchange(submitted_at_host_access_, submitted_) != submitted_;
  if ((may_poll || has_new_work) && !is_in_host_function()) {
    ++host_rounds_;
    run_round(nullptr, may_poll ? HostFunctions::run : HostFunctions::leave);
  }
  if (!observer_) return;

  if (!is_strong) {
    for (const WaitsOfThreads::Operation* operation : waits_of_threads_.unknown())
      observer_->touched_by_other_thread(operation->actor, operation->touches, touch);
    host_touches_.add(touch);
    // The first few are checked at once and later ones ever more rarely, in case the program crashes.
    host_accesses_ = has_new_work ? 1 : host_accesses_ + 1;
    if (host_accesses_ <= accesses_checked_at_once || std::has_single_bit(host_accesses_))
      report_host_accesses();
    return;
  }
  report_host_accesses();
  if (may_poll) waits_of_threads_.note_flag();
  if (may_poll) touch.flags |= abi::access::observes | abi::access::polls;
  host_touches_.add(touch);
  report_host_accesses();
  // Whoever sees this write is ordered after the host up to here, and no further.
  if ((touch.flags & abi::access::writes) != 0) advance_host();
}

void Scheduler::run_ready_work() {
  if (is_in_host_function()) return;
  ++host_rounds_;
  run_round(nullptr, HostFunctions::leave);
}

void Scheduler::finish() {
  if (is_running_work || is_in_host_function()) return;
  exiting_ = true;
  wait(issued_);
}

bool Scheduler::concerns_host(std::uintptr_t begin, std::uintptr_t end) const {
  const auto is_inside = [&](const Touch& touch) {
    return touch.address < end && touch.address + touch.size > begin;
  };
  return unfinished_ > 0 || (observer_ && observer_->remembers(host_, begin, end)) ||
         std::ranges::any_of(waits_of_threads_.unknown(), [&](const auto* operation) {
           return std::ranges::any_of(operation->touches, is_inside);
         });
}

Scheduler::Operation* Scheduler::ready_head(std::deque<Operation>& timeline) {
  if (timeline.empty()) return nullptr;
  Operation& head = timeline.front();
  head.ready = head.ready || finished_.covers(head.after);
  return head.ready ? &head : nullptr;
}

// Steps operations until `target` has finished, or each ready one has yielded. False if all of them stalled.
bool Scheduler::run_round(const StreamClock* target, HostFunctions host_functions) {
  const std::uint64_t advances_before = advances_;
  std::vector<StreamEpoch> yielded;
  while (true) {
    const Turn turn(*this);
    if (target && finished_.covers(*target)) return true;
    Operation* operation = choose(target, host_functions, yielded);
    if (!operation) return advances_ != advances_before;
    const StreamEpoch epoch = operation->epoch;
    if (step(*operation, false) != Progress::finished) yielded.push_back(epoch);
    run_instant_work();
  }
}

Scheduler::Operation* Scheduler::choose(const StreamClock* target, HostFunctions host_functions,
                                        const std::vector<StreamEpoch>& yielded) {
  const auto rank = [&](const Operation& operation) {
    if (operation.work.urgency != Urgency::last) return 0;
    return target && target->covers(operation.epoch) ? 1 : 2;
  };
  const auto age = [](const Operation& operation) { return operation.after[host_timeline]; };

  Operation* chosen = nullptr;
  std::uint64_t equals = 0;
  // Among very many streams, a random seed chooses from a few neighbours.
  const bool samples =
      busy_.size() > most_candidates && choices_.seed != 0 && choices_.seed != reverse_order_seed;
  auto next = samples ? busy_.lower_bound(choices_.random.below(timelines_.size())) : busy_.begin();
  for (std::size_t n = 0; n < busy_.size() && !(samples && equals == most_candidates && rank(*chosen) == 0);
       ++n) {
    if (next == busy_.end()) next = busy_.begin();
    Operation* head = ready_head(timelines_[*next++]);
    if (!head || std::ranges::find(yielded, head->epoch) != yielded.end()) continue;
    if (is_host_function(head->work) && host_functions == HostFunctions::leave) continue;
    if (!chosen || rank(*head) < rank(*chosen)) {
      chosen = head;
      equals = 1;
    } else if (rank(*head) == rank(*chosen)) {
      const bool wins = choices_.seed == 0                    ? age(*head) < age(*chosen)
                        : choices_.seed == reverse_order_seed ? age(*head) > age(*chosen)
                                                              : choices_.random.below(++equals) == 0;
      if (wins) chosen = head;
    }
  }
  return chosen;
}

Progress Scheduler::step(Operation& operation, bool give_up) {
  report_host_accesses();
  if (!operation.started) start(operation);
  Step step{operation.keeps_footprint, give_up, operation.launch_serial, sticky_error_};
  step.after = &operation.after;
  const int error_before = sticky_error_;

  Progress progress = Progress::finished;
  if (operation.work.urgency == Urgency::instant) {
    operation.work.step(step);
  } else if (!exiting_ || !is_host_function(operation.work)) {
    const Unlocked unlocked(mutex_);
    is_running_work = true;
    progress = operation.work.step(step);
    is_running_work = false;
  }

  if (error_before == 0 && sticky_error_ == 0) sticky_error_ = step.error;
  report_host_accesses();
  if (observer_ && step.acquired) observer_->ordered(operation.epoch, *step.acquired);
  if (observer_ && !step.touches.empty()) {
    if (may_matter_to_other_thread(operation))
      waits_of_threads_.add({operation.work.actor, operation.epoch, step.touches});
    const auto early = std::ranges::stable_partition(step.touches, [&](const Touch& touch) {
      return !operation.early || (touch.flags & before_dependency) == 0;
    });
    if (!early.empty())
      observer_->touched(operation.work.actor, operation.epoch, *operation.early,
                         {early.begin(), early.end()});
    step.touches.erase(early.begin(), early.end());
    for (Touch& touch : step.touches) touch.flags &= ~before_dependency;
    observer_->touched(operation.work.actor, operation.epoch, operation.after, std::move(step.touches));
  }
  advances_ += progress != Progress::stalled;
  if (progress == Progress::finished) retire(operation);
  return progress;
}

void Scheduler::start(Operation& operation) {
  operation.started = true;
  operation.keeps_footprint = observer_ && (may_overlap(operation) || may_matter_to_other_thread(operation));
  operation.host_reports_at_start = host_reports_;
  // A host function is host code, and may tell any other thread that the work before it is done.
  if (is_host_function(operation.work)) acquire(operation.after);
}

void Scheduler::retire(Operation& operation) {
  // It may have waited for the host in a way that no footprint shows.
  const bool waited_unseen =
      is_host_function(operation.work) || (!operation.keeps_footprint && operation.work.may_wait &&
                                           operation.host_reports_at_start != host_reports_);
  if (observer_ && waited_unseen) {
    observer_->ordered(operation.epoch, host_);
    advance_host();
  }
  finished_.join(operation.epoch);
  --unfinished_;
  unfinished_that_may_wait_ -= operation.work.may_wait;
  unfinished_host_functions_ -= is_host_function(operation.work);
  unfinished_instants_ -= operation.work.urgency == Urgency::instant;
  std::deque<Operation>& timeline = timelines_[operation.epoch.timeline];
  if (timeline.size() == 1) busy_.erase(operation.epoch.timeline);
  timeline.pop_front();
}

void Scheduler::run_instant_work() {
  for (bool ran = true; std::exchange(ran, false) && unfinished_instants_ > 0;) {
    for (auto& timeline : timelines_) {
      if (timeline.empty() || timeline.front().work.urgency != Urgency::instant || !ready_head(timeline))
        continue;
      step(timeline.front(), false);
      ran = true;
    }
  }
}

bool Scheduler::may_overlap(const Operation& operation) const {
  const auto holds_unordered_work = [&](std::size_t timeline) {
    const Operation& head = timelines_[timeline].front();
    return &head != &operation && !head.surely_after().covers(operation.epoch);
  };
  return !promised_.covers(operation.epoch) || std::ranges::any_of(busy_, holds_unordered_work) ||
         observer_->remembers(operation.surely_after(), 0, UINTPTR_MAX);
}

// There is memory that the host can touch, and the thread that waits is not the one that queued the
// operation.
bool Scheduler::may_matter_to_other_thread(const Operation& operation) const {
  return unseen_waits_ && waiting_threads_ > 0 && operation.queued_by != std::this_thread::get_id();
}

// Gives other host threads a moment, then says whether all that could act are waiting here.
bool Scheduler::is_host_stuck() {
  if (exiting_) return true;
  unsigned active = 0;
  {
    const Unlocked unlocked(mutex_);
    std::this_thread::sleep_for(time_between_looks);
    active = count_active_host_threads();
  }
  return active <= waiting_threads_;
}

void Scheduler::abandon_stalled(const StreamClock& target) {
  const Turn turn(*this);
  for (auto& timeline : timelines_) {
    Operation* head = ready_head(timeline);
    if (!head || !head->started || !target.covers(head->epoch)) continue;
    step(*head, true);
    return run_instant_work();
  }
}

void Scheduler::acquire(const StreamClock& clock) {
  report_host_accesses();
  host_.join(clock);
  if (!observer_) return;
  waits_of_threads_.note_wait(clock);
  StreamClock settled = host_;
  for (const std::size_t timeline : busy_) settled.meet(timelines_[timeline].front().surely_after());
  observer_->settled(settled);
}

void Scheduler::report_host_accesses() {
  if (host_touches_.empty()) return;
  ++host_reports_;
  observer_->touched(Actor{}, {host_timeline, host_[host_timeline]}, host_, host_touches_.take());
}

void Scheduler::advance_host() {
  const StreamEpoch next{host_timeline, host_[host_timeline] + 1};
  for (StreamClock* clock : {&host_, &finished_, &polled_}) clock->join(next);
}

// The background thread. It is there for a host that waits in a way that warpsan cannot see.
void Scheduler::run_neglected_work() {
  mark_as_own_thread();
  const std::lock_guard lock(mutex_);
  const auto host_activity = [&] { return submitted_ + host_rounds_; };
  while (!stopping_) {
    const std::uint64_t activity = host_activity();
    const auto is_neglected = [&] {
      return unfinished_ > 0 && (unseen_waits_ || unfinished_host_functions_ > 0) &&
             host_activity() == activity && waiting_threads_ == 0 && !stopping_;
    };
    stop_requested_.wait_for(mutex_, has_used_host_functions() ? patience_with_host_functions : patience,
                             [&] { return stopping_; });
    while (is_neglected() && run_round(nullptr, HostFunctions::run)) {
    }
  }
}

}  // namespace warpsan
