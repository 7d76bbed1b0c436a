// A launch from the host, with all that its kernels launch in turn. To its stream it is one launch.
//
// Invariant: a member starts when those before it in its stream are complete, and is complete when it has
// ended and its children are complete. Children run when their parent has ended or waits, in seeded order.
//
// No locks: one member runs at a time, and one that calls the device runtime runs on one worker.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <tuple>
#include <vector>

#include "check/streams/child_launch_races.h"
#include "model/random.h"
#include "runtime/launch/launch.h"
#include "streams/work.h"

namespace warpsan {

class LaunchTree;

// What the device runtime keeps for a grid until it ends.
struct GridQueues {
  struct Stream {
    std::uint64_t id = 0;
    StreamEnds ends{};
  };
  struct Children {
    std::uint32_t launched = 0;
    std::uint32_t incomplete = 0;
  };
  // A handle, with the block and the thread for streams that each of those has one of.
  using StreamKey = std::tuple<std::uintptr_t, BlockId, ThreadId>;

  std::map<StreamKey, Stream> streams;
  std::map<std::uintptr_t, StreamEnds> events;
  std::map<BlockId, Children> children;  // Without tail launches.
  std::map<std::pair<BlockId, ThreadId>, int> last_errors;
};

struct QueuedLaunch : LaunchNode {
  LaunchTree* tree = nullptr;
  LaunchConfig config{};  // For a grid,
  Work transfer{};        // and for a copy or fill.
  std::unique_ptr<Launch> launch{};
  std::unique_ptr<GridQueues> queues{};
  ChildLaunchRaceChecker* watcher = nullptr;  // Set if that must hear of each access as it happens.

  std::uint64_t blockers = 0;  // What must complete before it starts.
  std::vector<QueuedLaunch*> blocked{};
  QueuedLaunch* first_tail = nullptr;
  std::uint64_t open_before_tails = 1;  // Itself until it ends, and its other incomplete children.
  std::uint64_t open_tails = 0;

  [[nodiscard]] bool is_complete() const { return open_before_tails == 0 && open_tails == 0; }
};

// Whether the kernel may queue work of its own.
bool can_launch(const abi::Kernel& kernel);

// The members that it shares with Launch mean the same.
class LaunchTree {
 public:
  LaunchTree(LaunchConfig config, int device, bool keep_footprint);

  Launch::Status resume();
  std::vector<Touch> take_footprint();
  void abandon();
  [[nodiscard]] int error() const { return error_; }

  [[nodiscard]] int device() const { return device_; }
  // Adds a child to the end of `stream`. It has its work, its actor, and its place in the parent's time.
  void queue(QueuedLaunch& parent, QueuedLaunch child, GridQueues::Stream& stream);
  // Call when a kernel frees it.
  void forget(const Allocation& allocation) {
    if (checker_) checker_->freed(allocation);
  }

 private:
  QueuedLaunch& take_ready();
  Launch::Status step(QueuedLaunch& member);
  void record(const QueuedLaunch& member, const std::vector<Touch>& touches);
  void unblock(QueuedLaunch& member);
  void end(QueuedLaunch& member);

  const int device_;
  const bool keep_footprint_;
  std::optional<ChildLaunchRaceChecker> checker_;
  std::deque<QueuedLaunch> members_;  // By number.
  std::deque<QueuedLaunch*> ready_;
  std::vector<QueuedLaunch*> waiting_;  // Have started, and given up their turn.
  std::vector<Touch> footprint_;
  Random random_;
  std::uint64_t starts_ = 0;
  int error_ = 0;
};

}  // namespace warpsan
