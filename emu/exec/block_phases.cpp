// Runs a block whose kernel is split into phases: loops over all its threads, with a barrier between each
// two.
#include <utility>

#include "exec/block.h"

namespace warpsan::exec {
namespace {

[[gnu::tls_model("initial-exec")]] thread_local Block* starting = nullptr;

}  // namespace

void Block::start_phases() {
  const abi::Kernel& kernel = *launch_->kernel;
  const std::size_t uniform_bytes = round_up(kernel.uniform_bytes, 256);
  const std::size_t bytes = 2 * uniform_bytes + kernel.frame_bytes;
  if (phase_memory_.size() < bytes) phase_memory_ = Pages(bytes);
  std::byte* memory = phase_memory_.data();
  state_.phase = {.warp_order = warp_order_.data(),
                  .lane_order = lane_order_,
                  .first_turn = 0,
                  .thread_count = thread_count_,
                  .next = 0,
                  .uniform_in = memory,
                  .uniform_out = memory + uniform_bytes,
                  .frames = memory + 2 * uniform_bytes};
  phase_ = 0;
}

Block::Outcome Block::run_phases() {
  worker_.adopt_caller();
  do {
    starting = this;
    interruption_ = Outcome::finished;
    phases_fiber_.create(Stack::take(stack_bytes_), phases_entry);
    worker_.switch_to(phases_fiber_);
  } while (interruption_ == Outcome::failed && state_.phase.first_turn < warp_count_ * abi::warp_size);
  return failed_ ? Outcome::failed : Outcome::finished;
}

void Block::phases_entry(boost::context::detail::transfer_t from) {
  Fiber::entered(from);
  Block& block = *starting;
  const abi::Kernel& kernel = *block.launch_->kernel;
  abi::PhaseState& state = block.state_.phase;
  for (;;) {
    kernel.phases.first[block.phase_].run(block.threads_.data(), block.launch_->parameters.data());
    // As on fibers, nobody passes the barrier that a failed thread does not reach.
    if (state.next == 0 || block.failed_) block.phases_fiber_.leave_for(block.worker_);
    block.phase_ = state.next;
    state.uniform_out = const_cast<std::byte*>(std::exchange(state.uniform_in, state.uniform_out));
    const std::uint64_t site = kernel.module->site_base + kernel.phases.first[block.phase_].barrier_site;
    block.observer_->on_block_barrier(block.live_, static_cast<SiteId>(site));
  }
}

// The loop's frame is lost with the thread, so the phase starts again at the next turn.
void Block::resume_phase_after(ThreadId failed) {
  const auto thread_of = [&](unsigned turn) {
    return thread_at(warp_order_[turn / abi::warp_size], turn % abi::warp_size ^ lane_order_);
  };
  while (thread_of(state_.phase.first_turn++) != failed) {
  }
  interruption_ = Outcome::failed;
  phases_fiber_.leave_for(worker_);
}

}  // namespace warpsan::exec
