// Which accesses happen before what each thread of one block does next. docs/reference/races.md has the
// rules.
//
// Each thread has a logical time, its *tick*, and each access is stamped with it. There are two ways to be
// ordered after an access:
//
// - __syncthreads() moves all threads of the block to a new tick. Accesses with an earlier tick are
//   *settled*: they happen before all that the block will do. This needs no state for single threads.
// - Smaller barriers, and releases with their acquires, pass on vector clocks. For example:
//
//     thread A:  data = 1;  __threadfence();  atomicExch(&flag, 1);
//     thread B:  while (atomicAdd(&flag, 0) == 0) {}  __threadfence();  use(data);
//
//   A's fence saves a clock of its past (on_fence), and its write attaches that to the flag (publish). B's
//   read picks it up (observe), and B's fence joins it to what B is ordered after (on_fence).
//
// Invariant: a thread's tick rises after every operation that publishes its past, so that a clock which holds
// tick t for it covers exactly its accesses with ticks up to t.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "abi/primitives.h"
#include "abi/thread.h"
#include "check/order/clock.h"
#include "check/order/record.h"
#include "model/events.h"

namespace warpsan::check {

// Pasts that have been released: to threads of the releaser's block, of its cluster, and to all.
struct Released {
  Clock block;
  Clock device;
  Clock cluster{};

  [[nodiscard]] bool empty() const { return block.empty() && device.empty() && cluster.empty(); }
  void join(const Released& other) {
    block.join(other.block);
    device.join(other.device);
    cluster.join(other.cluster);
  }
};

struct FenceNote {
  SiteId site{};  // 0 if there was none.
  std::uint32_t tick = 0;
  bool block_scope = false;
};

// A wait for cp.async, and the oldest copy that it left pending.
struct CopyWait {
  SiteId site{};  // 0 if it left none.
  std::uint32_t keep = 0;
  bool is_committed = false;
};

// A strong write that a thread has read, kept to explain why it did not order something.
struct Handover {
  Record write;
  FenceNote writer_fence;
  Record read;
};

// An event that threads learn of without an access: the `count`th of whatever `key` stands for.
struct Completion {
  std::uint64_t key = 0;
  std::uint32_t count = 0;  // 0 if it has not happened yet.

  // A clock that knows of it.
  [[nodiscard]] Clock clock() const;
  [[nodiscard]] bool is_in(const Clock& clock) const {
    return count != 0 && count <= clock.part(Part::completions).at(key, 0);
  }
};

// Whether `clock` holds the access.
bool covers(const Clock& clock, const Record& record);

class HappensBefore {
 public:
  void start(BlockId id, abi::Block& block, std::span<abi::Thread> threads);
  // Lets go of all clocks, and leaves the threads ready for another block.
  void finish();

  [[nodiscard]] BlockId id() const { return id_; }
  [[nodiscard]] std::uint32_t tick_of(ThreadId thread) const {
    return block_->tick + threads_[number(thread)].ticks_ahead;
  }
  // True if ticks came close to wrapping, which makes every later answer unreliable.
  [[nodiscard]] bool out_of_ticks() const { return out_of_ticks_; }

  // Whether a barrier of the whole block lies between the access and all that the block will yet do.
  [[nodiscard]] bool settled(const Record& record) const {
    return record.block == id_ && record.tick < block_->tick && !record.has(abi::access::is_async) &&
           (!any_exited_ || record.tick < exit_ticks_[number(record.thread)]);
  }
  [[nodiscard]] bool in_current_interval(const Record& record) const {
    return record.block == id_ && record.tick >= block_->tick;
  }
  // Whether it precedes what every thread of the block does next, or what this thread does.
  [[nodiscard]] bool precedes_block(const Record& record) const;
  [[nodiscard]] bool precedes(const Record& record, ThreadId thread) const;
  // The weaker order that is enough before a volatile or atomic access.
  [[nodiscard]] bool precedes_strong_access(const Record& record, ThreadId thread) const;

  void on_block_barrier(const BlockMask& live, SiteId site);
  void on_barrier_arrival(unsigned barrier, unsigned warp, LaneMask lanes);
  void on_counted_barrier(unsigned barrier, const BlockMask& waiting);
  void on_warp_barrier(unsigned warp, LaneMask lanes);
  void on_lockstep(unsigned warp, LaneMask lanes);
  void on_fence(ThreadId thread, Order order, Scope scope, SiteId site);
  // A launch from device code is a fence too. Returns what the child comes after.
  Clock on_launch(ThreadId thread, SiteId site);

