#include "runtime/launch/event_recorder.h"

#include <algorithm>
#include <utility>

#include "abi/quick_checks.h"
#include "check/describe/thread_map.h"
#include "runtime/launch/launch_state.h"

namespace warpsan {

using Event = check::SyncEvent::Kind;

EventRecorder::EventRecorder(BlockRun& block, BlockId id, check::LaunchReport& report)
    : block_(block), id_(id), report_(report), journal_(report.journal->open(id)) {}

EventRecorder::~EventRecorder() {
  draw_divergences();
  report_.journal->close(id_);
}

void EventRecorder::after_block_barrier(const BlockMask& live, SiteId site) {
  journal_.note_block_barrier(live, site, block_.engine->state().tick - 1);
}

void EventRecorder::on_barrier_arrival(unsigned warp, LaneMask lanes) {
  note_meeting(Event::arrival, warp, lanes);
}

void EventRecorder::on_counted_barrier(const BlockMask& waiting) {
  draw_divergences();
  for (unsigned warp = 0; warp < abi::max_block_warps; ++warp)
    note_meeting(Event::counted_barrier, warp, waiting[warp]);
}

void EventRecorder::on_warp_barrier(unsigned warp, LaneMask lanes) {
  note_meeting(Event::warp_barrier, warp, lanes);
}

void EventRecorder::after_misuse(const Misuse& misuse) {
  const auto same_cause = [&](const Misuse& known) {
    return known.thread.site == misuse.thread.site && known.other.site == misuse.other.site;
  };
  if (misuse.kind == Misuse::Kind::divergent_exchange)
    return;  // Its picture would show a mask that is right.
  if (misuse.kind != Misuse::Kind::divergent_barrier) return draw(misuse);
  if (std::ranges::none_of(divergences_, same_cause)) divergences_.push_back(misuse);
}

void EventRecorder::on_fence(ThreadId thread, Order order, SiteId site) {
  const bool ends_tick = kernel_observes() && order != Order::relaxed && order != Order::acquire;
  journal_.note(thread, {Event::fence, site, block_.order.tick_of(thread), ends_tick});
}

void EventRecorder::on_access(ThreadId thread, SiteId site) {
  const std::uint32_t flags = report_.site(site).flags;
  // An atomic that nothing can observe orders nothing, and comes here only now and then.
  if ((flags & abi::access::strong) == 0 || (abi::has_quick_check(flags) && !kernel_observes())) return;
  const bool ends_tick = kernel_observes() && (flags & abi::access::writes) != 0;
  journal_.note(thread, {Event::access, site, block_.order.tick_of(thread), ends_tick});
}

bool EventRecorder::kernel_observes() const {
  return (report_.launch().kernel->traits & (abi::trait::observes_shared | abi::trait::observes_global)) != 0;
}

void EventRecorder::note_meeting(Event kind, unsigned warp, LaneMask lanes) {
  for_each_lane(lanes, [&](unsigned lane) {
    const ThreadId thread = thread_at(warp, lane);
    const SiteId site = block_.engine->status(thread).site;
    journal_.note(thread, {kind, site, block_.order.tick_of(thread), true, lanes});
  });
}

void EventRecorder::draw(const Misuse& misuse) {
  report_.illustrate(id_, misuse.thread.site, misuse.other.site, [&] {
    if (misuse.kind == Misuse::Kind::caller_not_in_mask) return check::draw_mask(report_, misuse.thread);
    std::vector<ThreadStatus> threads;
    for (const abi::Thread& thread : block_.engine->threads()) {
      ThreadStatus& status = threads.emplace_back(block_.engine->status(id_of(thread)));
      // The last to arrive completes the barrier before it is parked there.
      if (status.activity == Activity::running && &thread == exec::Block::current_thread())
        status.activity = Activity::at_barrier;
    }
    return check::draw_threads(report_, {&threads, 1});
  });
}

void EventRecorder::draw_divergences() {
  for (const Misuse& misuse : std::exchange(divergences_, {})) draw(misuse);
}

}  // namespace warpsan
