// Invariant: a reservation's stretches in the arena are its longest runs of neighbouring mappings that the
// same devices may use in the same way. So a mapping without access is as unreachable as a place with no
// mapping.
#include "api/driver/virtual_memory.h"

#include <algorithm>
#include <bit>

#include "api/driver/forwarding.h"
#include "runtime/context/context.h"

using namespace warpsan;
using namespace warpsan::driver;
using runtime::deref;
using runtime::require;

namespace {

constexpr std::size_t granularity = std::size_t{2} << 20;

struct Memory {
  Allocation* contents;  // While it is not mapped.
  CUmemAllocationProp properties;
  unsigned references = 1;
  bool is_mapped = false;
};

using Access = std::map<int, CUmemAccess_flags>;  // Of the devices that have any.

struct Mapping {
  Allocation* place;
  CUmemGenericAllocationHandle handle;
  Access access{};
};

using Mappings = std::map<std::uintptr_t, Mapping>;

struct Reservation {
  Allocation* own;
  std::size_t size;
  Mappings mappings{};
};

struct VirtualMemory {
  std::map<std::uintptr_t, Reservation> reservations;
  std::map<CUmemGenericAllocationHandle, Memory> memories;  // A released one stays until it is unmapped.
};

VirtualMemory& state() { return runtime::context().state_of<VirtualMemory>(); }

void require_multiple(std::size_t value, const char* name) {
  require(value % granularity == 0, "{} is not a multiple of the granularity, {} bytes", name, granularity);
}

void require_size(std::size_t size) {
  require(size > 0, "the size is 0");
  require_multiple(size, "the size");
}

int device_at(const CUmemLocation& location) {
  require(location.type != CU_MEM_LOCATION_TYPE_INVALID, "the location has no type");
  if (location.type != CU_MEM_LOCATION_TYPE_DEVICE) runtime::unsupported("virtual memory on the host");
  runtime::device_at(location.id);
  return location.id;
}

Memory& memory_of(CUmemGenericAllocationHandle handle) {
  const auto found = state().memories.find(handle);
  require(found != state().memories.end() && found->second.references > 0,
          "the handle was released or never created");
  return found->second;
}

void free_if_unused(CUmemGenericAllocationHandle handle) {
  const Memory& memory = state().memories.at(handle);
  if (memory.references > 0 || memory.is_mapped) return;
  runtime::release(*memory.contents, runtime::call_site());
  state().memories.erase(handle);
}

Reservation& reservation_of(std::uintptr_t address, std::size_t size) {
  const auto after = state().reservations.upper_bound(address);
  require(after != state().reservations.begin(), "the address is not from cuMemAddressReserve");
  auto& [first, reservation] = *std::prev(after);
  require(address - first < reservation.size, "the address is not from cuMemAddressReserve");
  require(size <= reservation.size - (address - first),
          "{} bytes from offset {} do not fit in the {} that are reserved", size, address - first,
          reservation.size);
  return reservation;
}

const Mapping& mapping_of(std::uintptr_t address) {
  const Mappings& mappings = reservation_of(address, 1).mappings;
  const auto after = mappings.upper_bound(address);
  require(after != mappings.begin() && std::prev(after)->second.place->contains(address, 1),
          "nothing is mapped at the address");
  return std::prev(after)->second;
}

// Those in the range, which must cut none in two.
std::ranges::subrange<Mappings::iterator> mappings_in(Reservation& reservation, std::uintptr_t address,
                                                      std::size_t size) {
  require_size(size);
  require_multiple(address, "the address");
  Mappings& all = reservation.mappings;
  for (const std::uintptr_t edge : {address, address + size}) {
    const auto after = all.lower_bound(edge);
    require(after == all.begin() || !std::prev(after)->second.place->contains(edge, 1),
            "the range holds only part of a mapping");
  }
  return {all.lower_bound(address), all.lower_bound(address + size)};
}

void renew_stretches(Reservation& reservation) {
  std::vector<Arena::Stretch> stretches;
  std::vector<const Mapping*> firsts;
  for (const auto& [address, mapping] : reservation.mappings) {
    if (mapping.access.empty()) continue;
    if (firsts.empty() || stretches.back().address + stretches.back().size != address ||
        firsts.back()->access != mapping.access) {
      stretches.push_back({address, 0});
      firsts.push_back(&mapping);
    }
    stretches.back().size += mapping.place->size;
  }
  auto first = firsts.begin();
  for (Allocation* stretch : arena().set_stretches(*reservation.own, stretches, runtime::call_site())) {
    const Mapping& mapping = **first++;
    runtime::AllocationNotes notes{runtime::AllocationNotes::Origin::virtual_memory};
    stretch->device = state().memories.at(mapping.handle).properties.location.id;
    stretch->allocated_at = mapping.place->allocated_at;
    stretch->read_only = std::ranges::none_of(
        mapping.access, [](const auto& each) { return each.second == CU_MEM_ACCESS_FLAGS_PROT_READWRITE; });
    for (const auto& [device, flags] : mapping.access) notes.accessors.insert(device);
    runtime::notes_on(*stretch) = std::move(notes);
  }
}

}  // namespace

