#include "runtime/launch/checkpoint.h"

#include <sys/mman.h>

#include <algorithm>
#include <atomic>
#include <cstring>
#include <new>
#include <thread>
#include <utility>

#include "memory/pages.h"
#include "model/sanitizers.h"

namespace warpsan {
namespace {

constexpr std::uint8_t unsaved = 0;
constexpr std::uint8_t being_saved = 1;
constexpr std::size_t first_slab_bytes = std::size_t{256} << 10;
constexpr std::size_t later_slab_bytes = std::size_t{8} << 20;

}  // namespace

// Workers that take small pages by the thousand wait for each other in the system. So all slabs but the first
// have huge ones.
Checkpoint::Part& Checkpoint::Log::add() {
  if (used == parts.size()) {
    const std::size_t bytes = slabs.empty() ? first_slab_bytes : later_slab_bytes;
    std::byte* slab = slabs.emplace_back(bytes).data();
    if (bytes == later_slab_bytes) madvise(slab, bytes, MADV_HUGEPAGE);
    for (std::size_t n = 0; n < bytes / sizeof(Part); ++n)
      parts.push_back(new (slab + n * sizeof(Part)) Part);
  }
  return *parts[used++];
}

void Checkpoint::start(std::uint64_t launch, unsigned workers) {
  clear();
  launch_ = launch;
  if (logs_.size() < workers) logs_.resize(workers);
}

std::uint8_t* Checkpoint::parts_of(Allocation& allocation) {
  allocation.saved_parts.resize(
      std::max(allocation.saved_parts.size(), allocation.size / abi::saved_part_size + 1));
  if (!allocation.holds_undefined) all_defined_.push_back(&allocation);
  return allocation.saved_parts.data();
}

void Checkpoint::save(Allocation& allocation, std::size_t offset, std::size_t bytes, unsigned worker) {
  const std::size_t end = std::min(offset + bytes, allocation.size);
  for (offset -= offset % abi::saved_part_size; offset < end; offset += abi::saved_part_size) {
    const std::atomic_ref<std::uint8_t> state(allocation.saved_parts[offset / abi::saved_part_size]);
    if (std::uint8_t expected = unsaved; !state.compare_exchange_strong(expected, being_saved)) {
      while (state.load(std::memory_order_acquire) != abi::Region::saved) std::this_thread::yield();
      continue;
    }
    Part& part = logs_[worker].add();
    part.allocation = &allocation;
    part.offset = offset;
    part.size = std::min(abi::saved_part_size, allocation.size - offset);
    part.has_marks = !allocation.wholly_written;
    const ProgramsOwnAccess unseen;
    std::memcpy(part.bytes.data(), allocation.data + offset, part.size);
    if (part.has_marks)
      std::memcpy(part.marks.data(), allocation.written_bits + offset / 8, round_up(part.size, 8) / 8);
    state.store(abi::Region::saved, std::memory_order_release);
  }
}

void Checkpoint::restore() const {
  for (Allocation* allocation : all_defined_) allocation->forget_undefined();
  for (const Log& log : logs_)
    for (std::size_t n = 0; n < log.used; ++n) {
      const Part& part = *log.parts[n];
      Allocation& allocation = *part.allocation;
      std::memcpy(allocation.data + part.offset, part.bytes.data(), part.size);
      if (!part.has_marks) {
        if (!allocation.wholly_written) allocation.mark_written(part.offset, part.size);
        continue;
      }
      std::memcpy(allocation.written_bits + part.offset / 8, part.marks.data(), round_up(part.size, 8) / 8);
    }
}

void Checkpoint::clear() {
  launch_ = 0;
  all_defined_.clear();
  for (Log& log : logs_)
    for (; log.used > 0; --log.used) {
      const Part& part = *log.parts[log.used - 1];
      part.allocation->saved_parts[part.offset / abi::saved_part_size] = unsaved;
    }
}

}  // namespace warpsan
