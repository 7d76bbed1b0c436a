// The parts of a launch in progress, as the hooks see them: the runtime functions that device code calls.
//
// Launch::State is what the whole launch shares, a LaunchWorker what one CPU thread keeps for it, and a
// BlockRun one running block. A hook finds the BlockRun from its abi::Thread, and the other two from there.
//
// Invariant: a BlockRun belongs to one worker from its start to its end, and a LaunchWorker to one thread
// while the launch runs. Everything else here is constant during the launch, or takes its own lock.
#pragma once

#include <atomic>
#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <string>
#include <vector>

#include "check/describe/launch_report.h"
#include "check/describe/race_report.h"
#include "check/shadow/lines.h"
#include "check/shadow/race_detector.h"
#include "check/streams/footprint.h"
#include "exec/async/matrix_product.h"
#include "exec/grid/grid.h"
#include "exec/threads/thread_engine.h"
#include "exec/warps/warp_engine.h"
#include "memory/shared_memory.h"
#include "model/clusters.h"
#include "runtime/launch/async_state.h"
#include "runtime/launch/block_counter.h"
#include "runtime/launch/event_recorder.h"
#include "runtime/launch/launch.h"
#include "runtime/launch/plan.h"

namespace warpsan {

// CUDA's sticky errors.
enum class Fault : std::uint16_t {
  illegal_address = 700,
  timeout = 702,
  assertion = 710,
  stack = 714,
  illegal_instruction = 715,
  misaligned = 716,
  invalid_program_counter = 718,
  launch_failure = 719
};

struct LaunchWorker {
  unsigned number = 0;
  check::HistoryPool histories;
  std::unique_ptr<check::Footprint> footprint;
  std::unique_ptr<check::Footprint> early_footprint;  // Of a dependent launch, before griddepcontrol.wait.
  std::map<std::uint64_t, std::string> output;        // By the position of the block that printed it.
  // For --trace: the atomics whose order can change the result, each with the allocations that it touched.
  std::map<SiteId, std::set<std::uint64_t>> order_sensitive;
  std::atomic<std::uint64_t> ended_blocks = 0;
};

// A cp.async that its thread has not waited for yet.
struct AsyncCopy {
  std::byte* target;
  const std::byte* source;
  std::uint32_t size;
  std::uint32_t source_size;
  std::uint32_t site;
  std::uint32_t group;
};

struct AsyncCopies {
  std::deque<AsyncCopy> pending;
  std::uint32_t committed_groups = 0;
};

// The operands and results of one warp's mma.
struct WarpProduct {
  exec::WarpFragments fragments;
  exec::WarpSums sums;
  unsigned given = 0;  // Lanes, since the last product.
};

// One running block: its engine, its shared memory, and the checkers that hear what the engine does.
struct BlockRun final : BlockObserver {
  static BlockRun& of(const exec::Block& block) { return static_cast<BlockRun&>(block.observer()); }
  static BlockRun& of(const abi::Thread* thread) { return of(exec::Block::of(*thread)); }

  void on_block_barrier(const BlockMask& live, SiteId site) override;
  void on_barrier_arrival(unsigned barrier, unsigned warp, LaneMask lanes) override;
  void on_counted_barrier(unsigned barrier, const BlockMask& waiting) override;
  void on_warp_barrier(unsigned warp, LaneMask lanes) override;
  void on_lockstep(unsigned warp, LaneMask lanes) override;
  void on_giving_up() override;
  void on_misuse(const Misuse& misuse) override;

  [[nodiscard]] check::Actor actor(const abi::Thread* thread, std::uint32_t site) const {
    return {engine->id(), id_of(*thread), SiteId{site}};
  }
  // An access that the thread makes now.
  [[nodiscard]] check::Record record(const abi::Thread* thread, std::uint32_t site,
                                     std::uint32_t flags) const;
  AsyncState& async_state();
  // The block of its cluster, perhaps itself, whose shared memory holds the address; else null.
  BlockRun* owner_of(const void* address);
  // Where the thread's accesses to global memory are noted.
  [[nodiscard]] check::Footprint& footprint_of(ThreadId thread) const;
  // Call before a write that abi::Region::needs_saving.
  void save(const abi::Region& region, std::uintptr_t address, std::size_t size) const;
  // Ends the running thread, and with it the launch.
  [[noreturn]] void fail(const abi::Thread* thread, Fault fault);

