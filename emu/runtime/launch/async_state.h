// What a running block keeps for its mbarriers, bulk copies and wgmma, and a cluster for its blocks.
//
// Such work is checked when it is issued. Its bytes move then, or as late as they may; the seed decides. No
// locks: one worker runs a block, and all the blocks of a cluster.
#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <vector>

#include "abi/async.h"
#include "check/async/async_shadow.h"
#include "memory/pages.h"

namespace warpsan {

struct BlockRun;

struct PendingWork {
  std::shared_ptr<check::AsyncAccess> read;  // Null if it has no such side.
  std::shared_ptr<check::AsyncAccess> write;
  std::function<void()> move_bytes{};  // Empty once they have moved.
  std::uint32_t bytes = 0;             // That it counts at its mbarrier.
  check::Clock known{};                // What its completion passes on.
};

// What the arrivals of one phase pass to the threads that wait for it.
struct Arrivals {
  check::Clock for_all;
  check::Clock for_cluster_scope;
};

// An mbarrier goes through *phases*. One is complete when no arrival and no byte is pending.
struct Mbarrier {
  std::uint64_t key =
      0;  // Of its phases as Completions, and the contents of its eight bytes. 0 once it is invalid.
  check::Record init;
  std::uint32_t phase = 0;
  std::int64_t expected_arrivals = 0;
  std::int64_t pending_arrivals = 0;
  std::int64_t pending_bytes = 0;
  Arrivals current;
  Arrivals completed;  // The phase before.
  std::deque<PendingWork> copies;

  void complete_if_due();
  // Lets the oldest copy arrive.
  void land_copy();
};

// The groups of one thread's bulk copies, or of one warpgroup's products. Work is numbered from 1 as it is
// issued.
struct Groups {
  std::uint32_t issued = 0;
  std::deque<std::uint32_t> ends;  // The last number in each committed group that has not been waited for.
  std::uint32_t awaited = 0;

  // The last number that a wait covers which lets `keep` groups stay.
  [[nodiscard]] std::uint32_t covered_by_wait(std::uint32_t keep) const {
    return ends.size() > keep ? ends[ends.size() - 1 - keep] : awaited;
  }
  void wait(std::uint32_t keep);
};

struct BulkGroups {
  Groups groups;
  std::uint64_t read_key = 0;
  std::uint64_t write_key = 0;
  std::deque<PendingWork> copies;  // Those after groups.awaited.
  std::uint32_t moved = 0;         // The bytes of all up to this number have moved.
};

struct Warpgroup {
  std::uint64_t key = 0;
  std::array<std::uint32_t*, abi::warpgroup_size> registers{};
  std::deque<std::shared_ptr<check::AsyncAccess>> products;  // The latest, oldest first.
  check::Completion latest_wait;  // With its clock, which all its threads then share.
  check::Clock latest_wait_clock;
};

struct AsyncThread {
  Groups products;
  bool has_fenced_products = false;  // Since it last used an accumulator.
  bool is_in_warpgroup_meeting = false;
  bool has_arrived_in_cluster = false;  // And has not got past the wait.
  bool waits_for_cluster = false;
  const std::byte* awaited_mbarrier = nullptr;  // That its last test has found incomplete.
};

struct AsyncState {
  std::map<const std::byte*, Mbarrier> mbarriers;
  std::map<ThreadId, BulkGroups> bulk_groups;
  std::map<unsigned, Warpgroup> warpgroups;
  std::vector<AsyncThread> threads;
  check::AsyncShadow shadow;  // Of its shared memory.
  // The latest access of each thread of another block to it, with the address.
  std::map<std::pair<BlockId, ThreadId>, std::pair<check::Record, std::uintptr_t>> visits;
  check::Completion start;  // The block's own.
};

struct ClusterRun {
  Pages windows;  // The blocks' shared memory, unless there is only one.
  std::vector<BlockRun*> blocks;
  std::array<BlockMask, abi::max_cluster_blocks> arrived{};  // At the current round of its barrier.
  check::Clock current;
  check::Clock completed;
};

}  // namespace warpsan