Arena::Stretch driver::reservation_at(std::uintptr_t address) {
  const Reservation& reservation = reservation_of(address, 1);
  return {reservation.own->address(), reservation.size};
}

Arena::Stretch driver::mapping_at(std::uintptr_t address) {
  const Allocation& place = *mapping_of(address).place;
  return {place.address(), place.size};
}

CUresult cuMemGetAllocationGranularity(size_t* bytes, const CUmemAllocationProp* properties,
                                       CUmemAllocationGranularity_flags which) {
  return driver::call([&] {
    deref(properties, "the pointer to the properties");
    runtime::require_enumerator(which, CU_MEM_ALLOC_GRANULARITY_RECOMMENDED,
                                "CUmemAllocationGranularity_flags");
    deref(bytes) = granularity;
  });
}

// The wanted address is a hint, and is never followed.
CUresult cuMemAddressReserve(CUdeviceptr* address, size_t size, size_t alignment, CUdeviceptr /*wanted*/,
                             unsigned long long flags) {
  return driver::call([&] {
    CUdeviceptr& result = deref(address);
    runtime::require_flags(flags, 0);
    require_size(size);
    require(std::popcount(alignment) <= 1, "the alignment, {}, is not a power of two", alignment);
    Allocation* own = arena().reserve(size, alignment, runtime::call_site());
    require(own != nullptr, cudaErrorMemoryAllocation,
            "warpsan's {} GiB of addresses have no room for {} bytes", arena().reserved_bytes() >> 30, size);
    result = own->address();
    state().reservations.emplace(result, Reservation{own, size});
  });
}

CUresult cuMemAddressFree(CUdeviceptr address, size_t size) {
  return driver::call([&] {
    Reservation& reservation = reservation_of(address, size);
    require(size == reservation.size, "only a whole reservation can be freed, and this one has {} bytes",
            reservation.size);
    require(reservation.mappings.empty(), "memory is still mapped there; call cuMemUnmap first");
    arena().release_reservation(*reservation.own);
    state().reservations.erase(address);
  });
}

CUresult cuMemCreate(CUmemGenericAllocationHandle* handle, size_t size, const CUmemAllocationProp* properties,
                     unsigned long long flags) {
  return driver::call([&] {
    CUmemGenericAllocationHandle& result = deref(handle);
    runtime::require_flags(flags, 0);
    require_size(size);
    require(deref(properties, "the pointer to the properties").type == CU_MEM_ALLOCATION_TYPE_PINNED,
            "the type must be CU_MEM_ALLOCATION_TYPE_PINNED");
    const int device = device_at(properties->location);
    Allocation& contents =
        runtime::allocate(size, MemoryKind::device, {runtime::AllocationNotes::Origin::virtual_memory});
    contents.device = device;
    result = runtime::new_handle();
    state().memories.emplace(result, Memory{&contents, *properties});
  });
}

