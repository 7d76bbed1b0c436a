#include "runtime/launch/launch.h"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <utility>

#include "check/describe/waiting_report.h"
#include "model/stream_order.h"
#include "runtime/launch/launch_resources.h"
#include "runtime/launch/launch_state.h"
#include "runtime/session/session.h"

namespace warpsan {
namespace {

LaunchResources::InFlight& in_flight() { return launch_resources().in_flight; }

std::string progress_of(Launch::State& launch) {
  const std::scoped_lock lock(launch.mutex);
  std::uint64_t ended = 0;
  for (const std::unique_ptr<LaunchWorker>& worker : launch.workers)
    if (worker != nullptr) ended += worker->ended_blocks.load(std::memory_order_relaxed);
  return fmt::format("{}: {} of {} blocks", launch.report.launch_name(), ended, launch.config.grid.volume());
}

void enlist(Launch::State* launch) {
  const std::scoped_lock lock(in_flight().mutex);
  in_flight().started.emplace(launch, std::chrono::steady_clock::now());
}

void strike_off(Launch::State* launch) {
  const std::scoped_lock lock(in_flight().mutex);
  in_flight().started.erase(launch);
}

// If it is called off, the memory is put back. See checkpoint.h.
exec::Grid::Outcome run_and_learn(Launch::State& launch) {
  using Outcome = exec::Grid::Outcome;
  Outcome outcome = launch.grid->run();
  if (launch.plan.schedule.loose_order) {
    if (outcome == Outcome::deadlocked && !launch.is_called_off())
      launch.history.needs_turns = launch.starts_over = true;
  } else if (launch.plan.is_tentative) {
    // Nothing else can run meanwhile. Whatever a finding has to say of waiting threads, the other engine
    // knows.
    while (outcome == Outcome::paused && !launch.grid->stands_still()) outcome = launch.grid->run();
    const bool needed_order =
        launch.grid->has_left_seeded_order() && !has(launch.config, abi::trait::waits_in_library);
    if ((outcome != Outcome::finished && outcome != Outcome::failed) || needed_order)
      launch.gave_up = launch.starts_over = true;
  }
  launch.history.needs_threads |= launch.gave_up;
  launch.history.needs_exact_check |= launch.race_report.has_doubt();
  if (launch.race_report.has_doubt() && !launch.can_start_over)
    launch.report.add(Kind::unsupported, {}, {}, [&](Finding& finding) {
      finding.message = "this launch may have a race, but it could not be repeated to find out";
      finding.why = "this is a fault of warpsan; --engine fibers avoids it";
      finding.at(launch.report.where({}), "launch");
    });
  launch.history.has_raced |= launch.race_report.depends_on_block_order();
  launch.history.meets_undefined |= launch.meets_undefined;
  Checkpoint& checkpoint = launch_resources().checkpoint;
  if (launch.is_called_off()) {
    if (checkpoint.serves(launch.id)) checkpoint.restore();
    return outcome;
  }
  // Work that runs while this launch pauses may see what it has written.
  if (launch.keep_footprint) launch.can_start_over = false;
  if (launch.keep_footprint && checkpoint.serves(launch.id)) checkpoint.clear();
  return outcome;
}

void deliver(Launch::State& launch) {
  launch.print_output();
  launch_resources().origins.excuse_racing_loads(launch.report);
  launch.report.flush(findings());
}

}  // namespace

Launch::Launch(LaunchConfig config, QueuedLaunch& queued, bool keep_footprint)
    : state_(std::make_unique<State>(std::move(config), queued, keep_footprint)) {
  enlist(state_.get());
}

Launch::~Launch() { strike_off(state_.get()); }

Launch::Status Launch::resume() {
  State& launch = *state_;
  if (launch.plan.targets.may_be_read && !launch_resources().checkpoint.serves(launch.id))
    launch.can_start_over = false;
  // Another launch may have had the regions since, and threads still point to them.
  for (Allocation* allocation : std::exchange(launch.touched, {})) {
    allocation->region_renewed_by = UINT64_MAX;
    launch.renew(*allocation);
  }

  using Outcome = exec::Grid::Outcome;
  const Outcome outcome = run_and_learn(launch);
  if (launch.is_called_off()) {
    strike_off(&launch);
    LaunchConfig config = launch.config;
    config.kernel = launch.launched;
    state_ = std::make_unique<State>(std::move(config), launch.queued, launch.keep_footprint);
    enlist(state_.get());
    return resume();
  }
  if (outcome == Outcome::deadlocked) abandon();
  if (outcome == Outcome::finished) {
    if (const std::optional<Standstill> standstill = launch.grid->needed_index_order())
      check::report_dispatch_order(launch.report, *standstill);
    if (!options().trace_file.empty() && launch.config.child_number == 0) trace_launch(launch);
    if (launch.profile != nullptr)
      add_to_profile(launch.config.kernel->name, launch.profile->by_line(launch.report));
  }
  deliver(launch);
  if (outcome == Outcome::paused) return Status::paused;
  if (outcome == Outcome::stalled) return Status::stalled;
  return outcome == Outcome::finished ? Status::finished : Status::failed;
}

std::vector<Touch> Launch::take_footprint() {
  if (!state_->keep_footprint) return {};
  check::Footprint all, early;
  for (const std::unique_ptr<LaunchWorker>& worker : state_->workers) {
    if (worker != nullptr) all.absorb(*worker->footprint);
    if (worker != nullptr && worker->early_footprint != nullptr) early.absorb(*worker->early_footprint);
  }
  const std::uint64_t traits = state_->config.kernel->traits;
  const std::uint32_t fences = ((traits & abi::trait::fences_device) != 0 ? beside_device_fence : 0) |
                               ((traits & abi::trait::fences_system) != 0 ? beside_system_fence : 0) |
                               ((traits & abi::trait::starts_dependents) != 0 ? beside_trigger : 0);
  std::vector<Touch> touches;
  for (check::Footprint* footprint : {&all, &early})
    for (const auto& [site, address, size] : footprint->take_runs())
      touches.push_back({address, size,
                         (state_->report.site(site).flags & access_flags) | fences |
                             (footprint == &early ? before_dependency : 0),
                         state_->report.where(site)});
  std::ranges::sort(touches, {}, &Touch::address);
  return touches;
}

void Launch::abandon() {
  check::report_deadlock(state_->report, state_->grid->standstill(), [&](const ThreadStatus& status) {
    for (BlockRun* block : launch_resources().blocks.all())
      if (block->launch == state_.get() && block->engine->id() == status.block)
        return describe_wait(*block, status.thread);
    return std::string();
  });
  state_->note_fault(UINT64_MAX, Fault::timeout);
  deliver(*state_);
}

int Launch::error() const { return state_->fault ? static_cast<int>(state_->fault->second) : 0; }

void forget_kernel_histories() {
  for (auto& [kernel, history] : launch_resources().histories) history = {};
}

std::string describe_running_launch(double seconds) {
  const std::scoped_lock lock(in_flight().mutex);
  for (const auto& [launch, started] : in_flight().started)
    if (std::chrono::steady_clock::now() - started > std::chrono::duration<double>(seconds))
      return progress_of(*launch);
  return {};
}

std::vector<std::string> interrupt_launches() {
  // Never unlocked: no launch starts or ends any more. Workers go on, so what is read of them may be a moment
  // old.
  in_flight().mutex.lock();
  std::vector<std::string> lines;
  for (const auto& [launch, started] : in_flight().started) {
    deliver(*launch);
    lines.push_back(progress_of(*launch));
    Standstill places;
    for (BlockRun* block : launch_resources().blocks.all())
      if (block->launch == launch) exec::add_places(*block->engine, places);
    for (const ThreadStatus& status : places.threads) {
      const abi::SourceLocation& where = status.activity == Activity::running
                                             ? launch->config.kernel->where
                                             : *launch->report.where(status.site);
      lines.push_back(fmt::format("{}:{}: {}", where.file != nullptr ? where.file : "?", where.line,
                                  check::describe(launch->report, status)));
    }
  }
  return lines;
}

}  // namespace warpsan
