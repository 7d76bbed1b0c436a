// The hook for mbarriers. See abi/async.h.
#include <fmt/core.h>

#include <cstring>

#include "runtime/hooks/async.h"

namespace warpsan {
namespace {

using abi::MbarrierOp;

constexpr std::int64_t largest_count = (1 << 20) - 1;
// With its key, this is what an mbarrier's bytes hold, so that an overwritten one is noticed.
constexpr std::uint64_t signature = 0x6d62'6100'0000'0000;

std::string name_of(abi::Thread* thread, const void* address) {
  return check::mbarrier_name(BlockRun::of(thread).launch.load()->report,
                              reinterpret_cast<std::uintptr_t>(address), thread->block->shared);
}

[[noreturn]] void fail_count(abi::Thread* thread, std::uint32_t site, std::string message, const char* why) {
  fail(thread, site, Kind::barrier_divergence, Fault::illegal_instruction, std::move(message), why);
}

void require_own(abi::Thread* thread, const void* address, std::uint32_t site) {
  if (&require_shared(thread, address, 8, 8, site) != &BlockRun::of(thread))
    fail(thread, site, Kind::invalid_pointer, Fault::illegal_instruction,
         "this mbarrier lies in another block",
         "a thread may arrive at such an mbarrier, but not initialise it or wait on it");
}

void initialize(abi::Thread* thread, void* address, std::int64_t count, std::uint32_t site) {
  require_own(thread, address, site);
  if (count < 1 || count > largest_count)
    fail_count(thread, site,
               fmt::format("{} is initialised with a count of {}", name_of(thread, address), count),
               "the count must be from 1 to 1,048,575");
  BlockRun& block = BlockRun::of(thread);
  Mbarrier& barrier = block.async_state().mbarriers[static_cast<std::byte*>(address)];
  while (!barrier.copies.empty()) barrier.land_copy();
  barrier = {};
  barrier.key = block.launch.load()->new_key();
  barrier.init = block.record(thread, site, abi::access::writes);
  barrier.expected_arrivals = barrier.pending_arrivals = count;
  const std::uint64_t contents = signature | barrier.key;
  std::memcpy(address, &contents, sizeof contents);
  block.shared.mark_written(block.shared.offset_of(address), sizeof contents);
}

void report_unordered_init(abi::Thread* thread, const void* address, const check::Record& init,
                           std::uint32_t site) {
  BlockRun& block = BlockRun::of(thread);
  check::LaunchReport& report = block.launch.load()->report;
  report.add(Kind::data_race, block.actor(thread, site), init.site, [&](Finding& finding) {
    finding.message = fmt::format("{} may be used before it is initialised", name_of(thread, address));
    finding.at(report.where(SiteId{site}), "read", "used by " + report.thread_name(id_of(*thread)));
    finding.at(report.where(init.site), "write", "initialised by " + report.thread_name(init.thread));
    finding.why = "nothing orders the initialisation before this";
    finding.fix = init.block == block.engine->id() && !thread->block->has_peers
                      ? "synchronise the block after mbarrier.init"
                      : "after mbarrier.init, synchronise the cluster; a relaxed arrival needs "
                        "fence.mbarrier_init before it";
  });
}

// A thread of another block passes on its writes only if both sides have cluster scope.
void release_to(Mbarrier& barrier, abi::Thread* thread, const void* address, Order order, Scope scope) {
  BlockRun& block = BlockRun::of(thread);
  const check::Released released = block.order.arrive(id_of(*thread), order, scope, true);
  const bool is_own = block.shared.contains(address);
  barrier.current.for_all.join(is_own ? released.block : released.block.only_parts());
  if (!is_own) barrier.current.for_cluster_scope.join(released.cluster);
}

bool test(Mbarrier& barrier, abi::Thread* thread, const void* address, std::uint64_t parity, Order order,
          Scope scope) {
  BlockRun& block = BlockRun::of(thread);
  while (barrier.phase % 2 == parity && !barrier.copies.empty()) {
    barrier.land_copy();
    block.engine->note_change();
  }
  const bool is_over = barrier.phase % 2 != parity;
  block.async->threads[thread->linear].awaited_mbarrier =
      is_over ? nullptr : static_cast<const std::byte*>(address);
  if (!is_over) return false;
  const Arrivals& seen = barrier.completed;
  if (order == Order::relaxed) block.order.see(id_of(*thread), {seen.for_all, {}, seen.for_cluster_scope});
  block.order.learn(id_of(*thread), order == Order::relaxed ? seen.for_all.only_parts()
                                    : scope == Scope::block ? seen.for_all
                                                            : seen.for_cluster_scope);
  return true;
}

}  // namespace

Mbarrier& mbarrier_at(abi::Thread* thread, const void* address, std::uint32_t site) {
  BlockRun& block = BlockRun::of(thread);
  BlockRun& owner = require_shared(thread, address, 8, 8, site);
  Mbarrier& barrier = owner.async_state().mbarriers[static_cast<const std::byte*>(address)];
  std::uint64_t contents = 0;
  std::memcpy(&contents, address, sizeof contents);
  if (barrier.key == 0 || contents != (signature | barrier.key))
    fail(thread, site, Kind::uninitialized_read, Fault::illegal_instruction,
         fmt::format("{} is used {}", name_of(thread, address),
                     barrier.key != 0                 ? "after an ordinary write has destroyed it"
                     : barrier.expected_arrivals != 0 ? "after mbarrier.inval"
                                                      : "before mbarrier.init"),
         "one thread must initialise it, and a barrier must then tell the others");
  const ThreadId id = id_of(*thread);
  if (!block.order.precedes(barrier.init, id) &&
      !block.order.knows(check::Part::inits_fenced, barrier.init, id))
    report_unordered_init(thread, address, barrier.init, site);
  return barrier;
}

std::uint64_t __warpsan_use_mbarrier(abi::Thread* thread, void* address, MbarrierOp op, std::uint64_t count,
                                     std::uint32_t bytes, Order order, Scope scope, std::uint32_t site) {
  BlockRun& block = BlockRun::of(thread);
  if (op == MbarrierOp::init) return initialize(thread, address, static_cast<std::int64_t>(count), site), 0;
  Mbarrier& barrier = mbarrier_at(thread, address, site);
  if (op >= MbarrierOp::test_parity) {
    require_own(thread, address, site);
    const bool is_over =
        test(barrier, thread, address,
             (op == MbarrierOp::test_state ? count >> abi::mbarrier_phase_shift : count) % 2, order, scope);
    if (is_over && block.recorder != nullptr)
      block.recorder->on_fence(id_of(*thread), Order::acquire, SiteId{site});
    return is_over ? 1 : 0;
  }
  if (op == MbarrierOp::invalidate) return barrier.key = 0;
  if (BlockRun* owner = block.owner_of(address); owner != &block)
    note_visit(thread, *owner, address, abi::access::writes, site);

  const auto arrivals = static_cast<std::int64_t>(count);
  while (arrivals > barrier.pending_arrivals && !barrier.copies.empty()) barrier.land_copy();
  if (arrivals > barrier.pending_arrivals)
    fail_count(thread, site,
               fmt::format("{} gets more arrivals in phase {} than the {} that it expects",
                           name_of(thread, address), barrier.phase, barrier.expected_arrivals),
               "its count of pending arrivals would fall below zero; a phase that still waits for bytes has "
               "not ended");
  const std::uint64_t state =
      std::uint64_t{barrier.phase} << abi::mbarrier_phase_shift | barrier.pending_arrivals;
  barrier.pending_bytes += op == MbarrierOp::complete_bytes ? -std::int64_t{bytes} : bytes;
  if (std::abs(barrier.pending_bytes) > largest_count)
    fail_count(thread, site,
               fmt::format("{} would wait for {} bytes", name_of(thread, address), barrier.pending_bytes),
               "one phase can count at most 1,048,575");
  if (op == MbarrierOp::arrive || op == MbarrierOp::arrive_and_drop) {
    if (block.recorder != nullptr) block.recorder->on_fence(id_of(*thread), Order::release, SiteId{site});
    release_to(barrier, thread, address, order, scope);
    barrier.pending_arrivals -= arrivals;
    if (op == MbarrierOp::arrive_and_drop) barrier.expected_arrivals -= arrivals;
  }
  barrier.complete_if_due();
  block.engine->note_change();
  return state;
}

}  // namespace warpsan
