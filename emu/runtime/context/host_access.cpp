#include "runtime/context/host_access.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <utility>

#include "abi/host.h"
#include "check/describe/stream_report.h"
#include "runtime/context/context.h"
#include "runtime/context/undefined.h"
#include "runtime/session/session.h"

WarpsanAddressRange __warpsan_watched[2];

namespace warpsan::runtime {
namespace {

[[gnu::constructor]] void watch_arena() {
  __warpsan_watched[0] = {arena().begin(), arena().reserved_bytes()};
}

bool writes(const Touch& touch) { return (touch.flags & abi::access::writes) != 0; }

std::uintptr_t end_address(const Touch& touch) { return touch.address + touch.size; }

Finding describe_bad_access(const Touch& touch, const Allocation* allocation) {
  const char* access = writes(touch) ? "write" : "read";
  Finding finding{Kind::invalid_pointer};
  finding.at(touch.where, access, "on the host");
  if (!allocation) {
    finding.message = fmt::format("host {} of a device address that no allocation holds", access);
    return finding;
  }
  finding.picture =
      MemoryMap{.object = allocation->describe(),
                .size = allocation->size,
                .freed = allocation->freed,
                .operation = fmt::format("host {}", access),
                .access = {static_cast<std::int64_t>(touch.address - allocation->address()), touch.size}};
  if (!allocation->host_visible()) {
    finding.message = fmt::format("host {} of device memory, in {}", access, allocation->describe());
    finding.why = "the host cannot address device memory";
    finding.fix = "copy it with cudaMemcpy, or allocate it with cudaMallocManaged";
  } else if (allocation->freed) {
    finding.kind = Kind::use_after_free;
    finding.message = fmt::format("host {} of {} after it was freed", access, allocation->describe());
    finding.at(allocation->freed_at, "free", "freed here");
  } else {
    finding.kind = Kind::out_of_bounds;
    finding.message = fmt::format("host {} of {} bytes at offset {} is outside {}", access, touch.size,
                                  static_cast<std::intptr_t>(touch.address - allocation->address()),
                                  allocation->describe());
  }
  finding.at(allocation->allocated_at, "allocation", "allocated here");
  return finding;
}

// The access must not happen, and compiled code cannot skip it, so the program ends here.
[[gnu::cold]] void reject(const Touch& touch, const Allocation* allocation) {
  Finding finding = describe_bad_access(touch, allocation);
  if (!options().enabled(finding.kind)) return;
  findings().report(std::move(finding));
  std::fflush(nullptr);
  std::_Exit(EXIT_FAILURE);
}

// The allocations that this thread has lately found no work to be concerned with. A loop over them needs no
// lock and no search of the arena.
class QuietAllocations {
 public:
  [[nodiscard]] Allocation* holding(std::uintptr_t address, std::size_t size) const {
    for (const Held& held : entries_) {
      if (!held.get() || !held.get()->contains(address, size) || held.is_freed()) continue;
      return scheduler_->submitted_count() == submitted_ ? held.get() : nullptr;
    }
    return nullptr;
  }

  void add(Allocation& allocation, const Scheduler& scheduler) {
    if (scheduler.submitted_count() != submitted_) entries_ = {};
    scheduler_ = &scheduler;
    submitted_ = scheduler.submitted_count();
    std::shift_right(entries_.begin(), entries_.end(), 1);
    entries_.front() = Held(&allocation);
  }

