// The checks of the host's own accesses to memory that kernels can address.
#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "abi/host.h"
#include "api/cudart/memory.h"
#include "mpi/runtime/buffers_in_use.h"
#include "runtime/context/modules.h"
#include "runtime/session/session.h"

WarpsanAddressRange __warpsan_watched[2];

namespace warpsan::api {
namespace {

[[gnu::constructor]] void watch_arena() {
  __warpsan_watched[0] = {arena().begin(), arena().reserved_bytes()};
}

Finding describe_bad_access(const Touch& touch, const Allocation* allocation) {
  const char* access = (touch.flags & abi::access::writes) != 0 ? "write" : "read";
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

void note_write(Allocation& allocation, const Touch& touch) {
  if ((touch.flags & abi::access::writes) != 0)
    allocation.prepare_to_write(touch.address - allocation.address(), touch.size);
}

[[gnu::noinline]] void check_fully(Touch touch) {
  if (touch.size == 0 || ignores_accesses) return;
  Allocation* allocation = arena().find(touch.address);
  if (touch.address - __warpsan_watched[0].begin >= __warpsan_watched[0].size) {
    if (!allocation) return Loan::check_pageable(Actor(), touch);
    // The host's own memory goes on beyond the part that it registered.
    touch.size = std::min(touch.size, allocation->address() + allocation->size - touch.address);
  } else if (!allocation || !allocation->host_visible() || allocation->freed ||
             !allocation->contains(touch.address, touch.size)) {
    return reject(touch, allocation);
  }

  Scheduler& scheduler = state().scheduler;
  const std::lock_guard lock(scheduler.mutex());
  if (scheduler.concerns_host(allocation->address(), allocation->address() + allocation->size)) {
    scheduler.expect_unseen_waits();
    scheduler.host_access(touch);
  } else {
    quiet.add(*allocation, scheduler);
  }
  note_write(*allocation, touch);
}

struct Span {
  std::uintptr_t begin = UINTPTR_MAX;
  std::uintptr_t end = 0;
};

constinit std::mutex spans_mutex;
constinit Span registered, lent;

// Other threads read the range without a lock. As it grows, its start moves last.
void publish_spans() {
  const std::uintptr_t begin = std::min(registered.begin, lent.begin),
                       end = std::max(registered.end, lent.end);
  __atomic_store_n(&__warpsan_watched[1].size, begin < end ? end - begin : 0, __ATOMIC_RELAXED);
  __atomic_store_n(&__warpsan_watched[1].begin, begin, __ATOMIC_RELEASE);
}

}  // namespace

void watch_registered(const Allocation& allocation) {
  const std::lock_guard lock(spans_mutex);
  registered = {std::min(registered.begin, allocation.address()),
                std::max(registered.end, allocation.address() + allocation.size)};
  publish_spans();
}

void watch_lent(std::uintptr_t begin, std::uintptr_t end) {
  const std::lock_guard lock(spans_mutex);
  lent = {begin, end};
  publish_spans();
}

void ignore_host_accesses(bool ignore) { ignores_accesses = ignore; }

}  // namespace warpsan::api

void __warpsan_host_access(const void* address, std::uint64_t size, std::uint32_t flags,
                           const warpsan::abi::SourceLocation* where) {
  using namespace warpsan::api;
  const warpsan::Touch touch{reinterpret_cast<std::uintptr_t>(address), size, flags, where};
  warpsan::Allocation* allocation = quiet.holding(touch.address, size);
  allocation ? note_write(*allocation, touch) : check_fully(touch);
}
