// One running block of GPU threads: what its two engines have in common.
//
// An engine runs the block's code on fibers (stacks of their own, switched by hand) and decides which goes
// next. threads/thread_engine.h has a fiber for each thread and runs any kernel. warps/warp_engine.h has a
// fiber for each warp and is faster, but needs a kernel that was compiled to vector code. Both take their
// barriers and the rules for masks from sync/.
//
// A grid sees only this class. The hooks for barriers and warp operations name their engine, so they make no
// virtual call. There are no locks, since only one worker runs a block at a time.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "abi/thread.h"
#include "exec/fiber.h"
#include "exec/ready_queue.h"
#include "model/events.h"
#include "model/launch_config.h"
#include "model/random.h"

namespace warpsan::exec {

// How often a schedule takes the turn away at an atomic or volatile access: once in so many, or never for 0.
struct Preemption {
  std::uint32_t thread = 0;
  std::uint32_t block = 0;
};

// Compiled code points to the abi::Block, from which `of` finds the rest.
class Block : private abi::Block {
 public:
  enum class Outcome : std::uint8_t {
    finished,
    failed,     // A thread failed, and the others ran as far as they could.
    preempted,  // The schedule gives another block a turn.
    polling,    // It used up its turn in loops that may be waiting.
    stalled     // No thread can get on unless memory is changed from outside.
  };

  explicit Block(BlockObserver& observer) : abi::Block{}, observer_(observer) {}
  Block(const Block&) = delete;
  Block& operator=(const Block&) = delete;
  virtual ~Block() = default;

  // The thread whose code is running on this worker. Where a whole warp runs, it is lane 0.
  static abi::Thread* current_thread() { return running; }
  static Block& of(abi::Block& state) { return static_cast<Block&>(state); }
  static Block& of(const abi::Thread& thread) { return of(*thread.block); }

  // Makes this the block `id` of the launch, with no thread started. It may have been another block before.
  void start(const LaunchConfig& launch, BlockId id, std::uint64_t seed, Preemption preemption);
  // Gives the block one turn.
  virtual Outcome run() = 0;
  // Frees the stacks of the threads that have not ended.
  virtual void abandon() = 0;

  [[nodiscard]] BlockId id() const { return id_; }
  [[nodiscard]] abi::Block& state() { return *this; }
  [[nodiscard]] BlockObserver& observer() const { return observer_; }
  [[nodiscard]] std::span<abi::Thread> threads() { return {threads_.data(), thread_count_}; }
  [[nodiscard]] virtual ThreadStatus status(ThreadId thread) const = 0;
  // Whether the last `run` did more than repeat loops that wait, and whether other blocks could tell.
  [[nodiscard]] bool worked() const { return activity_ != activity_at_resume_; }
  [[nodiscard]] bool changed_memory() const { return changed_memory_; }

  // What the running thread can ask of either engine. See abi/hooks.h.
  void offer_turn();
  void note_change() {
    ++activity_;
    changed_memory_ = true;
  }
  std::uint64_t read_clock();
  void sleep(std::uint32_t nanoseconds) { clock_ += nanoseconds; }
  [[noreturn]] void fail_thread(ThreadId thread);
  [[nodiscard]] bool on_own_stack(const void* address, std::size_t size) const;

  // For sync/. A thread is live until it returns. One that fails stays live, so that no barrier lets the
  // others past the work that it did not do.
  [[nodiscard]] const BlockMask& live() const { return live_; }
  // The lanes that the block has in this warp.
  [[nodiscard]] LaneMask whole_warp(unsigned warp) const {
    return ~LaneMask{0} >> (warp + 1 < warp_count_ ? 0 : warp_count_ * abi::warp_size - thread_count_);
  }
  [[nodiscard]] unsigned live_warps() const { return live_warps_; }
  // Every warp, in the order in which the seed lets them run.
  [[nodiscard]] std::span<const std::uint8_t> warp_order() const { return {warp_order_.data(), warp_count_}; }
  [[nodiscard]] ReadyQueue& ready() { return ready_; }
  void report(Misuse::Kind kind, ThreadId thread, ThreadId other);

 protected:
  // The two halves of an engine's part in `start`. The first is needed only when blockDim has changed.
  virtual void fit_to_threads() = 0;
  virtual void prepare() = 0;
  // Each suspends the running fiber: until the block's next turn, or until the other ready fibers have run.
  virtual void preempt_block() = 0;
  virtual void preempt_fiber() = 0;
  // Goes on with the other threads, and never returns.
  virtual void drop_failed_thread(ThreadId thread) = 0;
  [[nodiscard]] virtual const Fiber& current_fiber() const = 0;

  // The other lanes of this warp, which was live, have returned.
  void keep_live(unsigned warp, LaneMask lanes) {
    live_[warp] = lanes;
    if (lanes == 0) --live_warps_;
  }

  [[gnu::tls_model("initial-exec")]] static inline thread_local abi::Thread* running = nullptr;

  ThreadId current_{};  // Whose fiber runs.
  unsigned thread_count_ = 0;
  unsigned warp_count_ = 0;
  std::uint32_t activity_ = 0;  // Rises whenever a thread does more than repeat a loop that waits.
  std::uint32_t activity_at_resume_ = 0;
  bool failed_ = false;
  bool changed_memory_ = false;
  Outcome interruption_ = Outcome::finished;  // Why a fiber ended the turn early, if one did.
  const LaunchConfig* launch_ = nullptr;
  Preemption preemption_;
  std::size_t stack_bytes_ = 0;
  std::size_t frame_bytes_ = 0;  // The most that one call of a device function needs.
  std::vector<abi::Thread> threads_;
  Fiber worker_;  // The caller of `run`.
  ReadyQueue ready_;

 private:
  void shape_threads();
  void order_threads(std::uint64_t seed);

  BlockObserver& observer_;
  BlockId id_{};
  Random random_{0};
  std::uint64_t clock_ = 0;
  unsigned live_warps_ = 0;
  BlockMask live_{};
  std::array<std::uint8_t, abi::max_block_warps> warp_order_{};
};

}  // namespace warpsan::exec
