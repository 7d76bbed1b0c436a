#include "runtime/context/memory.h"

#include <utility>

#include "runtime/context/context.h"
#include "runtime/context/graphs/capture.h"
#include "runtime/session/session.h"

namespace warpsan::runtime {
namespace {

using Origin = AllocationNotes::Origin;

constexpr std::size_t pitch_alignment = 512;

std::uintptr_t address_of(const void* pointer) { return reinterpret_cast<std::uintptr_t>(pointer); }

std::string place_of(const abi::SourceLocation* where) {
  return where && where->file ? fmt::format(" at {}:{}", where->file, where->line) : "";
}

// A graph's memory counts, because a launch that is still queued may allocate it again.
bool is_usable(const Allocation& allocation) {
  return !allocation.freed || notes_on(allocation).origin == Origin::graph;
}

bool ends_with_reset(const Allocation& allocation, int device) {
  return !allocation.variable && allocation.device == device &&
         notes_on(allocation).origin != Origin::stream_ordered &&
         notes_on(allocation).origin != Origin::virtual_memory;
}

}  // namespace

AllocationNotes& notes_on(const Allocation& allocation) { return context().allocation_notes[&allocation]; }

Allocation& allocate(std::size_t size, MemoryKind kind, AllocationNotes notes) {
  Allocation* allocation = arena().allocate(size, kind, call_site());
  if (!allocation) {
    fail(cudaErrorMemoryAllocation, "{} bytes are wanted, and this machine can back and check {} more", size,
         arena().free_bytes());
  }
  allocation->device = current_device();
  notes.context = created_context();
  notes_on(*allocation) = std::move(notes);
  if (allocation->host_visible()) context().scheduler.expect_unseen_waits();
  if (allocation->host_visible() && call_site() != nullptr && call_site() == script_line() &&
      notes_on(*allocation).origin != Origin::framework)
    note("the script's own accesses to pinned and managed memory, as through NumPy, are not checked");
  return *allocation;
}

void release(Allocation& allocation, const abi::SourceLocation* where) {
  context().allocation_notes.erase(&allocation);
  arena().release(allocation, where);
}

void synchronize_and_release(Allocation& allocation) {
  require_no_strict_capture();
  const Held held(&allocation);
  context().scheduler.wait(context().scheduler.all_submitted());
  require(!held.is_freed(), "another thread has just freed this memory");
  release(allocation, call_site());
}

Allocation* locate(const void* pointer, std::size_t size, const char* role) {
  const std::uintptr_t address = address_of(pointer);
  require(pointer != nullptr, "{} is null", role);
  Allocation* allocation = arena().find(address);
  if (!allocation) {
    require(address - arena().begin() >= arena().reserved_bytes(),
            "{} is a device address that no allocation holds", role);
    return nullptr;
  }
  if (!is_usable(*allocation)) {
    fail(cudaErrorInvalidValue, "{} is in {}, which was freed{}", role, allocation->describe(),
         place_of(allocation->freed_at));
  }
  if (!allocation->contains(address, size)) {
    fail(cudaErrorInvalidValue, "{}, {} bytes from offset {}, does not fit in {}", role, size,
         static_cast<std::intptr_t>(address - allocation->address()), allocation->describe());
  }
  return allocation;
}

Allocation& locate_to_free(const void* pointer) {
  Allocation* allocation = locate(pointer, 0, "the pointer");
  require(allocation != nullptr, "the pointer is to host memory that CUDA did not allocate");
  const std::string name = allocation->describe();
  require(allocation->data == pointer, "the pointer is {} bytes into {}",
          address_of(pointer) - allocation->address(), name);
  const AllocationNotes& notes = notes_on(*allocation);
  require(!allocation->variable && allocation->kind != MemoryKind::heap && notes.origin != Origin::internal &&
              notes.origin != Origin::virtual_memory && notes.origin != Origin::framework,
          "{} cannot be freed by this call", name);
  require(!notes.free_is_queued, "{} has been freed already, in stream order", name);
  return *allocation;
}

Allocation& locate_symbol(const void* symbol) {
  Allocation* allocation = modules().find_symbol(symbol);
  require(allocation != nullptr, cudaErrorInvalidSymbol,
          "the symbol is not a __device__, __constant__ or __managed__ variable; pass the variable itself, "
          "not its address or its name");
  return *allocation;
}

bool Held::check_live(const Actor& user, Step& step) const {
  if (!is_freed()) return true;
  Finding finding{Kind::use_after_free};
  finding.at(user.site, "call", "queued here");
  if (allocation_->serial == serial_) {
    finding.message = fmt::format("{} touches {} after it was freed", user.name, allocation_->describe());
    finding.at(allocation_->freed_at, "free", "freed here");
  } else {
    finding.message = fmt::format("{} touches memory that was freed", user.name);
  }
  findings().report(std::move(finding));
  step.error = cudaErrorIllegalAddress;
  return false;
}

bool is_accessible(const Allocation& allocation, int device) {
  if (allocation.mapping == Mapped::accessible) return notes_on(allocation).accessors.contains(device);
  if (allocation.kind != MemoryKind::device || allocation.variable || allocation.device == device)
    return true;
  const auto& pool = notes_on(allocation).pool;
  return pool ? pool->accessors.contains(device)
              : device_at(device).settings.peers.contains(allocation.device);
}

void report_leaks(std::optional<int> device) {
  if (!options().enabled(Kind::leak) || context().scheduler.sticky_error() != 0) return;
  for (const Allocation* allocation : arena().live()) {
    if (allocation->variable || allocation->freed || allocation->kind == MemoryKind::registered) continue;
    if (notes_on(*allocation).origin == Origin::framework) continue;
    if (allocation->mapping != Mapped::no) continue;  // The handles of its memory are reported.
    if (device && !ends_with_reset(*allocation, *device)) continue;
    Finding finding{Kind::leak, fmt::format("{} is never freed", allocation->describe())};
    findings().report(std::move(finding.at(allocation->allocated_at, "allocation", "allocated here")));
  }
}

void release_all(int device) {
  for (Allocation* allocation : arena().live()) {
    if (ends_with_reset(*allocation, device)) release(*allocation, call_site());
  }
}

void release_owned(int device, const void* context) {
  for (Allocation* allocation : arena().live()) {
    const AllocationNotes& notes = notes_on(*allocation);
    if (ends_with_reset(*allocation, device) && notes.context == context && notes.origin != Origin::graph)
      release(*allocation, call_site());
  }
}

Allocation* find_usable(const void* pointer) {
  Allocation* allocation = arena().find(address_of(pointer));
  return allocation && is_usable(*allocation) && allocation->contains(address_of(pointer), 1) ? allocation
                                                                                              : nullptr;
}

void allocate_into(void** pointer, std::size_t size, MemoryKind kind, unsigned host_flags) {
  deref(pointer) = nullptr;
  require_no_strict_capture();
  if (size > 0) *pointer = allocate(size, kind, {.host_flags = host_flags}).data;
}

std::size_t allocate_pitched(void** pointer, const cudaExtent& extent) {
  const std::size_t pitch = (extent.width + pitch_alignment - 1) / pitch_alignment * pitch_alignment;
  std::size_t size = 0;
  const bool overflows = pitch < extent.width || __builtin_mul_overflow(pitch, extent.height, &size) ||
                         __builtin_mul_overflow(size, extent.depth, &size);
  require(!overflows, cudaErrorMemoryAllocation, "the size does not fit in 64 bits");
  allocate_into(pointer, size, MemoryKind::device);
  return pitch;
}

void free_device_memory(void* pointer) {
  require_no_strict_capture();
  if (!pointer) return;
  Allocation& allocation = locate_to_free(pointer);
  require(allocation.kind != MemoryKind::pinned, "pinned memory is freed by cudaFreeHost");
  require(allocation.kind != MemoryKind::registered, "registered memory is given back by cudaHostUnregister");
  notes_on(allocation).origin == Origin::ordinary ? synchronize_and_release(allocation)
                                                  : free_unordered(allocation);
}

void free_pinned_memory(void* pointer) {
  if (!pointer) return;
  Allocation& allocation = locate_to_free(pointer);
  require(allocation.kind == MemoryKind::pinned, "{} is not from cudaMallocHost or cudaHostAlloc",
          allocation.describe());
  synchronize_and_release(allocation);
}

void register_host_memory(void* pointer, std::size_t size, unsigned flags) {
  require_flags(flags, cudaHostRegisterPortable | cudaHostRegisterMapped | cudaHostRegisterIoMemory |
                           cudaHostRegisterReadOnly);
  require(pointer && size > 0 && size <= UINTPTR_MAX - address_of(pointer),
          "the range is null or empty, or wraps around");
  require(address_of(pointer) - arena().begin() >= arena().reserved_bytes(),
          "CUDA itself allocated this memory");
  Allocation* allocation = arena().adopt(pointer, size, call_site());
  require(allocation != nullptr, cudaErrorHostMemoryAlreadyRegistered,
          "part of the range is registered already");
  allocation->device = current_device();
  allocation->read_only = (flags & cudaHostRegisterReadOnly) != 0;
  notes_on(*allocation) = {.host_flags = flags, .context = created_context()};
  context().watched_host_memory.add_registered(*allocation);
  context().scheduler.expect_unseen_waits();
}

void unregister_host_memory(void* pointer) {
  Allocation* allocation = find_usable(pointer);
  require(allocation && allocation->kind == MemoryKind::registered && allocation->data == pointer,
          cudaErrorHostMemoryNotRegistered, "cudaHostRegister was not given this pointer");
  synchronize_and_release(*allocation);
}

void require_managed(const void* pointer, std::size_t size) {
  const Allocation* allocation = locate(pointer, size, "the range");
  require(allocation && allocation->kind == MemoryKind::managed, "the range is not managed memory");
}

void enqueue_hint(cudaStream_t handle) {
  const auto stream = stream_of(handle);
  if (!is_capturing(*stream)) stream->queue.follow(stream->queue.end());
}

}  // namespace warpsan::runtime
