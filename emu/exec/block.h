// One block of GPU threads, each a fiber, with the barriers and warp operations at which they meet.
//
// Invariant: a live thread is running, in the ready queue, or parked in exactly one place: a barrier, a warp
// operation or a convergence point. The arrival or exit that completes a meeting readies all who wait at it.
//
// No locks: only one worker runs a block at a time. A thread gets a stack when it starts, and one that ends
// hands its stack straight to the next, so a kernel that never waits never switches.
// Where the compiler has made code for whole warps, each warp is one fiber instead. The members are defined
// in block.cpp, block_barriers.cpp, block_warps.cpp and block_by_warps.cpp.
#pragma once

#include <array>
#include <csetjmp>
#include <cstdint>
#include <span>
#include <vector>

#include "abi/hooks.h"
#include "abi/warp.h"
#include "exec/fiber.h"
#include "exec/ready_queue.h"
#include "exec/sync/warp_ops.h"
#include "model/events.h"
#include "model/launch_config.h"
#include "model/random.h"

namespace warpsan::exec {

// How often a schedule takes the turn away at an atomic or volatile access: once in so many, or never for 0.
struct Preemption {
  std::uint32_t thread = 0;
  std::uint32_t block = 0;
};

class Block {
 public:
  enum class Outcome : std::uint8_t {
    finished,
    failed,     // A thread failed, and the others ran as far as they could.
    preempted,  // The schedule gives another block a turn.
    polling,    // It used up its turn in loops that may be waiting.
    stalled     // No thread can get on unless memory is changed from outside.
  };

  // The thread whose code is running on this worker.
  static abi::Thread* current_thread();
  static Block& of(const abi::Thread& thread) { return *static_cast<Block*>(thread.block->engine); }

  // `by_warps` needs a kernel that has code for that.
  void start(const LaunchConfig& launch, BlockId id, std::uint64_t seed, Preemption preemption, bool by_warps,
             BlockObserver& observer);
  Outcome run();
  // Frees the stacks of the threads that have not ended.
  void abandon();

  [[nodiscard]] BlockId id() const { return id_; }
  [[nodiscard]] abi::Block& shared_state() { return state_; }
  [[nodiscard]] std::span<abi::Thread> threads() { return {threads_.data(), thread_count_}; }
  [[nodiscard]] ThreadStatus status(ThreadId thread) const;
  // Whether the last `run` did more than repeat loops that wait, and whether other blocks could tell.
  [[nodiscard]] bool worked() const { return activity_ != activity_at_resume_; }
  [[nodiscard]] bool changed_memory() const { return changed_memory_; }

  // What the running thread can ask for. See abi/hooks.h.
  std::uint32_t wait_at_barrier(std::uint32_t barrier, std::uint32_t threads, bool predicate, BarrierOp op,
                                Alignment alignment);
  abi::WarpResult meet_warp(const WarpCall& call);
  LaneMask converge(std::uint32_t position, bool after_spin);
  void pass_loop(abi::LoopWatch& watch, std::uint64_t state, std::uint32_t site);
  void offer_turn();
  // Gives a turn to the lanes of its warp that spin, since their wait may be over.
  void let_spinners_catch_up() {
    if (warps_[warp_of(current_)].spinning != 0) yield_thread(Activity::running);
  }
  void note_change();
  std::uint64_t read_clock();
  void sleep(std::uint32_t nanoseconds);
  [[noreturn]] void exit_thread();
  [[noreturn]] void fail_thread(ThreadId thread);
  [[nodiscard]] bool on_own_stack(const void* address, std::size_t size) const;

  // What the running warp can ask for. See abi/warp.h.
  std::uint32_t wait_as_warp(LaneMask lanes, LaneMask votes, BarrierOp op, Alignment alignment,
                             std::uint32_t site);
  void meet_as_warp(LaneMask lanes, WarpOp op, std::uint32_t site, bool others_wait);
  void take_turns(LaneMask lanes, abi::LaneLoop loop, void* frame);

 private:
  static constexpr unsigned barrier_count = 16;

  struct Lane {
    Fiber* fiber = nullptr;
    Activity activity = Activity::unstarted;
    std::uint8_t barrier = 0;
    bool aligned = false;
    bool after_spin = false;
    std::uint8_t idle_passes = 0;  // Of a waiting loop, since the block's activity was `idle_since`.
    std::uint32_t idle_since = 0;
    std::uint32_t position = 0;  // Of its convergence point.
    std::uint32_t result = 0;    // The votes of its barrier, or the lanes that it converged with.
  };

  struct Warp {
    LaneMask at_barrier = 0;
    LaneMask at_warp_op = 0;
    LaneMask converging = 0;
    LaneMask spinning = 0;
    unsigned turns_held_back = 0;  // Of the block, since no lane was converging.
    LaneMask deferred = 0;  // In lockstep: at a barrier that the warp has reached on another path already.
  };

  struct Barrier {
    BlockMask gathering{};  // Lanes whose warp has not arrived yet.
    BlockMask waiting{};
    LaneMask not_waiting = 0;    // Warps whose gathering lanes only announce themselves.
    std::uint32_t expected = 0;  // Threads, or 0 for the whole block.
    unsigned arrived_warps = 0;
    unsigned voters = 0;
    unsigned votes = 0;
    bool divergent = false;
    ThreadId first{};
  };

  struct WholeWarp {
    Fiber* fiber = nullptr;
    std::jmp_buf* after_failure = nullptr;  // In the `take_turns` that is in progress.
    LaneMask alive = 0;
    std::uint32_t site = 0;
    Activity activity = Activity::unstarted;
  };

