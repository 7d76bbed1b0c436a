#include "streams/waits_of_threads.h"

#include <atomic>

#include "abi/host.h"

std::uint64_t __warpsan_waits = 0;
thread_local std::uint64_t __warpsan_waits_seen = UINT64_MAX;

namespace warpsan {

void WaitsOfThreads::add(Operation operation) {
  constexpr std::size_t operations_kept = 16;
  operations_.push_back(std::move(operation));
  if (operations_.size() > operations_kept) operations_.pop_front();
}

void WaitsOfThreads::note_wait(const StreamClock& clock) {
  if (operations_.empty()) return;
  threads_[std::this_thread::get_id()].waited.join(clock);
  for (Operation& operation : operations_)
    if (operation.wait == 0 && clock.covers(operation.epoch))
      operation.wait = ++std::atomic_ref(__warpsan_waits);
}

std::vector<const WaitsOfThreads::Operation*> WaitsOfThreads::unknown() const {
  std::vector<const Operation*> found;
  const auto own = threads_.find(std::this_thread::get_id());
  for (const Operation& operation : operations_) {
    const bool knows =
        own != threads_.end() && (own->second.uses_flags || own->second.waited.covers(operation.epoch));
    if (operation.wait > __warpsan_waits_seen && !knows) found.push_back(&operation);
  }
  return found;
}

}  // namespace warpsan
