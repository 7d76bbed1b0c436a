// The fast engine: each warp is one fiber, which runs vector code with an element for each lane.
//
//   s[t] = t;            warp 0 makes its 32 stores at once, and parks at the barrier; then warp 1
//   __syncthreads();     the last warp to arrive puts both in the ready queue
//   out[t] = s[63 - t];  warp 0 loads and ends; then warp 1
//
// It needs a kernel with a `warp_entry` (see compiler/codegen/warps), in which all lanes of a warp reach the
// same barriers in the same order. A shuffle never waits, and the only barrier is that of the whole block.
// What has no vector form, such as printf or an access that fails its quick check, runs for one lane after
// another: see `take_turns`.
//
// A warp that spins gives the others a turn. But its own lanes cannot wait for one another, as they do for a
// lock. Where they seem to, or a shuffle needs a lane that is elsewhere, the engine *gives up*, and the
// launch starts over on the thread engine. A kernel in which that can happen has abi::trait::tentative_warps.
//
// Invariant: a warp with a live lane is running, in the ready queue, at the barrier, or has failed.
#pragma once

#include <array>
#include <csetjmp>
#include <cstdint>
#include <vector>

#include "abi/warp.h"
#include "exec/block.h"
#include "exec/sync/barriers.h"

namespace warpsan::exec {

class WarpEngine final : public Block {
 public:
  using Block::Block;

  static WarpEngine& of(const abi::Warp& warp) { return static_cast<WarpEngine&>(Block::of(*warp.block)); }

  Outcome run() override;
  void abandon() override;
  [[nodiscard]] ThreadStatus status(ThreadId thread) const override;

  // What the running warp can ask for. See abi/warp.h.
  std::uint32_t wait_at_barrier(LaneMask lanes, LaneMask votes, BarrierOp op, Alignment alignment,
                                std::uint32_t site);
  void meet(LaneMask lanes, WarpOp op, std::uint32_t site, abi::Others others);
  LaneMask converge(LaneMask lanes);
  void pass_loop(LaneMask lanes, LaneMask repeating, LaneMask late, std::uint32_t site);
  void take_turns(LaneMask lanes, abi::LaneLoop loop, void* frame);

 private:
  struct Warp {
    Fiber* fiber = nullptr;
    std::jmp_buf* after_failure = nullptr;  // In the `take_turns` that is in progress.
    LaneMask failed = 0;
    std::uint32_t site = 0;
    Activity activity = Activity::unstarted;
  };

  // A misused mask, with the state of the warp at that moment.
  struct MaskMisuse {
    Misuse::Kind kind;
    ThreadId thread;
    ThreadId other;
    std::uint32_t site;
    LaneMask present;
    LaneMask live;
    std::array<LaneMask, abi::warp_size> masks;
    std::uint64_t times = 1;
  };

  struct Calls;

  void fit_to_threads() override;
  void prepare() override;
  void preempt_block() override;
  void preempt_fiber() override;
  void drop_failed_thread(ThreadId thread) override;
  [[nodiscard]] const Fiber& current_fiber() const override { return *warps_[warp_of(current_)].fiber; }

  static void fiber_entry(boost::context::detail::transfer_t from);
  Warp& current_warp() { return warps_[warp_of(current_)]; }
  Warp& enter_next_warp();
  void retire_current();
  Fiber& next_fiber();
  void park();
  [[noreturn]] void leave_failed_warp();
  [[noreturn]] void give_up();
  void yield_block(Outcome outcome);
  void meet_in_groups(Calls calls);
  void report_now(const MaskMisuse& misuse);
  void report_postponed();

  std::array<Warp, abi::max_block_warps> warps_{};
  std::vector<Fiber> fibers_;  // fibers_[n] was started for warp n, and may have been handed on.
  // A report says where the absent lane waits, which is not known until the warp has come to its barrier.
  std::vector<MaskMisuse> postponed_;
  const MaskMisuse* being_reported_ = nullptr;  // Meanwhile `status` shows its warp as it was then.
  std::vector<std::uint32_t> indices_;          // See abi::Warp.
  abi::Warp running_warp_{};
  unsigned passes_ = 0;           // Of loops that may be waiting, in this turn.
  unsigned idle_passes_ = 0;      // Those that have repeated since `activity_` was
  std::uint32_t idle_since_ = 0;  // this.
  Barriers barriers_{*this};
};

}  // namespace warpsan::exec
