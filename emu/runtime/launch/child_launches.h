// Dynamic parallelism: a launch from the host, with all that its kernels launch in turn. These form a tree,
// which to the host's stream is one launch. A node is a grid, or a copy or fill that a grid has queued.
//
//   a<<<1, 1>>>();                           in a parent: a starts once the parent has ended or waits
//   b<<<1, 1>>>();                           b once a is complete, since they are in one stream
//   c<<<1, 1, 0, cudaStreamTailLaunch>>>();  a tail launch: once the parent has ended, and a and b are
//   complete
//
// Invariant: a node starts when those before it in its stream are complete, and is complete when it has ended
// and its children are complete. The seed chooses among the nodes that could start.
//
// No locks: one node runs at a time, and one that calls the device runtime runs on one worker.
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
  // A handle. Each block has a default stream of its own and each thread a cudaStreamPerThread, so those keys
  // also name the block or thread.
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
  ChildLaunchRaceChecker* access_checker =
      nullptr;  // Set if this grid can launch. It is then told of each access at once.

  std::uint64_t blockers = 0;            // How many nodes must complete before it starts.
  std::vector<QueuedLaunch*> blocked{};  // The nodes that wait for this one.
  QueuedLaunch* first_tail = nullptr;
  std::uint64_t pending_before_tails = 1;  // Itself until it ends, and its other incomplete children.
  std::uint64_t pending_tails = 0;

  [[nodiscard]] bool is_complete() const { return pending_before_tails == 0 && pending_tails == 0; }
};

// Whether the kernel may queue work of its own.
bool can_launch(const abi::Kernel& kernel);

// `resume`, `take_footprint`, `abandon` and `error` are those of Launch, for the whole tree.
class LaunchTree {
 public:
  LaunchTree(LaunchConfig config, int device, bool keep_footprint);

  Launch::Status resume();
  std::vector<Touch> take_footprint();
  void abandon();
  [[nodiscard]] int error() const { return error_; }

  [[nodiscard]] int device() const { return device_; }
  // Adds a child to the end of `stream`. The caller has set what it does, who launched it, and its `past`.
  void queue(QueuedLaunch& parent, QueuedLaunch child, GridQueues::Stream& stream);
  // Call when a kernel frees it.
  void forget(const Allocation& allocation) {
    if (checker_) checker_->freed(allocation);
  }

 private:
  QueuedLaunch& take_ready();
  Launch::Status step(QueuedLaunch& node);
  void record(const QueuedLaunch& node, const std::vector<Touch>& touches);
  void unblock(QueuedLaunch& node);
  void end(QueuedLaunch& node);

  const int device_;
  const bool keep_footprint_;
  std::optional<ChildLaunchRaceChecker> checker_;
  std::deque<QueuedLaunch> nodes_;  // By number.
  std::deque<QueuedLaunch*> ready_;
  std::vector<QueuedLaunch*> waiting_;  // Have started, and given up their turn.
  std::vector<Touch> footprint_;
  Random random_;
  std::uint64_t starts_ = 0;
  int error_ = 0;
};

}  // namespace warpsan
