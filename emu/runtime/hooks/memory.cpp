// The hooks that check memory accesses. See abi/hooks.h.
#include <cstring>

#include <fmt/core.h>
#include "abi/hooks.h"
#include "check/bounds/object_bounds.h"
#include "check/describe/memory_report.h"
#include "check/values/uninitialized.h"
#include "runtime/hooks/async.h"
#include "runtime/hooks/failure.h"
#include "runtime/hooks/values.h"
#include "runtime/launch/child_launches.h"
#include "runtime/launch/launch_state.h"
#include "runtime/launch/pool_annotations.h"
#include "runtime/modules/modules.h"

namespace warpsan {
namespace {

std::uintptr_t address_of(const void* pointer) { return reinterpret_cast<std::uintptr_t>(pointer); }

Launch::State& launch_of(const BlockRun& block) { return *block.launch.load(std::memory_order_relaxed); }

[[noreturn]] void refuse(abi::Thread* thread, check::BadAccess access) {
  BlockRun& block = BlockRun::of(thread);
  const auto* object = reinterpret_cast<const void*>(access.object_begin.value_or(access.address));
  BlockRun* owner = block.owner_of(object);
  access.shared_memory = (owner != nullptr ? *owner : block).engine->state().shared;
  const Kind kind = check::report_bad_access(launch_of(block).report, access);
  block.fail(thread, kind == Kind::misaligned ? Fault::misaligned : Fault::illegal_address);
}

// For a pointer of unknown origin: the region that its address lies in or beside.
const abi::Region* region_by_address(BlockRun& block, const void* address) {
  if (BlockRun* owner = block.owner_of(address)) return owner->shared.region_at(address);
  Allocation* allocation = arena().find(address_of(address));
  return allocation != nullptr ? &launch_of(block).region_of(*allocation) : nullptr;
}

void find_shared_races(abi::Thread* thread, void* address, std::uint64_t size, std::uint64_t value,
                       std::uint32_t site, bool ends_copy) {
  BlockRun& block = BlockRun::of(thread);
  if (block.recorder != nullptr) block.recorder->on_access(id_of(*thread), SiteId{site});
  const Launch::State& launch = launch_of(block);
  BlockRun& owner = launch.has_async_checks ? *block.owner_of(address) : block;
  const check::Access access{*thread, block.order, owner.shared_histories, address_of(address),
                             size,    value,       SiteId{site},           ends_copy};
  if (!launch.has_async_checks) return launch.detector.check_shared(access);

  const std::uint32_t flags = launch.report.site(SiteId{site}).flags;
  if (&owner != &block) note_visit(thread, owner, address, flags, site);
  if (owner.async != nullptr && !ends_copy)
    owner.async->shadow.check(block.record(thread, site, flags), access.address, size, block.order,
                              async_sink(block));
  if (ends_copy || !abi::check_global(*thread, owner.whole_window, address, size, flags, site))
    launch.detector.check_global(access, owner.whole_window);
}

void add_to_footprint(const abi::Thread& thread, std::uintptr_t address, std::uint64_t size, SiteId site) {
  BlockRun& block = BlockRun::of(&thread);
  block.footprint_of(id_of(thread)).add(site, address, size);
  const Launch::State& launch = launch_of(block);
  if (const QueuedLaunch& grid = launch.queued; grid.access_checker != nullptr)
    grid.access_checker->accessed(grid, block.order, id_of(thread),
                                  {address, size, launch.report.site(site).flags, launch.report.where(site)});
}

// Reads of an allocation that the kernel was judged not to write have gone unrecorded. If that was wrong, its
// races cannot be found any more, and the run must not pass for clean.
void require_foreseen_write(abi::Thread* thread, const abi::Region& region, const void* address,
                            std::uint64_t size, std::uint32_t site) {
  const auto* allocation = static_cast<const Allocation*>(region.allocation);
  if (allocation == nullptr || allocation->read_only || allocation->freed ||
      !allocation->contains(address_of(address), size))
    return;
  fail(thread, site, Kind::unsupported, Fault::launch_failure,
       fmt::format("a write to {}, which warpsan took for read-only in this launch", allocation->describe()),
       "races on it would be missed, so the launch ends here; this is a fault of warpsan");
}

// An asynchronous copy has three sites in a row.
enum CopySite : std::uint8_t { in_flight, completed, source };

}  // namespace

const abi::Region* __warpsan_find_region(abi::Thread* thread, const void* pointer) {
  BlockRun& block = BlockRun::of(thread);
  BlockRun* owner = block.owner_of(pointer);
  const abi::Region* shared = owner != nullptr ? owner->shared.region_at(pointer) : nullptr;
  return shared != nullptr ? shared : &launch_of(block).region_at(pointer);
}

void __warpsan_bad_access(abi::Thread* thread, const void* address, std::uint64_t size,
                          std::uint64_t alignment, const void* begin, std::uint64_t limit,
                          std::uint32_t site) {
  refuse(thread, {BlockRun::of(thread).actor(thread, site), address_of(address), size, alignment, nullptr,
                  address_of(begin), limit});
}

void __warpsan_check_access(abi::Thread* thread, const abi::Region* region, void* address, std::uint64_t size,
                            std::uint64_t alignment, std::uint64_t value, std::uint32_t site) {
  if (size == 0) return;
  BlockRun& block = BlockRun::of(thread);
  const std::uint32_t flags = launch_of(block).report.site(SiteId{site}).flags;
  if (launch_of(block).config.pool_annotations != nullptr)
    region = check_pool_annotation(thread, region, address, size, site);
  abi::Region object{};
  if (region == nullptr || region->begin == 0) region = region_by_address(block, address);
  if (region != nullptr) {
    object = *region;
  } else if (block.engine->on_own_stack(address, size)) {
    object = {address_of(address), size, nullptr, nullptr, nullptr, false, false};
  } else if (const abi::Literal* literal = modules().find_literal(address_of(address))) {
    object = {address_of(literal->address), literal->size, nullptr, nullptr, nullptr, false, true};
  } else {
    refuse(thread, {block.actor(thread, site), address_of(address), size, alignment, nullptr});
  }

  if (object.read_only && (flags & abi::access::writes) != 0)
    require_foreseen_write(thread, object, address, size, site);
  if (!check::is_valid_access(object, address_of(address), size, alignment, flags))
    __warpsan_bad_access(thread, address, size, alignment, reinterpret_cast<const void*>(object.begin),
                         object.size, site);
  if (region == nullptr) {
    if (!block.undefined_locals.empty()) __warpsan_met_poison(thread, address, size, site);
    return;
  }

  if ((flags & abi::access::writes) != 0 && region->saved_parts != nullptr)
    block.save(*region, address_of(address), size);
  if (region->may_be_uninitialized &&
      (region->holds_undefined || check::meets_poison(flags, address, size, value)))
    __warpsan_met_poison(thread, address, size, site);
  if (region->cells != nullptr) __warpsan_check_races(thread, region, address, size, value, site);
}

void __warpsan_check_shared_races(abi::Thread* thread, void* address, std::uint64_t size, std::uint64_t value,
                                  std::uint32_t site) {
  find_shared_races(thread, address, size, value, site, false);
}

void __warpsan_check_races(abi::Thread* thread, const abi::Region* region, void* address, std::uint64_t size,
                           std::uint64_t value, std::uint32_t site) {
  BlockRun& block = BlockRun::of(thread);
  if (region->allocation == nullptr) {
    if (launch_of(block).has_async_checks || thread->block->screens ||
        !abi::check_shared(*thread, address, size, launch_of(block).report.site(SiteId{site}).flags, site))
      find_shared_races(thread, address, size, value, site, false);
    return;
  }
  LaunchWorker& worker = *block.worker;
  if (worker.footprint != nullptr) add_to_footprint(*thread, address_of(address), size, SiteId{site});
  if (block.recorder != nullptr) block.recorder->on_access(id_of(*thread), SiteId{site});
  if (!region->may_race) return;
  if (Launch::State& launch = launch_of(block); launch.has_async_checks)
    launch.async_shadow.check(block.record(thread, site, launch.report.site(SiteId{site}).flags),
                              address_of(address), size, block.order, async_sink(block));
  const std::uint32_t flags = launch_of(block).report.site(SiteId{site}).flags;
  if (thread->block->screens && (flags & abi::access::is_atomic) != 0 &&
      abi::screen_global_atomic(*thread, *region, address_of(address), size, flags, site))
    return;
  // Compiled code has tried the quick check only where neither of these steps was needed.
  if (region->lines != nullptr)
    launch_of(block).lines.expand(*region, address_of(address), size, worker.histories);
  if (!(thread->block->screens && (flags & abi::access::is_atomic) != 0) &&
      abi::check_global(*thread, *region, address, size, flags, site))
    return;
  launch_of(block).detector.check_global(
      {*thread, block.order, worker.histories, address_of(address), size, value, SiteId{site}}, *region);
}

void __warpsan_start_copy(abi::Thread* thread, void* shared, const void* global, std::uint32_t size,
                          std::uint32_t source_size, std::uint32_t site) {
  BlockRun& block = BlockRun::of(thread);
  source_size = std::min(source_size, size);
  if (launch_of(block).config.kernel->module->checked != 0) {
    if (!block.shared.contains(shared))
      refuse(thread, {block.actor(thread, site), address_of(shared), size, size, nullptr});
    __warpsan_check_access(thread, nullptr, const_cast<void*>(global), source_size, size, 0,
                           site + CopySite::source);
    __warpsan_check_access(thread, nullptr, shared, size, size, 0, site + CopySite::in_flight);
  }
  AsyncCopies& copies = block.copies[id_of(*thread)];
  copies.pending.push_back({static_cast<std::byte*>(shared), static_cast<const std::byte*>(global), size,
                            source_size, site, copies.committed_groups});
}

void __warpsan_commit_copies(abi::Thread* thread) {
  ++BlockRun::of(thread).copies[id_of(*thread)].committed_groups;
}

// A copy happens as late as it may, so that a read which does not wait for it sees old data.
void __warpsan_await_copies(abi::Thread* thread, std::uint32_t keep, std::uint32_t site) {
  BlockRun& block = BlockRun::of(thread);
  auto& [pending, committed_groups] = block.copies[id_of(*thread)];
  for (; !pending.empty() && committed_groups - pending.front().group > keep; pending.pop_front()) {
    const AsyncCopy& copy = pending.front();
    std::array<std::byte, 16> bytes{};
    if (launch_of(block).config.kernel->module->checked != 0) {
      __warpsan_check_access(thread, nullptr, const_cast<std::byte*>(copy.source), copy.source_size,
                             copy.size, 0, copy.site + CopySite::source);
      std::memcpy(bytes.data(), copy.source, copy.source_size);
      find_shared_races(thread, copy.target, copy.size, address_of(bytes.data()),
                        copy.site + CopySite::completed, true);
      Shadows(block, copy.target, copy.size)
          .store(Shadows(block, copy.source, copy.source_size)
                     .load(block.actor(thread, copy.site + CopySite::source)));
    }
    std::memset(copy.target, 0, copy.size);
    std::memcpy(copy.target, copy.source, copy.source_size);
  }
  block.order.note_copy_wait(
      pending.empty() ? check::CopyWait{}
                      : check::CopyWait{SiteId{site}, keep, pending.front().group < committed_groups});
}

Space __warpsan_find_space(abi::Thread* thread, const void* address) {
  BlockRun& block = BlockRun::of(thread);
  if (block.shared.contains(address)) return Space::shared;
  if (block.owner_of(address) != nullptr) return Space::cluster;
  if (block.engine->on_own_stack(address, 0)) return Space::local;
  const Allocation* allocation = arena().find(address_of(address));
  return allocation != nullptr && allocation->kind == MemoryKind::constant ? Space::constant : Space::global;
}

}  // namespace warpsan
