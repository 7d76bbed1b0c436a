// A kernel launch in progress: the engine that runs it, wired to the checkers that watch it.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "model/launch_config.h"

namespace warpsan {

struct QueuedLaunch;

class Launch {
 public:
  enum class Status : std::uint8_t {
    finished,
    failed,   // See `error`.
    paused,   // It polls memory, and gave others a turn. It may be making progress.
    stalled,  // Every thread waits, and only a write from outside the launch can change that.
  };

  // `queued` is its place among the child launches of its LaunchTree, or the root. `keep_footprint` costs
  // time; it is for launches that may overlap other work.
  Launch(LaunchConfig config, QueuedLaunch& queued, bool keep_footprint);
  ~Launch();

  // Runs until one of the statuses holds, then reports its findings and prints its printf output.
  // Any thread may call this, but only one launch may run at a time.
  Status resume();

  // The global memory touched since the last call, in address order. Empty without `keep_footprint`.
  std::vector<Touch> take_footprint();

  // Reports a stalled launch as a deadlock. It has failed from then on.
  void abandon();

  // The sticky cudaError_t of a failed launch.
  [[nodiscard]] int error() const;

  struct State;

 private:
  std::unique_ptr<State> state_;
};

// For the progress line, from any thread: "mirror<<<64, 256>>>: 12 of 64 blocks"; empty if nothing has been
// running for `seconds`.
std::string describe_running_launch(double seconds);

// For Ctrl-C and --timeout, from any thread: stops the running launch for good, reports what it has found so
// far, and returns lines that say where its threads are.
std::vector<std::string> interrupt_launches();

// So that the next launches run as first ones do. None may be running.
void forget_kernel_histories();

}  // namespace warpsan