  // A warp operation that a whole warp misused, `times` times.
  struct BadMeeting {
    Misuse::Kind kind;
    ThreadId thread;
    ThreadId other;
    std::uint32_t site;
    LaneMask present;
    LaneMask live;
    std::array<LaneMask, abi::warp_size> masks;
    std::uint64_t times = 1;
  };

  // The whole warps that wait at the barrier.
  struct Arrivals {
    ThreadId first{};
    std::uint32_t site = 0;
    bool aligned = false;
    bool divergent = false;
    unsigned voters = 0;
    unsigned votes = 0;
  };

  [[nodiscard]] LaneMask whole_warp(unsigned warp) const {
    return ~LaneMask{0} >> (warp + 1 < warp_count_ ? 0 : warp_count_ * abi::warp_size - thread_count_);
  }

  // block.cpp
  static void fiber_entry(boost::context::detail::transfer_t from);
  void shape_threads(const LaunchConfig& launch);
  void order_threads(std::uint64_t seed);
  void start_fibers();
  void begin_thread(ThreadId thread, Fiber& fiber);
  void retire_current();
  Fiber& next_fiber();
  void park(Activity activity);
  void yield_thread(Activity activity);
  void yield_block(Outcome outcome);
  [[nodiscard]] bool all_ready_threads_idle() const;
  void report(Misuse::Kind kind, ThreadId thread, ThreadId other);

  // block_by_warps.cpp
  static void warp_entry(boost::context::detail::transfer_t from);
  WholeWarp& current_warp() { return whole_warps_[warp_of(current_)]; }
  void start_warps();
  Outcome run_warps();
  WholeWarp& enter_next_warp();
  Fiber& next_warp();
  void park_warp();
  void release_warps();
  void meet_in_groups(LaneMask lanes, LaneMask live, WarpOp op, std::uint32_t site);
  void report_meeting(const BadMeeting& meeting);
  void report_absences();
  void offer_turn_of_warp();
  [[noreturn]] void fail_lane(ThreadId thread);
  [[noreturn]] void leave_failed_warp();
  [[nodiscard]] ThreadStatus status_in_warp(ThreadId thread) const;

  // block_barriers.cpp
  [[nodiscard]] bool same_place(ThreadId a, ThreadId b) const;
  void compare_with_earlier_arrivals(Barrier& barrier, bool whole_block);
  void check_warp_arrival(unsigned number, unsigned warp);
  void check_completion(unsigned number);
  void complete_barrier(unsigned number);
  void report_exits(ThreadId waiter);
  void recheck_barriers(unsigned warp);
  bool release_divergent_barriers();

  // block_warps.cpp
  [[nodiscard]] LaneMask partners_of(ThreadId thread) const;
  void complete_warp_op(unsigned warp, LaneMask lanes);
  void recheck_warp_ops(unsigned warp);
  void check_convergence(unsigned warp);
  bool hold_back_for_another_turn();
  void wake_first(unsigned warp, LaneMask lanes);
  bool release_incomplete_warp_op();

  [[gnu::tls_model("initial-exec")]] static inline thread_local abi::Thread* running = nullptr;

  abi::Block state_{};
  ThreadId current_{};
  unsigned thread_count_ = 0;
  unsigned warp_count_ = 0;
  unsigned live_warps_ = 0;
  unsigned lane_order_ = 0;  // Lane n of a warp takes the turn of lane n ^ lane_order_.
  std::uint32_t barriers_in_use_ = 0;
  std::uint32_t activity_ = 0;  // Rises whenever a thread does more than repeat a loop that waits.
  std::uint32_t activity_at_resume_ = 0;
  unsigned idle_yields_ = 0;
  unsigned loop_passes_ = 0;
  bool lockstep_ = false;
  bool waits_for_spinners_ = false;  // Whether converging lanes wait for those of their warp that spin.
  bool by_warps_ = false;
  bool failed_ = false;
  bool changed_memory_ = false;
  Outcome interruption_ = Outcome::finished;
  const LaunchConfig* launch_ = nullptr;
  BlockObserver* observer_ = nullptr;
  BlockId id_{};
  Random random_{0};
  Preemption preemption_;
  std::size_t stack_bytes_ = 0;
  std::size_t frame_bytes_ = 0;
  std::uint64_t clock_ = 0;

  std::vector<abi::Thread> threads_;
  std::vector<Lane> lanes_;
  std::vector<Fiber> fibers_;  // fibers_[n] was started for thread n, and may have been handed on.
  std::vector<WarpCalls> calls_;
  Fiber worker_;

  BlockMask live_{};
  BlockMask live_at_last_barrier_{};
  std::array<std::uint8_t, abi::max_block_warps> warp_order_{};
  std::array<Warp, abi::max_block_warps> warps_{};
  ReadyQueue ready_;
  std::array<Barrier, barrier_count> barriers_{};

  Arrivals arrivals_;
  Arrivals last_arrivals_;
  std::array<WholeWarp, abi::max_block_warps> whole_warps_{};
  std::vector<BadMeeting> absences_;      // Their masks name lanes that are still on their way to a barrier.
  const BadMeeting* reported_ = nullptr;  // While the observer looks, `status` shows its lanes there.
  std::vector<std::uint32_t> indices_;    // See abi::Warp.
  abi::Warp warp_{};
};

}  // namespace warpsan::exec
