#include "exec/grid/parallel_grid.h"

#include <tbb/global_control.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <map>
#include <thread>

#include "model/sanitizers.h"

#if WARPSAN_THREAD_SANITIZER
#include <sanitizer/tsan_interface.h>
#endif

namespace warpsan::exec {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::chrono::milliseconds shortest_long_wait{1};
constexpr std::uint64_t longest_run = 64;
constexpr std::uint64_t fewest_runs = 64;
// Below this, waking a worker costs more than it saves.
constexpr std::uint64_t fewest_threads_to_share = 64;
// In any order, a block that polls for longer may be waiting for one that has no worker.
constexpr unsigned most_polls = 64;

// Never destroyed: kernels still run while the process exits. Only one launch runs at a time.
tbb::task_arena& arena_of(unsigned jobs) {
  constexpr std::size_t most_jobs = 1024;
  static const auto* const limit =
      new tbb::global_control(tbb::global_control::max_allowed_parallelism, most_jobs);
  static auto* const arenas = new std::map<unsigned, tbb::task_arena>;
  static_cast<void>(limit);
  return arenas->try_emplace(jobs, static_cast<int>(jobs)).first->second;
}

// An order that TBB provides. ThreadSanitizer must be told, because the library is not built with it.
struct HandOver {
  void give() {
#if WARPSAN_THREAD_SANITIZER
    __tsan_release(this);
#endif
  }
  void take() {
#if WARPSAN_THREAD_SANITIZER
    __tsan_acquire(this);
#endif
  }
};

}  // namespace

void in_parallel(unsigned jobs, unsigned count, const std::function<void(unsigned)>& work) {
  if (count == 1) return work(0);
  static HandOver start;
  static HandOver end;
  const auto task = [&](unsigned worker) {
    start.take();
    work(worker);
    end.give();
  };
  start.give();
  arena_of(jobs).execute([&] { tbb::parallel_for(0U, count, task); });
  end.take();
}

ParallelGrid::ParallelGrid(const LaunchConfig& launch, const Schedule& schedule, BlockSource& source)
    : source_(source),
      blocks_(launch.grid.volume()),
      run_length_(std::clamp<std::uint64_t>(blocks_ / fewest_runs, 1, longest_run)),
      claim_length_((launch.kernel->traits & abi::trait::ordered_atomics) != 0 && !schedule.loose_order
                        ? 1
                        : run_length_),
      jobs_(schedule.jobs),
      loose_order_(schedule.loose_order),
      order_(schedule.first_blocks ? BlockOrder(blocks_, *schedule.first_blocks)
                                   : BlockOrder(blocks_, schedule.seed, launch.serial, run_length_)),
      workers_(blocks_ * launch.block.volume() < fewest_threads_to_share
                   ? 1
                   : std::min<std::uint64_t>(jobs_, blocks_)) {}

Grid::Outcome ParallelGrid::run() {
  in_parallel(jobs_, static_cast<unsigned>(workers_.size()), [&](unsigned worker) { work(worker); });
  if (needs_turns_) return Outcome::deadlocked;
  if (failed_) return Outcome::failed;
  return standstill_.waiting_blocks > 0 ? Outcome::deadlocked : Outcome::finished;
}

void ParallelGrid::work(unsigned worker) {
  Worker& self = workers_[worker];
  self.position = 0;
  const Clock::time_point start = Clock::now();
  for (std::uint64_t first;
       !source_.is_called_off() && (first = next_position_.fetch_add(claim_length_)) < blocks_;) {
    self.position = first;
    self.has_turn = false;
    BlockId id{};
    for (std::uint64_t position = first; position < std::min(blocks_, first + claim_length_); ++position) {
      id = position > first && order_.has_runs() ? BlockId{number(id) + 1} : order_[position];
      run_block(worker, id, position);
    }
    // Workers that mostly take turns are slower than one alone, since the data moves between their caches.
    if (worker > 0 && self.waited > shortest_long_wait && 3 * self.waited > Clock::now() - start) break;
  }
  self.position = UINT64_MAX;
  if (++departures_ + 1 == workers_.size()) source_.on_last_worker();
}

// Blocks after a failed one still run, so that the findings do not depend on the number of workers.
void ParallelGrid::run_block(unsigned worker, BlockId id, std::uint64_t position) {
  if (needs_turns_) return;
  Block& block = source_.start_block(worker, id, position, {});
  Block::Outcome outcome = block.run();
  for (unsigned polls = 0; outcome == Block::Outcome::polling && !source_.is_called_off() &&
                           !(loose_order_ && polls == most_polls);
       ++polls)
    outcome = block.run();
  if (loose_order_ && outcome != Block::Outcome::finished && outcome != Block::Outcome::failed)
    needs_turns_ = true;
  if (outcome == Block::Outcome::failed) failed_ = true;
  if (outcome == Block::Outcome::stalled) {
    const std::scoped_lock lock(standstill_mutex_);
    add_places(block, standstill_);
  }
  if (outcome != Block::Outcome::finished) block.abandon();
  source_.end_block(worker, block);
}

void ParallelGrid::take_turn(unsigned worker, Block& block) {
  Worker& self = workers_[worker];
  block.state().turns_to_skip = UINT32_MAX;
  if (self.has_turn || loose_order_) return;
  for (const Worker& other : workers_) {
    if (other.position >= self.position) continue;
    const Clock::time_point start = Clock::now();
    while (other.position < self.position) std::this_thread::yield();
    self.waited += Clock::now() - start;
  }
  self.has_turn = true;
}

}  // namespace warpsan::exec