  std::atomic<Launch::State*> launch = nullptr;  // Null while this is not in use.
  LaunchWorker* worker = nullptr;
  std::uint64_t position = 0;  // In the order in which the blocks started.
  std::uint32_t traced_turns_to_skip = 0;
  check::HappensBefore order;
  SharedMemory shared;
  UndefinedBytes undefined_locals;  // By address.
  check::HistoryPool shared_histories;
  std::map<ThreadId, AsyncCopies> copies;
  std::unique_ptr<AsyncState> async;    // Made when it is first needed.
  std::shared_ptr<ClusterRun> cluster;  // These two are set where the launch `has_async_checks`.
  abi::Region whole_window{};
  std::vector<WarpProduct> warp_products;
  BlockMask past_dependency{};                  // The threads that have passed griddepcontrol.wait,
  std::vector<check::Record> dependency_waits;  // and the first of each warp to do so.
  exec::Block* engine = nullptr;                // One of the next two.
  exec::ThreadEngine thread_engine{*this};
  exec::WarpEngine warp_engine{*this};
  std::unique_ptr<EventRecorder> recorder;  // Only in a run that draws.
  std::unique_ptr<BlockCounter> counter;    // Only once it has counted for a profile.
};

struct Launch::State final : exec::BlockSource {
  State(LaunchConfig launch, QueuedLaunch& queued, bool keep_footprint);
  ~State() override;

  exec::Block& start_block(unsigned worker, BlockId id, std::uint64_t position,
                           exec::Preemption preemption) override;
  void end_block(unsigned worker, exec::Block& block) override;
  void finish_cluster(std::span<exec::Block* const> blocks) override;
  void on_last_worker() override { has_several_workers = false; }
  void open_shared_memory(BlockRun& run);
  [[nodiscard]] bool is_called_off() const override {
    return starts_over ||
           (can_start_over &&
            (race_report.has_doubt() || (plan.schedule.jobs > 1 && race_report.depends_on_block_order())));
  }
  // Whether undefined values can be followed through global memory and loads as the launch runs now.
  [[nodiscard]] bool follows_loads() const {
    return (config.kernel->traits & abi::trait::follows_loads) != 0 && plan.schedule.jobs == 1;
  }
  // Asks that they be. Returns whether the launch is called off for that.
  bool ask_to_follow_loads();

  // An allocation has one abi::Region, which says how the running launch is to check it. `renew` fills that
  // in when the launch first comes to it.
  const abi::Region& region_of(Allocation& allocation) {
    if (allocation.region_renewed_by.load(std::memory_order_acquire) != id) renew(allocation);
    return allocation.region;
  }
  // The region of a pointer into an allocation or just past it; else the empty one.
  const abi::Region& region_at(const void* pointer);
  void renew(Allocation& allocation);
  void note_fault(std::uint64_t position, Fault fault);
  // See __warpsan_grid_arrival.
  void note_grid_arrival(BlockRun& block, std::uint64_t round);
  void print_output();
  // For a Completion.
  std::uint64_t new_key() { return ++last_key; }

  const abi::Kernel* const launched;  // `config` may name another version of it.
  KernelHistory& history;
  const LaunchConfig config;
  QueuedLaunch& queued;
  const std::uint64_t id;     // Unlike the serial, it differs between launches of one graph.
  const bool keep_footprint;  // See Launch.
  // The kernel has bulk copies or wgmma, or reaches into its cluster. Then accesses to shared memory are
  // remembered like those to global memory, since no barrier of one block makes them harmless.
  const bool has_async_checks;
  const Clusters clusters;
  const Plan plan;
  const SharedLayout shared_layout;
  check::EpochRange epochs;
  check::LaunchReport report;
  check::RaceReport race_report{report, plan.screens};
  check::RaceDetector detector;
  check::Lines lines;
  std::unique_ptr<check::LaunchProfile> profile;  // Only with --profile.

  bool can_start_over;
  std::atomic<bool> has_several_workers = plan.schedule.jobs > 1;
  std::atomic<bool> gave_up = false;  // The warp engine.
  std::atomic<bool> meets_undefined = false;
  std::atomic<bool> starts_over = false;

  std::vector<const abi::Region*> parameter_regions;
  Allocation* grid_workspace = nullptr;  // For grid.sync() in a cooperative launch.
  std::vector<std::unique_ptr<LaunchWorker>> workers;
  std::uint64_t grid_round = 0;
  std::uint64_t grid_arrivals = 0;      // In that round, of blocks that have all their threads.
  std::vector<BlockId> started_blocks;  // For --trace.
  check::AsyncShadow async_shadow;      // Of global memory.
  std::shared_ptr<ClusterRun> forming_cluster;
  std::atomic<std::uint64_t> last_key = 0;

  std::mutex mutex;
  std::vector<Allocation*> touched;                      // Those whose region is valid for this launch.
  std::optional<std::pair<std::uint64_t, Fault>> fault;  // That of the block which started first.

  std::unique_ptr<exec::Grid> grid;
};

// As check::DescribeWait.
std::string describe_wait(BlockRun& block, ThreadId thread);

// Appends the launch's line to the --trace file.
void trace_launch(const Launch::State& launch);

}  // namespace warpsan
