#include "runtime/launch/plan.h"

#include <sched.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "model/clusters.h"
#include "runtime/debugger/debugger.h"
#include "runtime/launch/child_launches.h"
#include "runtime/launch/launch_resources.h"
#include "runtime/modules/modules.h"
#include "runtime/session/session.h"

namespace warpsan {
namespace {

using namespace abi::trait;

unsigned job_count() {
  std::optional<unsigned>& jobs = launch_resources().jobs;
  if (jobs) return *jobs;
  cpu_set_t allowed;
  sched_getaffinity(0, sizeof allowed, &allowed);
  return jobs.emplace(options().jobs != 0 ? options().jobs : static_cast<unsigned>(CPU_COUNT(&allowed)));
}

bool looks_for(const LaunchConfig& launch, std::initializer_list<Kind> kinds) {
  return launch_resources().kernel_filter.is_chosen_for_checks(*launch.kernel) &&
         launch.kernel->module->checked != 0 &&
         std::ranges::any_of(kinds, [](Kind kind) { return options().enabled(kind); });
}

// Whether a parameter with one of these uses points to an allocation that passes the test, or to none.
template <class Test>
bool has_parameter(const LaunchConfig& launch, std::uint32_t uses, Test test) {
  return std::ranges::any_of(launch.kernel->pointers, [&](const abi::PointerParameter& parameter) {
    if ((parameter.uses & uses) == 0) return false;
    Allocation* allocation =
        arena().origin_of(reinterpret_cast<std::uintptr_t>(pointer_at(launch, parameter)));
    return allocation == nullptr || test(*allocation);
  });
}

// Memory that the host may be using meanwhile could not be put back, and code without checks saves none.
bool can_be_undone(const LaunchConfig& launch, const WriteTargets& targets, bool may_overlap) {
  if (has(launch, uses_heap | launches)) return false;
  return !targets.may_be_read ||
         (launch.kernel->module->checked != 0 &&
          !(may_overlap && std::ranges::any_of(targets.of_parameters, &Allocation::host_visible)));
}

// If this is wrong, the load that shows it is reported, since the launch cannot start over.
bool may_meet_undefined(const LaunchConfig& launch) {
  return launch.kernel->shared.count > 0 || launch.dynamic_shared_bytes > 0 ||
         has(launch, reads_anywhere | deep_stack | common_shared | unset_locals) ||
         has_parameter(launch, abi::access::reads, [](Allocation& source) {
           return !source.freed && source.find_initialized_start() < source.size;
         });
}

exec::Schedule schedule_for(const LaunchConfig& launch, bool may_drop_order) {
  const Options& chosen = options();
  const bool seeded = launch.serial >= chosen.first_seeded_launch && launch.serial < chosen.end_seeded_launch;
  exec::Schedule schedule{.seed = seeded ? chosen.seed : 0, .jobs = job_count()};
  // Orderings between blocks are followed by one worker only.
  schedule.loose_order = chosen.loose_order && may_drop_order && !launch.cooperative &&
                         has(launch, communicates | ordered_atomics) &&
                         !has(launch, syncs_blocks | clusters | asynchronous | prints);
  if ((has(launch, communicates) && !schedule.loose_order) || uses_clusters(launch) ||
      launch.grid.volume() == 1 || debugger::attached() || modules().is_unloading())
    schedule.jobs = 1;
  if (chosen.order && chosen.order->launch == launch.serial && launch.child_number == 0) {
    schedule.seed = 0;
    schedule.first_blocks = chosen.order->first;
  }
  return schedule;
}

// Some things need single threads: the debugger, pool annotations, and the search for races between a grid
// and its child launches.
bool can_use_warp_engine(const LaunchConfig& launch, const QueuedLaunch& queued) {
  return launch.kernel->warp_entry != nullptr && !options().fibers_only && !debugger::attached() &&
         launch.pool_annotations == nullptr &&
         (launch.kernel->needs_whole_rows == 0 || launch.block.x % abi::warp_size == 0) &&
         queued.access_checker == nullptr;
}

}  // namespace

const void* pointer_at(const LaunchConfig& launch, const abi::PointerParameter& parameter) {
  const void* pointer = nullptr;
  std::memcpy(&pointer, launch.parameters.data() + parameter.offset, sizeof pointer);
  return pointer;
}

// A pointer outside its allocation, as for indices from 1, may be used anywhere. So may a null one.
WriteTargets::WriteTargets(const LaunchConfig& launch) : anywhere(has(launch, abi::trait::writes_anywhere)) {
  const auto target_of = [&](const abi::PointerParameter& parameter) {
    return arena().origin_of(reinterpret_cast<std::uintptr_t>(pointer_at(launch, parameter)));
  };
  for (const abi::PointerParameter& parameter : launch.kernel->pointers) {
    if ((parameter.uses & abi::access::writes) == 0) continue;
    if (const Allocation* target = target_of(parameter))
      of_parameters.push_back(target);
    else
      anywhere = true;
  }
  may_be_read =
      has(launch, abi::trait::reads_anywhere) ||
      std::ranges::any_of(launch.kernel->pointers, [&](const abi::PointerParameter& parameter) {
        const Allocation* source = target_of(parameter);
        return (parameter.uses & abi::access::reads) != 0 && (source == nullptr || include(*source));
      });
}

bool WriteTargets::include(const Allocation& allocation) const {
  return !allocation.read_only &&
         (anywhere || allocation.variable != nullptr || std::ranges::count(of_parameters, &allocation) > 0);
}

LaunchConfig with_best_version(LaunchConfig launch, const KernelHistory& history) {
  if (!history.meets_undefined || has(launch, follows_loads)) return launch;
  const auto [follower, is_new] = launch_resources().followers.try_emplace(launch.kernel);
  if (is_new) follower->second = modules().lower_to_follow_loads(*launch.kernel);
  if (follower->second != nullptr) launch.kernel = follower->second;
  return launch;
}

Plan::Plan(const LaunchConfig& launch, const QueuedLaunch& queued, const KernelHistory& history,
           bool may_overlap)
    : targets(launch),
      checks_races(looks_for(launch, {Kind::data_race, Kind::same_value_race, Kind::volatile_race,
                                      Kind::stale_read, Kind::restrict_violation})),
      follows_values(looks_for(launch, {Kind::uninitialized_read})) {
  const bool is_undoable = can_be_undone(launch, targets, may_overlap);
  // A launch that pauses for other work cannot be undone afterwards, and neither can stores of undefined
  // values.
  const bool stays_undoable =
      is_undoable && !(may_overlap && has(launch, spins)) && queued.access_checker == nullptr &&
      std::ranges::none_of(targets.of_parameters,
                           [](const Allocation* each) { return each->holds_undefined.load(); });

  schedule = schedule_for(launch, stays_undoable && !history.needs_turns);
  if (history.has_raced || history.meets_undefined || (!is_undoable && launch.kernel->module->checked != 0))
    schedule.jobs = 1;
  schedule.loose_order &= schedule.jobs > 1;

  uses_warp_engine = can_use_warp_engine(launch, queued) &&
                     (!has(launch, tentative_warps) || (stays_undoable && !history.needs_threads));
  is_tentative = uses_warp_engine && has(launch, tentative_warps);

  const bool must_save = is_tentative || schedule.loose_order || (schedule.jobs > 1 && checks_races) ||
                         (follows_values && !has(launch, follows_loads) && !history.meets_undefined &&
                          targets.may_be_read && may_meet_undefined(launch));
  // With --engine fibers, each launch is checked in the plainest way, as a reference for the others.
  screens = checks_races && stays_undoable && !history.needs_exact_check && !options().fibers_only &&
            !debugger::attached() && !has(launch, clusters | asynchronous) && !uses_clusters(launch) &&
            (!targets.may_be_read || must_save ||
             has(launch, irregular | syncs_warps | syncs_threads | reads_anywhere));
  saves_memory = is_undoable && targets.may_be_read && (must_save || screens);
  can_start_over = is_undoable && (saves_memory || !targets.may_be_read);

  forgets_at_grid_barrier =
      launch.cooperative &&
      !has(launch, needs_old_writes | clusters | asynchronous | deep_stack | launches) &&
      !has_parameter(launch, abi::access::non_coherent,
                     [&](const Allocation& each) { return targets.include(each); });
}

}  // namespace warpsan
