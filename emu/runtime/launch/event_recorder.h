// In a run whose report has pictures: notes a block's barriers, fences and atomics for the timeline of a
// race, and draws where its threads are when a barrier or a mask is misused.
#pragma once

#include <vector>

#include "abi/primitives.h"
#include "check/describe/journal.h"
#include "check/describe/launch_report.h"
#include "model/events.h"

namespace warpsan {

struct BlockRun;

// One for each start of a block.
class EventRecorder {
 public:
  EventRecorder(BlockRun& block, BlockId id, check::LaunchReport& report);
  ~EventRecorder();

  // Each is called before the checkers hear of the event,
  void on_barrier_arrival(unsigned warp, LaneMask lanes);
  void on_counted_barrier(const BlockMask& waiting);
  void on_warp_barrier(unsigned warp, LaneMask lanes);
  void on_fence(ThreadId thread, Order order, SiteId site);
  void on_access(ThreadId thread, SiteId site);
  // and these afterwards.
  void after_block_barrier(const BlockMask& live, SiteId site);
  void after_misuse(const Misuse& misuse);

  // A divergent barrier is reported when the first stray thread comes, but drawn now that all have.
  void draw_divergences();

 private:
  [[nodiscard]] bool kernel_observes() const;
  void note_meeting(check::SyncEvent::Kind kind, unsigned warp, LaneMask lanes);
  void draw(const Misuse& misuse);

  BlockRun& block_;
  BlockId id_;
  check::LaunchReport& report_;
  check::BlockJournal& journal_;
  std::vector<Misuse> divergences_;  // Not drawn yet.
};

}  // namespace warpsan
