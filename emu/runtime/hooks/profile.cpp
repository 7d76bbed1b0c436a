// The hooks that count for --profile. See abi/profile_hooks.h.
#include "abi/hooks.h"
#include "abi/profile_hooks.h"
#include "runtime/launch/launch_state.h"
#include "runtime/modules/modules.h"

namespace warpsan {
namespace {

// Null if the program was compiled for a profile but runs without one.
BlockCounter* counter_of(const abi::Thread* thread) {
  BlockRun& block = BlockRun::of(thread);
  if (block.counter == nullptr && block.launch.load(std::memory_order_relaxed)->profile != nullptr)
    block.counter = std::make_unique<BlockCounter>();
  return block.counter.get();
}

// The counter, if this thread is the first of its group to ask.
BlockCounter* take_group(const abi::Thread* thread, LaneMask lanes) {
  BlockCounter* counter = BlockRun::of(thread).counter.get();
  if (counter == nullptr) return nullptr;
  LaneMask& uncounted = counter->uncounted[warp_of(id_of(*thread))];
  if ((uncounted & lane_bit(id_of(*thread))) == 0) return nullptr;
  uncounted &= ~lanes;
  return counter;
}

bool is_global(std::uintptr_t address) {
  const Allocation* allocation = arena().find(address);
  return allocation != nullptr && allocation->kind != MemoryKind::constant;
}

}  // namespace

void __warpsan_begin_counting(abi::Thread* thread) { counter_of(thread); }

void __warpsan_note_operand(abi::Thread* thread, std::uint64_t operand, std::uint64_t size) {
  BlockCounter* counter = counter_of(thread);
  if (counter == nullptr) return;
  counter->notes[thread->linear] = {operand, size};
  counter->uncounted[warp_of(id_of(*thread))] |= lane_bit(id_of(*thread));
}

std::uint32_t __warpsan_gather_lanes(abi::Thread* thread, std::uint32_t position, std::uint32_t after_spin) {
  // A lane that only waits goes alone, so that the engine still sees it spin and can prove a deadlock.
  if (thread->stuck_in != nullptr) return lane_bit(id_of(*thread));
  exec::ThreadEngine& engine = exec::ThreadEngine::of(*thread);
  engine.let_spinners_catch_up();
  return engine.converge(position, after_spin != 0);
}

void __warpsan_count_access(abi::Thread* thread, std::uint32_t lanes, std::uint32_t width,
                            std::uint32_t site) {
  BlockCounter* counter = take_group(thread, lanes);
  if (counter == nullptr) return;
  const BlockRun& block = BlockRun::of(thread);
  const std::uint32_t flags = site_table()[SiteId{site}].flags;
  const unsigned warp = warp_of(id_of(*thread));
  const BlockCounter::Note* notes = &counter->notes[number(thread_at(warp, 0))];

  // Lanes drop out as their bytes end, or their memory does: a wrong size is for the checks to report.
  for (std::uint64_t done = 0; lanes != 0; done += width) {
    check::Request request{.size = width, .writes = (flags & abi::access::writes) != 0};
    LaneMask shared = 0;
    LaneMask global = 0;
    for_each_lane(lanes, [&](unsigned lane) {
      if (done >= notes[lane].size) return;
      const std::uintptr_t address = request.addresses[lane] = notes[lane].operand + done;
      if (block.shared.contains(reinterpret_cast<const void*>(address)))
        shared |= LaneMask{1} << lane;
      else if (is_global(address))
        global |= LaneMask{1} << lane;
    });
    for (const Space space : {Space::shared, Space::global}) {
      request.lanes = space == Space::shared ? shared : global;
      if (request.lanes == 0) continue;
      counter->profile.count_access(SiteId{site}, space, request);
      if (request.writes && (flags & abi::access::reads) != 0)
        counter->profile.count_atomic(SiteId{site}, space, warp, request);
    }
    lanes = shared | global;
  }
}

void __warpsan_count_branch(abi::Thread* thread, std::uint32_t lanes, std::uint32_t site) {
  BlockCounter* counter = take_group(thread, lanes);
  if (counter == nullptr) return;
  bool divergent = false;
  for_each_lane(lanes, [&](unsigned lane) {
    divergent |= counter->notes[number(thread_at(warp_of(id_of(*thread)), lane))].operand !=
                 counter->notes[thread->linear].operand;
  });
  counter->profile.count_branch(SiteId{site}, divergent);
}

}  // namespace warpsan
