#include "runtime/launch/checkpoint.h"

#include <algorithm>
#include <cstring>

#include "exec/grid/parallel_grid.h"

namespace warpsan {

bool KernelHistory::is_worth_saving(std::size_t bytes, const LaunchConfig& launch) const {
  // A byte is copied in a fraction of a nanosecond. A first launch is taken to be a long one.
  constexpr double assumed_nanoseconds_per_thread = 1024;
  constexpr double least_assumed_nanoseconds = 64 << 20;
  const auto threads = static_cast<double>(launch.grid.volume() * launch.block.volume());
  const double nanoseconds = nanoseconds_per_thread > 0 ? threads * nanoseconds_per_thread
                                                        : std::max(threads * assumed_nanoseconds_per_thread,
                                                                   least_assumed_nanoseconds);
  return static_cast<double>(std::max(bytes, saved_bytes)) <= 4 * nanoseconds;
}

void Checkpoint::save(Allocation& allocation, unsigned jobs) {
  add(allocation.data, allocation.size, jobs);
  if (!allocation.wholly_written) add(allocation.written_bits, round_up(allocation.size, 8) / 8, jobs);
}

void Checkpoint::add(void* original, std::size_t size, unsigned jobs) {
  constexpr std::size_t smallest_share = std::size_t{256} << 10;
  if (buffers_.empty() || used_ + size > buffers_.back().size()) {
    buffers_.emplace_back(2 * (size + (buffers_.empty() ? smallest_share : buffers_.back().size())));
    used_ = 0;
  }
  std::byte* saved = buffers_.back().data() + used_;
  used_ += size;
  copies_.push_back({original, size, saved});
  const auto shares = static_cast<unsigned>(std::clamp<std::size_t>(size / smallest_share, 1, jobs));
  exec::in_parallel(jobs, shares, [&](unsigned share) {
    const std::size_t first = size * share / shares;
    std::memcpy(saved + first, static_cast<std::byte*>(original) + first,
                size * (share + 1) / shares - first);
  });
}

void Checkpoint::restore() const {
  for (const Copy& copy : copies_) std::memcpy(copy.original, copy.saved, copy.size);
}

std::size_t Checkpoint::clear() {
  std::size_t bytes = 0;
  for (const Copy& copy : copies_) bytes += copy.size;
  copies_.clear();
  if (buffers_.size() > 1) buffers_.erase(buffers_.begin(), buffers_.end() - 1);
  used_ = 0;
  return bytes;
}

}  // namespace warpsan
