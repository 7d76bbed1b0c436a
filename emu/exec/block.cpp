#include "exec/block.h"

#include <algorithm>
#include <cstdlib>
#include <numeric>

#include "model/options.h"

namespace warpsan::exec {
namespace {

// CPU frames are larger than a GPU's, so recursion gets far more than cudaLimitStackSize grants.
constexpr std::size_t stack_limit_factor = 16;
constexpr std::size_t least_recursion_bytes = std::size_t{256} << 10;
constexpr std::size_t spill_bytes = std::size_t{16} << 10;

}  // namespace

void Block::start(const LaunchConfig& launch, BlockId id, std::uint64_t seed, Preemption preemption) {
  launch_ = &launch;
  id_ = id;
  preemption_ = preemption;
  random_ = Random(mix(seed) + launch.serial, number(id));
  failed_ = false;
  clock_ = 0;
  state().turns_to_skip = 0;

  frame_bytes_ = launch.kernel->local_bytes + spill_bytes;
  stack_bytes_ = 2 * frame_bytes_;
  if ((launch.kernel->traits & abi::trait::deep_stack) != 0)
    stack_bytes_ += std::max(least_recursion_bytes, stack_limit_factor * launch.stack_limit);

  const Dim3 place = launch.grid.at(number(id));
  std::ranges::copy(std::array{place.x, place.y, place.z}, state().index);
  std::ranges::copy(std::array{launch.grid.x, launch.grid.y, launch.grid.z}, state().grid_dim);
  shape_threads();

  live_warps_ = warp_count_;
  live_.fill(0);
  for (unsigned warp = 0; warp < warp_count_; ++warp) live_[warp] = whole_warp(warp);
  order_threads(seed);
  prepare();
}

void Block::shape_threads() {
  const Dim3& block = launch_->block;
  const std::array shape{block.x, block.y, block.z};
  if (std::ranges::equal(shape, state().dim)) return;
  std::ranges::copy(shape, state().dim);
  thread_count_ = static_cast<unsigned>(block.volume());
  warp_count_ = (thread_count_ + abi::warp_size - 1) / abi::warp_size;
  threads_.resize(thread_count_);
  for (std::uint32_t linear = 0; linear < thread_count_; ++linear) {
    const Dim3 place = block.at(linear);
    threads_[linear] = {&state(), {place.x, place.y, place.z}, linear, 0, 0, 0, 0, nullptr};
  }
  fit_to_threads();
}

// Seed 0 runs warps and lanes in index order, one seed in reverse, and the others in an order of their own.
void Block::order_threads(std::uint64_t seed) {
  const std::span order(warp_order_.data(), warp_count_);
  std::iota(order.begin(), order.end(), 0);
  unsigned lane_order = 0;
  if (seed == reverse_order_seed) {
    std::ranges::reverse(order);
    lane_order = abi::warp_size - 1;
  } else if (seed != 0) {
    random_.shuffle(order);
    lane_order = random_.below(abi::warp_size);
  }
  ready_.start(lane_order);
}

void Block::offer_turn() {
  // A thread that only waits gives up its turn in any case.
  if (running->stuck_in != nullptr) return;
  if (preemption_.block != 0 && random_.below(preemption_.block) == 0) preempt_block();
  if (preemption_.thread != 0 && random_.below(preemption_.thread) == 0) preempt_fiber();
}

// Time passes only when a thread looks, and ever faster, so that a wait of milliseconds is short.
std::uint64_t Block::read_clock() { return clock_ += 16 + std::min<std::uint64_t>(clock_ >> 12, 1 << 14); }

void Block::fail_thread(ThreadId thread) {
  failed_ = true;
  drop_failed_thread(thread);
  std::abort();
}

bool Block::on_own_stack(const void* address, std::size_t size) const {
  const auto* frames = static_cast<const std::byte*>(__builtin_frame_address(0));
  const auto* first = static_cast<const std::byte*>(address);
  const std::byte* top = current_fiber().stack().top;
  return first >= frames && first <= top && size <= static_cast<std::size_t>(top - first);
}

void Block::report(Misuse::Kind kind, ThreadId thread, ThreadId other) {
  observer_.on_misuse({kind, status(thread), status(other)});
}

}  // namespace warpsan::exec
