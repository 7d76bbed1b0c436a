#include "mpi/runtime/buffers_in_use.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "runtime/context/context.h"
#include "runtime/context/undefined.h"
#include "runtime/session/session.h"

namespace warpsan::mpi {
namespace {

using runtime::context;

constexpr std::uintptr_t null_page_size = 4096;

bool writes(const Touch& touch) { return (touch.flags & abi::access::writes) != 0; }

std::uintptr_t end_of(const Touch& touch) { return touch.address + touch.size; }

std::optional<Finding> find_bad_address(const Actor& actor, const Touch& touch,
                                        const Allocation* allocation) {
  const char* verb = writes(touch) ? "writes" : "reads";
  Finding finding{Kind::invalid_pointer};
  finding.at(actor.site, writes(touch) ? "write" : "read", fmt::format("by {}", actor.name));
  if (allocation == nullptr) {
    if (touch.address >= null_page_size && touch.address - arena().begin() >= arena().reserved_bytes())
      return std::nullopt;
    finding.message = fmt::format(
        "{} {} through {}", actor.name, verb,
        touch.address < null_page_size ? "a null pointer" : "a device address that no allocation holds");
    return finding;
  }
  if (allocation->freed) {
    finding.kind = Kind::use_after_free;
    finding.message = fmt::format("{} {} {} after it was freed", actor.name, verb, allocation->describe());
    finding.at(allocation->freed_at, "free", "freed here");
  } else if (!allocation->contains(touch.address, touch.size)) {
    finding.kind = Kind::out_of_bounds;
    finding.message = fmt::format(
        "{} {} {} bytes at offset {}, which is outside {}", actor.name, verb, touch.size,
        static_cast<std::intptr_t>(touch.address - allocation->address()), allocation->describe());
    finding.why = "MPI counts elements of the datatype, not bytes";
  } else {
    return std::nullopt;
  }
  finding.at(allocation->allocated_at, "allocation", "allocated here");
  return finding;
}

// Calls visit(offset, size) for each run of uninitialised bytes.
template <class Visit>
void for_each_hole(Allocation& allocation, const Touch& touch, Visit visit) {
  allocation.prepare_to_read();
  if (allocation.wholly_written) return;
  const std::size_t end = end_of(touch) - allocation.address();
  for (std::size_t at = end - touch.size; (at = allocation.next_undefined(at, end)) < end;) {
    const std::size_t first = at;
    while (at < end && !allocation.is_initialized(at)) ++at;
    visit(first, at - first);
  }
}

void report_uninitialized(const Actor& actor, const Allocation& allocation, std::size_t offset,
                          std::size_t size) {
  if (const ByteShadow shadow = allocation.shadow_at(offset); !shadow.is_fresh())
    return runtime::report_use(shadow, actor.site, fmt::format("{} sends the undefined value", actor.name));
  Finding finding{Kind::uninitialized_read,
                  fmt::format("{} reads {} bytes at offset {} of {}, which nothing has written", actor.name,
                              size, offset, allocation.describe())};
  finding.why = "a fresh allocation holds whatever was there before, even if that is often zero";
  findings().report(std::move(finding.at(actor.site, "read", fmt::format("read by {}", actor.name))));
}

}  // namespace

BuffersInUse::BuffersInUse(const Actor& actor, std::vector<Touch> touches, Use use)
    : actor_(actor), pageable_{actor} {
  Scheduler& scheduler = context().scheduler;
  std::unique_lock lock(scheduler.mutex(), std::defer_lock);
  std::vector<Touch> visible;
  for (Touch& touch : touches) {
    Allocation* allocation = arena().find(touch.address);
    if (allocation != nullptr && !lock) {
      lock.lock();
      // A program that races then sends what it expects to, and gets that one finding.
      scheduler.run_ready_work();
    }
    if (allocation != nullptr && allocation->kind == MemoryKind::registered)
      touch.size = std::min(touch.size, allocation->address() + allocation->size - touch.address);
    if (std::optional<Finding> bad = find_bad_address(actor, touch, allocation)) {
      if (!options().enabled(bad->kind)) continue;
      findings().report(std::move(*bad));
      std::fflush(nullptr);
      std::_Exit(EXIT_FAILURE);
    }
    (allocation != nullptr ? visible : pageable_.touches).push_back(touch);
    if (allocation != nullptr && (allocations_.empty() || allocations_.back().first != allocation))
      allocations_.emplace_back(allocation, allocation->serial);
  }

  if (!visible.empty()) {
    check_contents(visible, use);
    Position position;
    scheduler.submit(runtime::instant_work(actor,
                                           [visible = std::move(visible)](Step& step) {
                                             if (step.keep_footprint) step.touches = visible;
                                           }),
                     position);
    end_ = position.clock;
  }
  if (lock) lock.unlock();
  for (const Touch& touch : pageable_.touches) context().watched_host_memory.check(actor, touch);
  if (use.outlasts_call && !pageable_.touches.empty() && options().enabled(Kind::stream_race)) {
    std::ranges::sort(pageable_.touches, {}, &Touch::address);
    context().watched_host_memory.add(pageable_);
    is_watched_ = true;
  }
}

BuffersInUse::~BuffersInUse() {
  if (is_watched_) context().watched_host_memory.remove(pageable_);
  if (allocations_.empty()) return;
  const std::lock_guard lock(context().scheduler.mutex());
  context().scheduler.wait(end_);
  for (const auto& [allocation, serial] : allocations_) {
    if (!allocation->freed || allocation->serial != serial) continue;
    Finding finding{Kind::use_after_free, fmt::format("{} is freed while {} may still use it",
                                                      allocation->describe(), actor_.name)};
    finding.at(allocation->freed_at, "free", "freed here").at(actor_.site, "call", "started here");
    finding.fix = "complete the request with MPI_Wait first";
    findings().report(std::move(finding));
  }
}

// What is read comes first in `touches`, so a buffer that is used in place is checked before it is marked.
void BuffersInUse::check_contents(const std::vector<Touch>& touches, const Use& use) {
  bool has_reported = false;
  std::size_t position = 0;
  for (const Touch& touch : touches) {
    Allocation& allocation = *arena().find(touch.address);
    const std::size_t start = touch.address - allocation.address();
    if (!writes(touch)) {
      for_each_hole(allocation, touch, [&](std::size_t offset, std::size_t size) {
        if (size >= std::min(use.shortest_hole, touch.size) && !std::exchange(has_reported, true))
          report_uninitialized(actor_, allocation, offset, size);
      });
      continue;
    }
    allocation.prepare_to_read();
    if (use.may_stop_short)
      for_each_hole(allocation, touch, [&](std::size_t offset, std::size_t size) {
        holes_.push_back({&allocation, offset, size, position + offset - start});
      });
    if (!allocation.wholly_written) allocation.mark_written(start, touch.size);
    position += touch.size;
  }
}

void BuffersInUse::stop_after(std::size_t bytes) {
  if (!pageable_.touches.empty()) return;  // The positions do not count those bytes.
  for (const Hole& hole : holes_) {
    Allocation& allocation = *hole.allocation;
    if (allocation.freed || bytes >= hole.position + hole.size) continue;
    if (allocation.wholly_written.exchange(false)) allocation.mark_written(0, allocation.size);
    allocation.initialized_start = 0;
    for (std::size_t at = hole.offset + bytes - std::min(bytes, hole.position); at < hole.offset + hole.size;
         ++at)
      allocation.written_bits[at / 8] &= ~(1U << at % 8);
  }
}

bool is_device_visible(const void* address) {
  return arena().find(reinterpret_cast<std::uintptr_t>(address)) != nullptr;
}

void assume_unseen_writes() { arena().stop_poisoning(); }

bool has_queued_host_functions() {
  const std::lock_guard lock(context().scheduler.mutex());
  return context().scheduler.has_host_functions();
}

}  // namespace warpsan::mpi