  // A strong read has seen a write to which `released` was attached.
  void observe(const Handover& handover, std::uintptr_t address, const Released& released);
  // The thread comes after `write` and those before it in its sequence.
  void follow(ThreadId thread, const Record& write);
  // What a strong write releases to its readers. Call `advance` after the access.
  Released publish(const Record& write, std::uintptr_t address);
  void advance(ThreadId thread);

  // For mbarriers, clusters and asynchronous work. See Part.
  [[nodiscard]] bool knows(Part part, const Record& record, ThreadId thread) const;
  [[nodiscard]] bool knows(const Completion& completion, ThreadId thread) const;
  // Puts the thread's past, or else one part of what it knows, into `part`.
  void add_past_to(Part part, ThreadId thread, std::optional<Part> source = {});
  // What an arrival at such a barrier passes on. Even a relaxed one tells what is complete and fenced.
  Released arrive(ThreadId thread, Order order, Scope scope, bool at_mbarrier);
  void learn(ThreadId thread, const Clock& clock);
  // For a fence to acquire.
  void see(ThreadId thread, const Released& released) { state_of(thread).seen.join(released); }
  void learn_in_all_threads(const Clock& clock);
  // All that any of its threads is ordered after, or that this one is.
  [[nodiscard]] Clock knowledge() const;
  [[nodiscard]] Clock knowledge_of(ThreadId thread) const;

  // Evidence for reports.
  [[nodiscard]] const std::byte* shared_memory() const { return block_->shared; }
  // The barrier that began the current interval, or 0.
  [[nodiscard]] SiteId last_barrier() const { return last_barrier_; }
  // Where the block last read what a read-modify-write of another block had left, or 0.
  void note_counter(SiteId site) { last_counter_ = site; }
  [[nodiscard]] SiteId last_counter() const { return last_counter_; }
  void note_copy_wait(CopyWait wait) { last_copy_wait_ = wait; }
  [[nodiscard]] CopyWait last_copy_wait() const { return last_copy_wait_; }
  [[nodiscard]] FenceNote last_fence(ThreadId thread) const;
  [[nodiscard]] bool seen_but_not_acquired(const Record& record, ThreadId thread) const;
  // The latest handover to this thread, or else to its block, preferably from `writer`'s thread or block.
  [[nodiscard]] std::optional<Handover> handover_from(const Record& writer, ThreadId thread) const;

 private:
  // What a barrier passes from each thread to the others.
  struct Knowledge {
    Clock ordered;  // What happens before the thread's next access.
    Clock lenient;  // What counts as such only if that access is volatile or atomic.
    // Sequentially consistent fences must agree with what was observed. So it makes no difference
    // whether the fence and the flag's access are made by one thread, or by two with a barrier between.
    Released seen;
    Released fenced;

    void join(const Knowledge& other);
  };

  struct ThreadState {
    Knowledge knowledge;
    Released seen;    // By its own reads, for any fence to acquire.
    Released fenced;  // By its own fences of any order.
    std::map<std::uintptr_t, Released> seen_at;
    std::map<std::uintptr_t, Released> released_at;
    FenceNote last_fence;
    std::array<std::optional<Handover>, 2> handovers;  // The latest from its own block, and from another.
  };

  // Where only barriers of whole warps advance ticks, a thread's tick tells which of them it has passed.
  [[nodiscard]] bool ticks_order_warps() const { return block_->ticks_order_warps; }
  [[nodiscard]] const ThreadState* find_state(ThreadId thread) const;
  ThreadState& state_of(ThreadId thread);
  void set_ticks_ahead(ThreadId thread, std::uint32_t ticks);
  void forget_ticks_ahead();
  Clock end_ticks(unsigned warp, LaneMask lanes);
  void gather(unsigned warp, LaneMask lanes, Knowledge& into);
  void spread(unsigned warp, LaneMask lanes, const Knowledge& knowledge);
  Released past_of(ThreadId thread, Scope scope);
  const Clock& barrier_past();

  BlockId id_{};
  abi::Block* block_ = nullptr;
  std::span<abi::Thread> threads_;
  bool out_of_ticks_ = false;
  bool any_state_ = false;
  bool any_exited_ = false;
  SiteId last_barrier_{};
  SiteId last_counter_{};
  CopyWait last_copy_wait_;
  BlockMask live_{};
  BlockMask with_state_{};
  std::vector<std::uint32_t> exit_ticks_;  // The tick of the last barrier before each thread exited.
  std::vector<ThreadState> states_;
  Knowledge common_;
  Clock barrier_past_;  // All settled accesses as a clock, made when first needed.
  std::map<unsigned, Knowledge> arrivals_;

  // Threads that wait for the same things hold the same clock, so most joins repeat a recent one.
  struct Join {
    Clock own, learnt, result;
  };
  std::array<Join, 4> recent_joins_;
  unsigned joins_ = 0;
};

}  // namespace warpsan::check
