#include "streams/touch_buffer.h"

#include <algorithm>
#include <tuple>
#include <utility>

namespace warpsan {
namespace {

// A loop's accesses alternate between a few sites, so the run to extend is among the last few.
constexpr std::size_t runs_to_try = 8;
constexpr std::size_t smallest_to_compact = 4096;

bool extend(Touch& run, const Touch& touch) {
  if (run.where != touch.where || run.flags != touch.flags) return false;
  if (touch.address > run.address + run.size || run.address > touch.address + touch.size) return false;
  const std::uintptr_t end = std::max(run.address + run.size, touch.address + touch.size);
  run.address = std::min(run.address, touch.address);
  run.size = end - run.address;
  return true;
}

}  // namespace

void TouchBuffer::add(const Touch& touch) {
  for (std::size_t back = 1; back <= std::min(runs_to_try, touches_.size()); ++back) {
    if (extend(touches_[touches_.size() - back], touch)) return;
  }
  touches_.push_back(touch);
  if (touches_.size() > std::max(smallest_to_compact, 2 * compacted_size_)) compact();
}

std::vector<Touch> TouchBuffer::take() {
  compacted_size_ = 0;
  return std::exchange(touches_, {});
}

void TouchBuffer::compact() {
  std::ranges::sort(touches_, {}, [](const Touch& t) { return std::tuple(t.where, t.flags, t.address); });
  std::size_t last = 0;
  for (const Touch& touch : touches_) {
    if (!extend(touches_[last], touch)) touches_[++last] = touch;
  }
  touches_.resize(last + 1);
  compacted_size_ = touches_.size();
}

}  // namespace warpsan
