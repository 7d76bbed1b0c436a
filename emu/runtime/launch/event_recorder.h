// Stands between a block's engine and its checkers in a run that draws, and keeps what the pictures need.
#pragma once

#include <vector>

#include "abi/primitives.h"
#include "check/describe/journal.h"
#include "check/describe/launch_report.h"
#include "model/events.h"

namespace warpsan {

struct BlockRun;

// One for each start of a block.
class EventRecorder final : public BlockObserver {
 public:
  EventRecorder(BlockRun& block, BlockId id, check::LaunchReport& report);
  ~EventRecorder() override;

  void on_block_barrier(const BlockMask& live, SiteId site) override;
  void on_barrier_arrival(unsigned barrier, unsigned warp, LaneMask lanes) override;
  void on_counted_barrier(unsigned barrier, const BlockMask& waiting) override;
  void on_warp_barrier(unsigned warp, LaneMask lanes) override;
  void on_lockstep(unsigned warp, LaneMask lanes) override;
  void on_misuse(const Misuse& misuse) override;

  // Each is called before the checkers hear of it.
  void on_fence(ThreadId thread, Order order, SiteId site);
  void on_access(ThreadId thread, SiteId site);

 private:
  [[nodiscard]] bool kernel_observes() const;
  void note_meeting(check::SyncEvent::Kind kind, unsigned warp, LaneMask lanes);
  void draw(const Misuse& misuse);
  void draw_divergences();

  BlockRun& block_;
  BlockId id_;
  check::LaunchReport& report_;
  check::BlockJournal& journal_;
  std::vector<Misuse> divergences_;  // Reported at the first stray thread, but drawn when all have come.
};

}  // namespace warpsan
