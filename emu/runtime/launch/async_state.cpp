#include "runtime/launch/async_state.h"

#include <fmt/core.h>

#include <utility>

#include "check/describe/async_report.h"
#include "runtime/launch/launch_state.h"

namespace warpsan {

void Mbarrier::complete_if_due() {
  if (pending_arrivals != 0 || pending_bytes != 0) return;
  // A barrier that every thread has dropped out of completes once.
  pending_arrivals = std::max<std::int64_t>(expected_arrivals, 1);
  completed = std::exchange(current, {});
  completed.for_all.join(check::Completion{key, ++phase}.clock());
  completed.for_cluster_scope.join(completed.for_all);
}

void Mbarrier::land_copy() {
  const PendingWork& copy = copies.front();
  copy.move_bytes();
  for (const auto& access : {copy.read, copy.write})
    if (access != nullptr) access->completion = {key, phase + 1};
  current.for_all.join(copy.known);
  pending_bytes -= copy.bytes;
  copies.pop_front();
  complete_if_due();
}

void Groups::wait(std::uint32_t keep) {
  awaited = covered_by_wait(keep);
  while (ends.size() > keep) ends.pop_front();
}

AsyncState& BlockRun::async_state() {
  if (async == nullptr) {
    async = std::make_unique<AsyncState>();
    async->threads.resize(engine->threads().size());
  }
  return *async;
}

BlockRun* BlockRun::owner_of(const void* address) {
  if (shared.contains(address)) return this;
  if (cluster == nullptr) return nullptr;
  const std::size_t rank = cluster->blocks.front()->shared.offset_of(address) >> abi::cluster_rank_shift;
  return rank < cluster->blocks.size() && cluster->blocks[rank]->shared.contains(address)
             ? cluster->blocks[rank]
             : nullptr;
}

check::Record BlockRun::record(const abi::Thread* thread, std::uint32_t site, std::uint32_t flags) const {
  const ThreadId id = id_of(*thread);
  return {.block = engine->id(),
          .tick = order.tick_of(id),
          .site = SiteId{site},
          .flags = flags,
          .thread = id,
          .cluster = static_cast<std::uint32_t>(launch.load()->clusters.of(engine->id()))};
}

void Launch::State::open_shared_memory(BlockRun& run) {
  abi::Block& state = run.engine->state();
  if (!has_async_checks) return run.shared.open(shared_layout, state);

  if (forming_cluster == nullptr) {
    forming_cluster = std::make_shared<ClusterRun>();
    if (clusters.size() > 1)
      forming_cluster->windows = Pages(std::size_t{clusters.size()} << abi::cluster_rank_shift);
  }
  run.cluster = forming_cluster;
  std::byte* windows = run.cluster->windows.data();
  run.shared.open(
      shared_layout, state,
      windows != nullptr ? windows + (run.cluster->blocks.size() << abi::cluster_rank_shift) : nullptr);
  if (windows != nullptr) state.shared_window = windows;
  run.whole_window = run.shared.treat_as_global(state);
  run.cluster->blocks.push_back(&run);
  if (run.cluster->blocks.size() == clusters.size()) forming_cluster.reset();
}

// Whatever still uses a block's shared memory must be over, as far as one of its threads knows when it exits.
void Launch::State::finish_cluster(std::span<exec::Block* const> blocks) {
  for (exec::Block* block : blocks) {
    BlockRun& run = BlockRun::of(*block);
    if (run.async == nullptr) continue;
    for (auto& [thread, own] : run.async->bulk_groups)
      for (const PendingWork& copy : own.copies)
        if (copy.move_bytes) copy.move_bytes();
    if (!has_async_checks) continue;

    const check::Clock known = run.order.knowledge();
    const std::byte* window = block->state().shared;
    run.async->shadow.for_each_pending(known, [&](const check::AsyncAccess& access, std::uintptr_t address) {
      if (access.work->kind != check::AsyncWork::Kind::product)
        check::report_use_after_exit(report, access.record, access.work.get(), block->id(), address, window);
    });
    for (const auto& [visitor, visit] : run.async->visits)
      if (const auto& [access, address] = visit;
          !covers(known, access) && !covers(known.part(check::Part::executed), access))
        check::report_use_after_exit(report, access, nullptr, block->id(), address, window);
  }
}

std::string describe_wait(BlockRun& block, ThreadId thread) {
  if (block.async == nullptr) return {};
  const AsyncThread& state = block.async->threads[number(thread)];
  if (state.is_in_warpgroup_meeting)
    return "waits at a wgmma for the rest of its warpgroup, four whole warps";
  if (state.waits_for_cluster) return "waits for the other threads of its cluster";
  const auto found = block.async->mbarriers.find(state.awaited_mbarrier);
  if (found == block.async->mbarriers.end()) return {};

  const Mbarrier& barrier = found->second;
  std::string text = fmt::format(
      "waits for phase {} (parity {}) of {}, which lacks {} of {} arrivals", barrier.phase, barrier.phase % 2,
      check::mbarrier_name(block.launch.load()->report, reinterpret_cast<std::uintptr_t>(found->first),
                           block.engine->state().shared),
      barrier.pending_arrivals, barrier.expected_arrivals);
  if (barrier.pending_bytes > 0) text += fmt::format(" and {} bytes", barrier.pending_bytes);
  if (barrier.pending_bytes < 0)
    text += fmt::format(", and has got {} bytes more than it expects", -barrier.pending_bytes);
  return text;
}

}  // namespace warpsan