CUresult cuMemRelease(CUmemGenericAllocationHandle handle) {
  return driver::call([&] {
    --memory_of(handle).references;
    free_if_unused(handle);
  });
}

CUresult cuMemRetainAllocationHandle(CUmemGenericAllocationHandle* handle, void* pointer) {
  return driver::call([&] {
    deref(handle) = mapping_of(address_of(pointer)).handle;
    ++state().memories.at(*handle).references;
  });
}

CUresult cuMemGetAllocationPropertiesFromHandle(CUmemAllocationProp* properties,
                                                CUmemGenericAllocationHandle handle) {
  return driver::call([&] { deref(properties) = memory_of(handle).properties; });
}

CUresult cuMemMap(CUdeviceptr address, size_t size, size_t offset, CUmemGenericAllocationHandle handle,
                  unsigned long long flags) {
  return driver::call([&] {
    runtime::require_flags(flags, 0);
    Reservation& reservation = reservation_of(address, size);
    require(mappings_in(reservation, address, size).empty(), "memory is mapped there already");
    Memory& memory = memory_of(handle);
    require(offset == 0 && size == memory.contents->size, cudaErrorNotSupported,
            "only all {} bytes of the memory can be mapped, from offset 0", memory.contents->size);
    // Races between the two addresses would not be found.
    if (memory.is_mapped) runtime::unsupported("memory that is mapped at two addresses");
    memory.is_mapped = true;
    reservation.mappings.emplace(
        address,
        Mapping{&arena().map(*reservation.own, address, *memory.contents, runtime::call_site()), handle});
  });
}

// It does not wait, so queued work that uses the range is a use after free.
CUresult cuMemUnmap(CUdeviceptr address, size_t size) {
  return driver::call([&] {
    Reservation& reservation = reservation_of(address, size);
    const auto range = mappings_in(reservation, address, size);
    for (auto& [first, mapping] : range) mapping.access.clear();
    renew_stretches(reservation);
    for (const auto& [first, mapping] : range) {
      Memory& memory = state().memories.at(mapping.handle);
      arena().unmap(*mapping.place, memory.references > 0 ? memory.contents : nullptr, runtime::call_site());
      memory.is_mapped = false;
      free_if_unused(mapping.handle);
    }
    reservation.mappings.erase(range.begin(), range.end());
  });
}

CUresult cuMemSetAccess(CUdeviceptr address, size_t size, const CUmemAccessDesc* list, size_t count) {
  return driver::call([&] {
    require(list && count > 0, "the list is null or empty");
    Reservation& reservation = reservation_of(address, size);
    const auto range = mappings_in(reservation, address, size);
    std::size_t mapped = 0;
    for (const auto& [first, mapping] : range) mapped += mapping.place->size;
    require(mapped == size, "only {} of the {} bytes are mapped", mapped, size);
    for (const auto& [location, flags] : std::span(list, count)) {
      device_at(location);
      require(flags == CU_MEM_ACCESS_FLAGS_PROT_NONE || flags == CU_MEM_ACCESS_FLAGS_PROT_READ ||
                  flags == CU_MEM_ACCESS_FLAGS_PROT_READWRITE,
              "{} is not a CUmemAccess_flags", static_cast<int>(flags));
    }
    for (auto& [first, mapping] : range) {
      for (const auto& [location, flags] : std::span(list, count)) mapping.access[location.id] = flags;
      std::erase_if(mapping.access,
                    [](const auto& each) { return each.second == CU_MEM_ACCESS_FLAGS_PROT_NONE; });
    }
    renew_stretches(reservation);
  });
}

CUresult cuMemGetAccess(unsigned long long* flags, const CUmemLocation* location, CUdeviceptr address) {
  return driver::call([&] {
    const Access& access = mapping_of(address).access;
    const auto found = access.find(device_at(deref(location, "the location")));
    deref(flags) = found != access.end() ? found->second : CU_MEM_ACCESS_FLAGS_PROT_NONE;
  });
}