 private:
  std::array<Held, 16> entries_{};
  const Scheduler* scheduler_ = nullptr;
  std::uint64_t submitted_ = 0;
};

constinit thread_local QuietAllocations quiet;
constinit thread_local bool ignores_accesses = false;

void follow_values(Allocation& allocation, const Touch& touch) {
  const std::size_t offset = touch.address - allocation.address();
  if (allocation.holds_undefined && (touch.flags & abi::access::reads) != 0) [[unlikely]]
    check_arrival(allocation, offset, touch.size, touch.where, "the host reads");
  if (writes(touch)) allocation.prepare_to_write(offset, touch.size);
}

[[gnu::noinline]] void check_fully(Touch touch) {
  if (touch.size == 0 || ignores_accesses) return;
  Allocation* allocation = arena().find(touch.address);
  if (touch.address - __warpsan_watched[0].begin >= __warpsan_watched[0].size) {
    if (!allocation) return context().watched_host_memory.check(Actor(), touch);
    // The host's own memory goes on beyond the part that it registered.
    touch.size = std::min(touch.size, allocation->address() + allocation->size - touch.address);
  } else if (!allocation || !allocation->host_visible() || allocation->freed ||
             !allocation->contains(touch.address, touch.size)) {
    return reject(touch, allocation);
  }

  Scheduler& scheduler = context().scheduler;
  const std::lock_guard lock(scheduler.mutex());
  if (scheduler.concerns_host(allocation->address(), allocation->address() + allocation->size)) {
    scheduler.expect_unseen_waits();
    touch.where = modules().lasting(touch.where);
    scheduler.host_access(touch);
  } else {
    quiet.add(*allocation, scheduler);
  }
  follow_values(*allocation, touch);
}

}  // namespace

void WatchedHostMemory::add_registered(const Allocation& allocation) {
  const std::lock_guard lock(mutex_);
  registered_begin_ = std::min(registered_begin_, allocation.address());
  registered_end_ = std::max(registered_end_, allocation.address() + allocation.size);
  publish();
}

void WatchedHostMemory::add(const InUse& buffers) {
  const std::lock_guard lock(mutex_);
  in_use_.push_back(&buffers);
  publish();
}

void WatchedHostMemory::remove(const InUse& buffers) {
  const std::lock_guard lock(mutex_);
  std::erase(in_use_, &buffers);
  publish();
}

void WatchedHostMemory::check(const Actor& actor, const Touch& touch) {
  if (!has_buffers_in_use_.load(std::memory_order_relaxed)) return;
  // A loop over the buffer would otherwise word the same finding for each element.
  static thread_local std::pair<const abi::SourceLocation*, const abi::SourceLocation*> reported;
  const std::lock_guard lock(mutex_);
  for (const InUse* buffers : in_use_) {
    auto used = std::ranges::upper_bound(buffers->touches, touch.address, {}, end_address);
    for (; used != buffers->touches.end() && used->address < end_address(touch); ++used) {
      if (!writes(*used) && !writes(touch)) continue;
      const std::pair sites(used->where, touch.where);
      if (std::exchange(reported, sites) != sites || touch.where == nullptr)
        findings().report(describe_stream_race({buffers->user, *used}, {actor, touch}, arena()));
      break;
    }
  }
}

// Host code knows one range that spans it all, and reads that without a lock. As it grows, its start moves
// last.
void WatchedHostMemory::publish() {
  has_buffers_in_use_ = !in_use_.empty();
  std::uintptr_t begin = registered_begin_, end = registered_end_;
  for (const InUse* buffers : in_use_) {
    begin = std::min(begin, buffers->touches.front().address);
    end = std::max(end, end_address(buffers->touches.back()));
  }
  __atomic_store_n(&__warpsan_watched[1].size, begin < end ? end - begin : 0, __ATOMIC_RELAXED);
  __atomic_store_n(&__warpsan_watched[1].begin, begin, __ATOMIC_RELEASE);
}

void ignore_host_accesses(bool ignore) { ignores_accesses = ignore; }

}  // namespace warpsan::runtime

void __warpsan_host_access(const void* address, std::uint64_t size, std::uint32_t flags,
                           const warpsan::abi::SourceLocation* where) {
  using namespace warpsan::runtime;
  const warpsan::Touch touch{reinterpret_cast<std::uintptr_t>(address), size, flags, where};
  warpsan::Allocation* allocation = quiet.holding(touch.address, size);
  allocation ? follow_values(*allocation, touch) : check_fully(touch);
}

void __warpsan_pointer_derived(const void* origin, const void* result) {
  warpsan::arena().note_derived_pointer(reinterpret_cast<std::uintptr_t>(origin),
                                        reinterpret_cast<std::uintptr_t>(result));
}
