// The hooks for the blocks of a cluster, for proxy fences, and for dependent launches. See abi/async.h.
#include <fmt/core.h>

#include "abi/hooks.h"
#include "runtime/hooks/async.h"

namespace warpsan {
namespace {

// Threads that have exited are not waited for.
bool have_all_arrived(const ClusterRun& cluster) {
  for (std::size_t rank = 0; rank < cluster.blocks.size(); ++rank)
    for (unsigned warp = 0; warp < abi::max_block_warps; ++warp)
      if ((cluster.blocks[rank]->engine->live()[warp] & ~cluster.arrived[rank][warp]) != 0) return false;
  return true;
}

}  // namespace

void require_async_checks(abi::Thread* thread, std::uint32_t site) {
  if (!BlockRun::of(thread).launch.load()->has_async_checks)
    fail(thread, site, Kind::unsupported, Fault::launch_failure,
         "clusters, bulk copies or wgmma in a function of another file than the kernel's",
         "the kernel's checks were chosen without that function; define it in a header");
}

BlockRun& require_shared(abi::Thread* thread, const void* address, std::uint64_t size,
                         std::uint64_t alignment, std::uint32_t site) {
  BlockRun* owner = BlockRun::of(thread).owner_of(address);
  if (owner == nullptr)
    fail(thread, site, Kind::invalid_pointer, Fault::illegal_address,
         "this instruction needs an address in shared memory",
         "an operand in the shared space comes from __cvta_generic_to_shared");
  const abi::SharedVariable& variable =
      *owner->launch.load()->shared_layout.nearest(owner->shared.offset_of(address));
  const std::uint64_t offset = owner->shared.offset_of(address) - variable.offset;
  if (offset > variable.size || size > variable.size - offset ||
      reinterpret_cast<std::uintptr_t>(address) % alignment != 0)
    __warpsan_bad_access(thread, address, size, alignment, owner->engine->state().shared + variable.offset,
                         variable.size, site);
  return *owner;
}

void note_visit(abi::Thread* thread, BlockRun& owner, const void* address, std::uint32_t flags,
                std::uint32_t site) {
  BlockRun& block = BlockRun::of(thread);
  const check::Record access = block.record(thread, site, flags);
  const bool is_first = owner.async_state()
                            .visits
                            .insert_or_assign({access.block, access.thread},
                                              std::pair(access, reinterpret_cast<std::uintptr_t>(address)))
                            .second;
  if (is_first && !block.order.knows(owner.async->start, access.thread))
    report_at(
        thread, site, Kind::data_race, "access to the shared memory of a block that may not have started",
        "only a barrier of the cluster, such as cluster.sync(), tells that its other blocks are running");
}

void check_async_shared(BlockRun& block, BlockRun& owner, const std::shared_ptr<check::AsyncAccess>& access,
                        const check::ByteSet& bytes, const check::Issuers& issuers) {
  owner.async_state().shadow.check(
      access, bytes, issuers,
      {block.launch.load()->detector, owner.whole_window, true, true, async_sink(block)});
}

std::uint32_t __warpsan_use_cluster_barrier(abi::Thread* thread, abi::ClusterOp op, Order order,
                                            std::uint32_t site) {
  require_async_checks(thread, site);
  BlockRun& block = BlockRun::of(thread);
  ClusterRun& cluster = *block.cluster;
  const ThreadId id = id_of(*thread);
  AsyncThread& state = block.async_state().threads[number(id)];
  LaneMask& arrived =
      cluster.arrived[std::ranges::find(cluster.blocks, &block) - cluster.blocks.begin()][warp_of(id)];
  if (state.has_arrived_in_cluster == (op == abi::ClusterOp::arrive))
    fail(thread, site, Kind::barrier_divergence, Fault::illegal_instruction,
         state.has_arrived_in_cluster ? "a thread arrives at the cluster's barrier twice"
                                      : "a thread waits at the cluster's barrier without having arrived",
         "each barrier.cluster.arrive needs one barrier.cluster.wait after it");

  if (op == abi::ClusterOp::arrive) {
    if (block.recorder != nullptr) block.recorder->on_fence(id, Order::release, SiteId{site});
    const check::Released released = block.order.arrive(id, order, Scope::cluster, false);
    cluster.current.join(cluster.blocks.size() > 1 ? released.block.only_parts() : released.block);
    cluster.current.join(released.cluster);
    arrived |= lane_bit(id);
    state.has_arrived_in_cluster = true;
    block.engine->note_change();
    return 0;
  }
  if ((arrived & lane_bit(id)) != 0) {
    state.waits_for_cluster = !have_all_arrived(cluster);
    if (state.waits_for_cluster) return 0;
    cluster.arrived = {};
    cluster.completed = std::exchange(cluster.current, {});
    block.engine->note_change();
  }
  block.order.learn(id, cluster.completed);
  if (block.recorder != nullptr) block.recorder->on_fence(id, Order::acquire, SiteId{site});
  state.has_arrived_in_cluster = state.waits_for_cluster = false;
  return 1;
}

std::uint32_t __warpsan_map_to_block(abi::Thread*, std::uint32_t address, std::uint32_t rank) {
  // A rank that the cluster lacks gives an address that nothing holds, so it is found where it is used.
  return (address & ((1U << abi::cluster_rank_shift) - 1)) | std::min(rank, abi::max_cluster_blocks)
                                                                 << abi::cluster_rank_shift;
}

void __warpsan_pass_proxy_fence(abi::Thread* thread, abi::ProxyFence fence) {
  using abi::ProxyFence;
  using check::Part;
  BlockRun& block = BlockRun::of(thread);
  if (!block.launch.load()->has_async_checks) return;  // Then nothing takes another proxy.
  const auto add = [&](Part part, std::optional<Part> source = {}) {
    block.order.add_past_to(part, id_of(*thread), source);
  };
  if (fence == ProxyFence::all || fence == ProxyFence::shared) add(Part::shared_fenced);
  if (fence == ProxyFence::all || fence == ProxyFence::global) add(Part::global_fenced);
  if (fence == ProxyFence::mbarrier_init) add(Part::inits_fenced);
  if (fence == ProxyFence::release_tensor_map) add(Part::maps_released);
  if (fence == ProxyFence::acquire_tensor_map) add(Part::maps_acquired, Part::maps_released);
}

// The launch in front has ended already. What matters is which accesses would not have to wait for it.
void __warpsan_control_dependency(abi::Thread* thread, std::uint32_t waits) {
  BlockRun& block = BlockRun::of(thread);
  if (waits == 0 || block.worker->early_footprint == nullptr) return;
  LaneMask& lanes = block.past_dependency[warp_of(id_of(*thread))];
  if (lanes == 0) block.dependency_waits.push_back(block.record(thread, 0, 0));
  lanes |= lane_bit(id_of(*thread));
}

}  // namespace warpsan
