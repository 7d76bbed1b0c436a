// The engine that runs any kernel: each GPU thread is a fiber, and runs until it must wait or ends.
//
//   s[t] = t;            thread 0 stores, and parks at the barrier; then thread 1, and so on
//   __syncthreads();     the last to arrive puts all of them in the ready queue
//   out[t] = s[31 - t];  thread 0 loads and ends; then thread 1, and so on
//
// A thread also gives way in a loop that polls memory, and wherever the seed preempts it.
//
// Invariant: a live thread that has not failed is running, in the ready queue, or parked in exactly one
// place: a barrier, a warp operation or a convergence point (where lanes that a GPU would keep together wait
// for each other, as for __activemask). The arrival or return that completes a meeting readies all who wait
// at it.
//
// A thread gets a stack when it starts, and one that ends hands its stack straight to the next, so a kernel
// that never waits never switches. meetings.cpp has the barriers, warp operations and convergence points.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "abi/hooks.h"
#include "exec/block.h"
#include "exec/sync/barriers.h"
#include "exec/sync/warp_ops.h"

namespace warpsan::exec {

class ThreadEngine final : public Block {
 public:
  using Block::Block;

  // Only for hooks that code for whole warps never calls.
  static ThreadEngine& of(const abi::Thread& thread) { return static_cast<ThreadEngine&>(Block::of(thread)); }

  Outcome run() override;
  void abandon() override;
  [[nodiscard]] ThreadStatus status(ThreadId thread) const override;

  // What the running thread can ask for. See abi/hooks.h.
  std::uint32_t wait_at_barrier(std::uint32_t barrier, std::uint32_t threads, bool predicate, BarrierOp op,
                                Alignment alignment);
  abi::WarpResult meet_warp(const WarpCall& call);
  // Waits for the 128 threads of its warpgroup, and orders nothing. The last to come gets true, and runs on
  // first.
  bool meet_warpgroup();
  LaneMask converge(std::uint32_t position, bool after_spin);
  void pass_loop(abi::LoopWatch& watch, std::uint64_t state, std::uint32_t site);
  // Gives a turn to the lanes of its warp that spin, since their wait may be over.
  void let_spinners_catch_up() {
    if (warps_[warp_of(current_)].spinning != 0) yield_thread(Activity::running);
  }
  [[noreturn]] void exit_thread();

 private:
  struct Lane {
    Fiber* fiber = nullptr;
    Activity activity = Activity::unstarted;
    bool after_spin = false;       // Its convergence point follows a loop that waits.
    std::uint8_t idle_passes = 0;  // Of a waiting loop, since the block's activity was `idle_since`.
    std::uint32_t idle_since = 0;
    std::uint32_t position = 0;  // Of its convergence point.
    LaneMask converged_with = 0;
  };

  struct Warp {
    LaneMask at_warp_op = 0;
    LaneMask converging = 0;
    LaneMask spinning = 0;
    LaneMask at_warpgroup = 0;
    unsigned turns_held_back = 0;  // Turns of the block in a row that ended with lanes converging.
  };

  struct Calls;

  void fit_to_threads() override;
  void prepare() override;
  void preempt_block() override { yield_block(Outcome::preempted); }
  void preempt_fiber() override { yield_thread(Activity::running); }
  void drop_failed_thread(ThreadId thread) override;
  [[nodiscard]] const Fiber& current_fiber() const override { return *lanes_[number(current_)].fiber; }

  static void fiber_entry(boost::context::detail::transfer_t from);
  void begin_thread(ThreadId thread, Fiber& fiber);
  void retire_current();
  Fiber& next_fiber();
  void park(Activity activity);
  void yield_thread(Activity activity);
  void yield_block(Outcome outcome);
  [[nodiscard]] bool all_ready_threads_idle() const;

  // meetings.cpp
  void check_warp_op(unsigned warp, unsigned lane);
  void recheck_warp_ops(unsigned warp);
  bool release_incomplete_warp_op();
  void wake_from_warp_op(unsigned warp, LaneMask lanes);
  void check_convergence(unsigned warp);
  bool hold_back_for_another_turn();

  unsigned idle_yields_ = 0;
  unsigned loop_passes_ = 0;
  bool lockstep_ = false;            // Before sm_70, the lanes of a warp share one program counter.
  bool waits_for_spinners_ = false;  // Whether converging lanes wait for those of their warp that spin.
  std::vector<Lane> lanes_;
  std::vector<Fiber> fibers_;  // fibers_[n] was started for thread n, and may have been handed on.
  std::vector<WarpCalls> calls_;
  std::array<Warp, abi::max_block_warps> warps_{};
  Barriers barriers_{*this};
};

}  // namespace warpsan::exec
