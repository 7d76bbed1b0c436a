// The latest barriers, fences and atomics of each thread, from which the timeline of a race is drawn. Only a
// run that draws keeps one.
//
// Invariant: its size is bounded. Each thread keeps its last few events, and the blocks that ended longest
// ago are forgotten. Any worker may call every member.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <mutex>
#include <vector>

#include "model/events.h"

namespace warpsan::check {

struct SyncEvent {
  enum class Kind : std::uint8_t {
    block_barrier,
    counted_barrier,
    arrival,
    warp_barrier,
    fence,
    access,  // An atomic or volatile one.
    exit
  };

  Kind kind{};
  SiteId site{};
  std::uint32_t tick = 0;  // Of the thread, just before the last repeat.
  bool ends_tick = true;   // So every access with that tick came before it.
  LaneMask lanes = 0;      // That met at a warp barrier.
  std::uint64_t repeats = 1;
  std::uint32_t first_tick = tick;
};

struct ThreadPast {
  std::vector<SyncEvent> events;
  bool complete = false;  // Otherwise earlier events are lost.
};

class BlockJournal {
 public:
  void note(ThreadId thread, const SyncEvent& event);
  // No thread's tick was above `tick` before the barrier, and each is afterwards.
  void note_block_barrier(const BlockMask& live, SiteId site, std::uint32_t tick);

  [[nodiscard]] ThreadPast past_of(ThreadId thread) const;
  [[nodiscard]] std::size_t bytes() const;

 private:
  struct Barrier {
    SyncEvent event;
    BlockMask live;
  };

  mutable std::mutex mutex_;
  std::vector<std::vector<SyncEvent>> threads_;
  std::vector<Barrier> barriers_;
};

class Journal {
 public:
  // Stays valid until `close`.
  BlockJournal& open(BlockId block);
  void close(BlockId block);

  [[nodiscard]] ThreadPast past_of(BlockId block, ThreadId thread) const;

 private:
  mutable std::mutex mutex_;
  std::map<BlockId, BlockJournal> blocks_;
  std::deque<BlockId> closed_;
  std::size_t closed_bytes_ = 0;
};

}  // namespace warpsan::check
