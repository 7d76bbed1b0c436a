// The hooks that make a thread wait, take turns or end. See abi/hooks.h.
#include <fmt/core.h>
#include <utility>

#include "abi/hooks.h"
#include "check/describe/waiting_report.h"
#include "runtime/hooks/failure.h"
#include "runtime/launch/launch_state.h"
#include "runtime/modules/modules.h"
#include "runtime/session/session.h"

namespace warpsan {

abi::Thread* __warpsan_current_thread() { return exec::Block::current_thread(); }

std::uint32_t __warpsan_wait_at_barrier(abi::Thread* thread, std::uint32_t number, std::uint32_t threads,
                                        std::uint32_t predicate, BarrierOp op, Alignment alignment) {
  return exec::ThreadEngine::of(*thread).wait_at_barrier(number, threads, predicate != 0, op, alignment);
}

abi::WarpResult __warpsan_meet_warp(abi::Thread* thread, std::uint32_t mask, std::uint64_t value,
                                    std::uint32_t b, std::uint32_t c, WarpOp op, std::uint32_t taint) {
  return exec::ThreadEngine::of(*thread).meet_warp({op, mask, value, b, c, taint, thread->site, {}});
}

void __warpsan_used_absent_value(abi::Thread* thread, std::uint32_t taint, std::uint32_t site) {
  BlockRun& block = BlockRun::of(thread);
  check::report_absent_value(block.launch.load()->report, block.actor(thread, site), SiteId{taint - 1});
}

std::uint32_t __warpsan_converge(abi::Thread* thread, std::uint32_t position, std::uint32_t after_spin) {
  return exec::ThreadEngine::of(*thread).converge(position, after_spin != 0);
}

void __warpsan_pass_fence(abi::Thread* thread, Order order, Scope scope, std::uint32_t site) {
  BlockRun& block = BlockRun::of(thread);
  if (block.recorder != nullptr) block.recorder->on_fence(id_of(*thread), order, SiteId{site});
  // Without a strong read to see it, a fence orders nothing.
  if (!thread->block->screens && (block.launch.load()->config.kernel->traits &
                                  (abi::trait::observes_shared | abi::trait::observes_global)) != 0)
    block.order.on_fence(id_of(*thread), order, scope, SiteId{site});
  if (scope == Scope::system) std::atomic_thread_fence(std::memory_order_seq_cst);
}

void __warpsan_take_turn(abi::Thread* thread, const void* address, std::uint32_t site) {
  static const bool tracing = !options().trace_file.empty();
  BlockRun& block = BlockRun::of(thread);
  if (tracing) {
    std::set<std::uint64_t>& allocations = block.worker->order_sensitive[SiteId{site}];
    if (const Allocation* allocation = arena().find(reinterpret_cast<std::uintptr_t>(address)))
      allocations.insert(allocation->serial);
  }
  Launch::State& launch = *block.launch.load();
  // A trace must hear of each atomic, so the skipping is counted here.
  if (tracing && block.traced_turns_to_skip > 0) return void(--block.traced_turns_to_skip);
  if (!block.shared.contains(address))
    launch.grid->take_turn(block.worker->number, *block.engine);
  else if ((launch.config.kernel->traits & (abi::trait::communicates | abi::trait::ordered_atomics)) == 0 &&
           !launch.has_async_checks && launch.clusters.size() == 1)
    thread->block->turns_to_skip = UINT32_MAX;
  if (tracing) block.traced_turns_to_skip = std::exchange(thread->block->turns_to_skip, 0);
}

void __warpsan_arrived_at_grid(abi::Thread* thread, std::uint64_t round) {
  BlockRun& block = BlockRun::of(thread);
  block.launch.load()->note_grid_arrival(block, round);
}

void __warpsan_changed_memory(abi::Thread* thread) { exec::Block::of(*thread).note_change(); }

void __warpsan_pass_loop(abi::Thread* thread, abi::LoopWatch* watch, std::uint64_t state,
                         std::uint32_t site) {
  exec::ThreadEngine::of(*thread).pass_loop(*watch, state, site);
}

std::uint64_t __warpsan_read_special(abi::Thread* thread, Special which) {
  BlockRun& block = BlockRun::of(thread);
  const Launch::State& launch = *block.launch.load();
  switch (which) {
    case Special::multiprocessor:
      return block.position % launch.config.multiprocessors;
    case Special::multiprocessor_count:
      return launch.config.multiprocessors;
    case Special::grid_id:
      return launch.config.serial + 1 + (launch.config.child_number << 32);
    case Special::total_shared_bytes:
      return launch.config.kernel->static_shared_bytes + launch.config.dynamic_shared_bytes;
    case Special::cluster_dim_x:
      return launch.config.cluster.x;
    case Special::cluster_dim_y:
      return launch.config.cluster.y;
    case Special::cluster_dim_z:
      return launch.config.cluster.z;
    case Special::has_explicit_cluster:
      return launch.config.has_explicit_cluster ? 1 : 0;
    case Special::grid_workspace:
      return launch.grid_workspace != nullptr ? launch.grid_workspace->address() : 0;
    default:  // The clocks: the virtual GPU runs at 1 GHz. Compiled code reads the others itself.
      return block.engine->read_clock();
  }
}

void __warpsan_sleep_for(abi::Thread* thread, std::uint32_t nanoseconds) {
  exec::Block::of(*thread).sleep(nanoseconds);
}

void __warpsan_exit_thread(abi::Thread* thread, std::uint32_t site) {
  thread->site = site;
  exec::ThreadEngine::of(*thread).exit_thread();
}

void __warpsan_trapped(abi::Thread* thread, std::uint32_t site) {
  fail(thread, site, Kind::assertion, Fault::launch_failure, "device code trapped");
}

void __warpsan_reached_unsupported(abi::Thread* thread, const char* what, std::uint32_t site) {
  fail(thread, site, Kind::unsupported, Fault::launch_failure, fmt::format("{} is not supported", what),
       "warpsan does not model this, so the launch ends here");
}

void __warpsan_assertion_failed(abi::Thread* thread, const char* condition, std::uint32_t site) {
  fail(thread, site, Kind::assertion, Fault::assertion, fmt::format("assertion `{}` failed", condition));
}

void __warpsan_stack_overflowed(abi::Thread* thread, std::uint32_t site) {
  fail(thread, site, Kind::stack_overflow, Fault::stack, "the thread's stack overflows here",
       "recursion, alloca or a local array needs far more stack than a GPU gives a thread");
}

void __warpsan_check_call(abi::Thread* thread, const void* function, std::uint32_t site) {
  using namespace abi::trait;
  // A kernel that lacks one of these runs without the checks that it calls for.
  constexpr std::uint64_t guarding =
      spins | syncs_warps | syncs_threads | syncs_blocks | block_scopes | writes_anywhere | launches;
  if (const std::optional<std::uint64_t> traits = modules().traits_of(function)) {
    if ((*traits & guarding & ~BlockRun::of(thread).launch.load()->config.kernel->traits) == 0) return;
    fail(thread, site, Kind::unsupported, Fault::launch_failure,
         "this call leads to a function of another file, which synchronises in a way that the kernel's own "
         "file does not",
         "the kernel's checks were chosen without that function; compile both files with -rdc=true");
  }
  fail(thread, site, Kind::invalid_pointer, Fault::invalid_program_counter,
       function == nullptr ? "call through a null pointer"
                           : "call through a pointer that does not point to a device function",
       "the address of a function, or an object with virtual functions, must come from device code");
}

}  // namespace warpsan
