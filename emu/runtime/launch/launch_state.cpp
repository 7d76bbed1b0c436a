#include "runtime/launch/launch_state.h"

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <utility>

#include "check/describe/waiting_report.h"
#include "runtime/debugger/debugger.h"
#include "runtime/launch/child_launches.h"
#include "runtime/launch/launch_resources.h"
#include "runtime/launch/pool_annotations.h"
#include "runtime/modules/modules.h"
#include "runtime/session/session.h"

namespace warpsan {
namespace {

constexpr std::size_t grid_workspace_bytes = 64;
constexpr std::size_t most_traced_blocks = 65536;
constexpr abi::Region no_region{};

SharedLayout layout_for(const LaunchConfig& launch) {
  std::vector<const abi::SharedVariable*> common;
  if (has(launch, abi::trait::deep_stack | abi::trait::common_shared))
    common = modules().common_shared_variables();
  return {*launch.kernel, launch.dynamic_shared_bytes, common};
}

// Whether a block's logical time can move at all. See abi::Block::tick.
bool ticks_advance(const LaunchConfig& launch) {
  using namespace abi::trait;
  return has(launch, barriers | syncs_warps | syncs_threads | observes_shared | observes_global);
}

// What the race detector must allow for.
std::uint64_t orderings_of(const LaunchConfig& launch) {
  using namespace abi::trait;
  return launch.kernel->traits | (has(launch, clusters | asynchronous) ? observes_global : 0) |
         (uses_clusters(launch) ? syncs_blocks : 0);
}

}  // namespace

void BlockRun::on_block_barrier(const BlockMask& live, SiteId site) {
  if (recorder != nullptr) recorder->draw_divergences();
  order.on_block_barrier(live, site);
  if (recorder != nullptr) recorder->after_block_barrier(live, site);
}

void BlockRun::on_barrier_arrival(unsigned barrier, unsigned warp, LaneMask lanes) {
  if (recorder != nullptr) recorder->on_barrier_arrival(warp, lanes);
  if (!engine->state().screens) order.on_barrier_arrival(barrier, warp, lanes);
}

void BlockRun::on_counted_barrier(unsigned barrier, const BlockMask& waiting) {
  if (recorder != nullptr) recorder->on_counted_barrier(waiting);
  if (!engine->state().screens) order.on_counted_barrier(barrier, waiting);
}

void BlockRun::on_warp_barrier(unsigned warp, LaneMask lanes) {
  if (recorder != nullptr) recorder->on_warp_barrier(warp, lanes);
  if (!engine->state().screens || lanes == engine->whole_warp(warp)) order.on_warp_barrier(warp, lanes);
}

void BlockRun::on_lockstep(unsigned warp, LaneMask lanes) {
  if (!engine->state().screens) order.on_lockstep(warp, lanes);
}

void BlockRun::on_giving_up() {
  Launch::State& state = *launch.load();
  state.gave_up = state.starts_over = true;
}

void BlockRun::on_misuse(const Misuse& misuse) {
  check::report_misuse(launch.load()->report, misuse);
  if (misuse.kind == Misuse::Kind::invalid_barrier)
    launch.load()->note_fault(position, Fault::illegal_instruction);
  else if (recorder != nullptr)
    recorder->after_misuse(misuse);
}

check::Footprint& BlockRun::footprint_of(ThreadId thread) const {
  const bool is_early =
      worker->early_footprint != nullptr && (past_dependency[warp_of(thread)] & lane_bit(thread)) == 0 &&
      std::ranges::none_of(dependency_waits,
                           [&](const check::Record& wait) { return order.precedes(wait, thread); });
  return is_early ? *worker->early_footprint : *worker->footprint;
}

void BlockRun::save(const abi::Region& region, std::uintptr_t address, std::size_t size) const {
  launch_resources().checkpoint.save(*static_cast<Allocation*>(region.allocation), address - region.begin,
                                     size, worker->number);
}

void BlockRun::fail(const abi::Thread* thread, Fault fault) {
  launch.load()->note_fault(position, fault);
  debugger::thread_fails(*thread);
  engine->fail_thread(id_of(*thread));
}

Launch::State::State(LaunchConfig launch, QueuedLaunch& queued, bool keep_footprint)
    : launched(launch.kernel),
      history(launch_resources().histories[launched]),
      config(with_best_version(std::move(launch), history)),
      queued(queued),
      id(++launch_resources().last_id),
      keep_footprint(keep_footprint),
      has_async_checks(has(config, abi::trait::clusters | abi::trait::asynchronous)),
      clusters(config),
      plan(config, queued, history, keep_footprint),
      shared_layout(layout_for(config)),
      epochs(launch_resources().epochs.reserve(config.grid.volume(), ticks_advance(config))),
      report(config, site_table(), arena(), shared_layout),
      detector(site_table(), orderings_of(config), epochs, plan.schedule.jobs > 1, race_report, clusters,
               plan.screens),
      lines(*config.kernel, epochs, plan.screens),
      can_start_over(plan.can_start_over),
      workers(plan.schedule.jobs),
      grid(exec::Grid::create(config, plan.schedule, *this)) {
  launch_resources().blocks.reserve(plan.schedule.jobs);
  if (plan.saves_memory) launch_resources().checkpoint.start(id, plan.schedule.jobs);
  debugger::watch(report);
  if (options().draws()) report.journal = std::make_unique<check::Journal>();
  if (options().profile) profile = std::make_unique<check::LaunchProfile>();
  for (const abi::PointerParameter& parameter : config.kernel->pointers)
    parameter_regions.push_back(&region_at(pointer_at(config, parameter)));

  if (config.cooperative)
    grid_workspace = arena().allocate(grid_workspace_bytes, MemoryKind::device, config.site);
  if (grid_workspace != nullptr) {
    grid_workspace->prepare_to_write(0, grid_workspace_bytes);
    std::memset(grid_workspace->data, 0, grid_workspace_bytes);
  }
}

Launch::State::~State() {
  grid.reset();
  if (launch_resources().checkpoint.serves(id)) launch_resources().checkpoint.clear();
  launch_resources().epochs.release(epochs);
  if (grid_workspace != nullptr) arena().release(*grid_workspace, config.site);
}

bool Launch::State::ask_to_follow_loads() {
  meets_undefined = true;
  const bool helps = can_start_over && !history.meets_undefined;
  if (helps) starts_over = true;
  return helps;
}

// Once all threads are at the barrier, no access so far can race with a later one. So the cells start afresh,
// as for a new launch.
void Launch::State::note_grid_arrival(BlockRun& block, std::uint64_t round) {
  if (std::exchange(grid_round, round) != round) grid_arrivals = 0;
  const exec::Block& engine = *block.engine;
  const bool is_whole = std::ranges::all_of(
      engine.warp_order(), [&](unsigned warp) { return engine.live()[warp] == engine.whole_warp(warp); });
  if (!plan.forgets_at_grid_barrier || !is_whole || ++grid_arrivals < config.grid.volume()) return;

  launch_resources().epochs.release(epochs);
  epochs = launch_resources().epochs.reserve(config.grid.volume(), true);
  detector.start_epochs(epochs);
  lines.start_epochs(epochs);
  block.worker->histories.clear();
  for (BlockRun* each : launch_resources().blocks.all()) {
    if (each->launch != this) continue;
    detector.prepare(each->engine->state(), each->engine->id());
    each->engine->state().expanded_line = lines.expanded();
  }
}

exec::Block& Launch::State::start_block(unsigned worker, BlockId block, std::uint64_t position,
                                        exec::Preemption preemption) {
  if (workers[worker] == nullptr) {
    auto fresh = std::make_unique<LaunchWorker>();
    fresh->number = worker;
    if (keep_footprint) fresh->footprint = std::make_unique<check::Footprint>();
    if (keep_footprint && config.is_dependent) fresh->early_footprint = std::make_unique<check::Footprint>();
    const std::scoped_lock lock(mutex);
    workers[worker] = std::move(fresh);
  }
  if (has(config, abi::trait::communicates) && !options().trace_file.empty() && position < most_traced_blocks)
    started_blocks.push_back(block);

  BlockRun& run = launch_resources().blocks.take(worker);
  run.worker = workers[worker].get();
  run.position = position;
  if (report.journal != nullptr) run.recorder = std::make_unique<EventRecorder>(run, block, report);
  run.engine = plan.uses_warp_engine ? static_cast<exec::Block*>(&run.warp_engine) : &run.thread_engine;
  run.engine->start(config, block, plan.schedule.seed, preemption);
  abi::Block& state = run.engine->state();
  state.parameter_regions = parameter_regions.data();
  state.undefined_locals = 0;
  state.shares_memory = has_several_workers || arena().has_host_visible();
  run.traced_turns_to_skip = 0;
  open_shared_memory(run);
  run.order.start(block, state, run.engine->threads());
  detector.prepare(state, block);
  if (has_async_checks && clusters.size() > 1) {
    run.async_state().start = {new_key(), 1};
    run.order.learn_in_all_threads(run.async->start.clock());
  }
  state.expanded_line = lines.expanded();
  run.launch.store(this, std::memory_order_release);
  return *run.engine;
}

void Launch::State::end_block(unsigned worker, exec::Block& block) {
  BlockRun& run = BlockRun::of(block);
  debugger::block_ends(run);
  if (run.order.out_of_ticks())
    report.add(Kind::unsupported, {block.id(), {}, {}}, {}, [&](Finding& finding) {
      finding.message =
          "one block passed more than two billion barriers and fences, so races in it may have been missed";
      finding.at(report.where({}), "launch");
    });
  run.recorder.reset();
  if (run.counter != nullptr) profile->absorb(std::exchange(run.counter, nullptr)->profile);
  run.order.finish();
  run.shared_histories.clear();
  run.undefined_locals.clear();
  run.copies.clear();
  run.async.reset();
  run.cluster.reset();
  for (WarpProduct& product : run.warp_products) product.given = 0;
  if (!run.dependency_waits.empty()) run.past_dependency = {};
  run.dependency_waits.clear();
  run.worker->ended_blocks.store(run.worker->ended_blocks.load(std::memory_order_relaxed) + 1,
                                 std::memory_order_relaxed);
  run.launch.store(nullptr, std::memory_order_release);
  launch_resources().blocks.give_back(worker, run);
}

const abi::Region& Launch::State::region_at(const void* pointer) {
  const auto address = reinterpret_cast<std::uintptr_t>(pointer);
  if (const PoolAnnotation* annotation = find_pool_annotation(config, address)) return annotation->region;
  Allocation* allocation = arena().origin_of(address);
  return allocation != nullptr ? region_of(*allocation) : no_region;
}

void Launch::State::renew(Allocation& allocation) {
  const std::scoped_lock lock(mutex);
  if (allocation.region_renewed_by == id) return;
  if (!allocation.freed) allocation.prepare_to_read();
  const bool is_written = plan.targets.include(allocation);
  const bool may_race = is_written && plan.checks_races;
  const bool is_saved = is_written && launch_resources().checkpoint.serves(id);
  const bool needs_cells = keep_footprint || may_race;
  const bool only_read = !needs_cells && !is_written && !allocation.freed;
  const std::size_t plain_bytes = only_read ? allocation.find_initialized_start() : 0;
  allocation.region = {
      .begin = allocation.address(),
      .size = allocation.freed ? 0 : allocation.size,
      .cells = needs_cells ? allocation.cells : nullptr,
      .second_cells = allocation.second_cells,
      .allocation = &allocation,
      .may_be_uninitialized = !allocation.wholly_written,
      .read_only = !is_written,
      .may_race = may_race,
      .has_quick_checks = !keep_footprint && !has(config, abi::trait::asynchronous),
      .lines = plan.uses_warp_engine ? allocation.lines : nullptr,
      .plain_bytes = plain_bytes,
      .holds_undefined = allocation.holds_undefined,
      .saved_parts = is_saved ? launch_resources().checkpoint.parts_of(allocation) : nullptr};
  touched.push_back(&allocation);
  allocation.region_renewed_by.store(id, std::memory_order_release);
}

void Launch::State::note_fault(std::uint64_t position, Fault cause) {
  const std::scoped_lock lock(mutex);
  if (!fault || position < fault->first) fault = {position, cause};
}

// In the order in which the blocks started, whichever workers ran them.
void Launch::State::print_output() {
  const std::scoped_lock lock(mutex);
  std::map<std::uint64_t, std::string> output;
  for (const std::unique_ptr<LaunchWorker>& worker : workers)
    if (worker != nullptr) output.merge(worker->output);
  for (const auto& [position, text] : output) std::fwrite(text.data(), 1, text.size(), stdout);
}

}  // namespace warpsan
