// All memory that kernels can address, in one reserved range of addresses.
//
// Invariant: every allocation sits inside a slot with unused addresses on both sides, and a freed slot is
// reused only after a long quarantine. So a stray address still leads to the allocation that it came from.
//
// Every member may be called from any thread; `find` takes no lock for addresses in a slot.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "memory/allocation.h"

namespace warpsan {

class Arena {
 public:
  Arena();
  ~Arena();

  // Aligned to 512 bytes. Null if the machine cannot back it and its shadow.
  Allocation* allocate(std::size_t size, MemoryKind kind, const abi::SourceLocation* where);
  // Makes host memory addressable by kernels. Null if it overlaps memory that is so already.
  Allocation* adopt(void* data, std::size_t size, const abi::SourceLocation* where);
  void release(Allocation& allocation, const abi::SourceLocation* where);

  // Virtual memory. A reservation is a range of addresses, and its own Allocation has no bytes. A mapping
  // holds the contents of some `memory` at a place in it. Kernels see neither: they see stretches, each an
  // Allocation over neighbouring mappings, so that a pointer may run from one mapping into the next.
  struct Stretch {
    std::uintptr_t address;
    std::size_t size;
  };
  // Null if there is no room.
  Allocation* reserve(std::size_t size, std::size_t alignment, const abi::SourceLocation* where);
  void release_reservation(Allocation& reservation);
  Allocation& map(Allocation& reservation, std::uintptr_t address, Allocation& memory,
                  const abi::SourceLocation* where);
  // The contents go back to `memory`, unless that is null. No stretch may cover the mapping.
  void unmap(Allocation& mapping, Allocation* memory, const abi::SourceLocation* where);
  // Replaces all its stretches, and returns them in the same order. One that starts where it did keeps its
  // Allocation.
  std::vector<Allocation*> set_stretches(Allocation& reservation, std::span<const Stretch> stretches,
                                         const abi::SourceLocation* where);

  // The allocation whose slot holds this address, even if it is freed or the address is outside its bounds.
  [[nodiscard]] Allocation* find(std::uintptr_t address) const;
  // The allocation that a pointer with this value was derived from: the one that it points into or just past.
  // Null if there is none, or if the host has shifted a pointer to this value from another allocation.
  [[nodiscard]] Allocation* origin_of(std::uintptr_t pointer) const;
  void note_derived_pointer(std::uintptr_t origin, std::uintptr_t result);
  // Those not freed, oldest first.
  [[nodiscard]] std::vector<Allocation*> live() const;
  [[nodiscard]] std::uint64_t newest_serial() const;

  [[nodiscard]] std::uintptr_t begin() const;
  [[nodiscard]] std::size_t reserved_bytes() const;
  // What allocations may add up to, given the machine's memory, and how much of that is left.
  [[nodiscard]] std::size_t total_bytes() const;
  [[nodiscard]] std::size_t free_bytes() const;

  // For programs with unchecked device code, which writes without preparing: all memory counts as written.
  void stop_poisoning();
  // Whether the program has ever had memory that both the host and kernels can address.
  [[nodiscard]] bool has_host_visible() const;

  // Zeroes the race cells of every allocation.
  void clear_cells();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace warpsan
