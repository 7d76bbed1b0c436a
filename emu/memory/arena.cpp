#include "memory/arena.h"

#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <deque>
#include <map>
#include <mutex>
#include <new>
#include <shared_mutex>
#include <utility>

#include "abi/poison.h"
#include "memory/address_range.h"
#include "memory/machine.h"
#include "memory/pages.h"

namespace warpsan {
namespace {

// A slot has a power-of-two size, and its allocation starts a quarter of the way in. Small slots of one size
// share a zone in the arena's lower half. Larger ones take whole zones of the upper half, on huge pages.
constexpr unsigned smallest_slot_shift = 11;
constexpr std::size_t largest_small_allocation = std::size_t{2} << 20;

// From here on, an allocation's lines fill a huge page.
constexpr std::size_t least_with_huge_lines = std::size_t{16} << 20;

// A checked byte needs itself, two bytes of cells and a quarter for its line and mark; the host needs room as
// well.
constexpr std::size_t memory_per_byte = 4;
// Its addresses are five and a quarter, whether they are touched or not.
constexpr std::size_t addresses_per_byte = 8;
// Checks and the poison of the host's memory reach a little past an allocation.
constexpr std::size_t margin = 256;

unsigned slot_shift_for(std::size_t size) {
  const unsigned fitting = std::bit_width(std::max<std::size_t>(size, 1) - 1) + 1;
  return std::max(fitting, size > largest_small_allocation ? zone_shift : smallest_slot_shift);
}

std::size_t quarantine_length(unsigned slot_shift) {
  return std::max<std::size_t>(32, 2 * zone_size >> slot_shift);
}

void prefer_huge_pages(void* first, std::size_t bytes) {
  constexpr std::uintptr_t huge_page = std::uintptr_t{2} << 20;
  const auto address = reinterpret_cast<std::uintptr_t>(first);
  madvise(reinterpret_cast<void*>(address - address % huge_page),
          round_up(address % huge_page + bytes, huge_page), MADV_HUGEPAGE);
}

void attach_side_tables(Allocation& allocation, std::byte* tables, std::size_t size, std::size_t offset) {
  allocation.cells = reinterpret_cast<std::uint64_t*>(tables + 2 * offset);
  allocation.second_cells = reinterpret_cast<std::uint64_t*>(tables + 2 * size + 2 * offset);
  allocation.lines = reinterpret_cast<std::uint64_t*>(tables + 4 * size + offset / 8);
  allocation.written_bits = reinterpret_cast<std::uint8_t*>(tables + 4 * size + size / 8 + offset / 8);
}

// Adopted memory may start inside a word or a line, which makes one cell more.
std::size_t cell_bytes(const Allocation& allocation) { return 2 * round_up(allocation.size, 4) + 8; }

void discard_cells(const Allocation& allocation) {
  discard(allocation.cells, cell_bytes(allocation));
  discard(allocation.lines, round_up(allocation.size, abi::line_size) / 8 + 8);
}

}  // namespace

struct Arena::State {
  // It has whole zones, which are taken from the end of the arena downwards.
  struct Reservation {
    std::size_t first_zone = 0;
    std::size_t zones = 0;
    Allocation* own = nullptr;
    std::map<std::uintptr_t, Allocation*> stretches{};
    std::map<std::uintptr_t, Allocation*> unmapped{};  // The last mapping of each place that has none now.
    std::vector<Allocation*> replaced{};               // Former stretches. Queued copies may still hold them.
  };
  struct Zone {
    std::atomic<Reservation*> reservation = nullptr;
    std::atomic<Allocation*> slots = nullptr;  // Published last.
    unsigned slot_shift = 0;
  };
  struct SizeClass {
    std::vector<Allocation*> unused;
    std::deque<Allocation*> quarantine;
  };
  struct Adopted {
    Allocation allocation;
    Pages side_tables;
  };

  AddressRange range;
  std::byte* const base = range.begin();
  const std::size_t arena_size = range.size();
  const std::size_t zone_count = arena_size >> zone_shift;
  const std::optional<std::size_t> address_limit = address_space_limit();
  const std::size_t capacity = std::min({usable_memory() / memory_per_byte, arena_size / 8,
                                         address_limit.value_or(SIZE_MAX) / addresses_per_byte});
  Pages zone_table{zone_count * sizeof(Zone)};
  Zone* zones = reinterpret_cast<Zone*>(zone_table.data());

  mutable std::shared_mutex mutex;
  std::size_t next_small_zone = 0;
  std::size_t next_large_zone = zone_count / 2;
  std::size_t first_reserved_zone = zone_count;
  std::deque<Reservation> reservations;
  std::deque<Reservation*> released_reservations;
  std::deque<Allocation> virtual_parts;
  std::array<SizeClass, 64> classes;
  std::deque<std::vector<Allocation>> slot_tables;
  std::deque<Adopted> adopted;
  std::map<std::uintptr_t, Allocation*> adopted_by_address;
  std::atomic<bool> any_adopted = false;
  std::map<std::uintptr_t, const Allocation*> shifted_pointers;  // With where each came from.
  std::atomic<bool> any_shifted = false;
  std::map<std::uint64_t, Allocation*> live;
  std::atomic<std::uint64_t> next_serial = 0;
  std::size_t used = 0;
  bool poisoning = true;
  std::atomic<bool> has_host_visible = false;

  bool add_slots(unsigned slot_shift) {
    const bool small = slot_shift < zone_shift;
    std::size_t& next = small ? next_small_zone : next_large_zone;
    const std::size_t zones_needed = small ? 1 : std::size_t{1} << (slot_shift - zone_shift);
    if (next + zones_needed > (small ? zone_count / 2 : first_reserved_zone)) return false;

    auto& slots = slot_tables.emplace_back(small ? zone_size >> slot_shift : 1);
    for (std::size_t slot = slots.size(); slot-- > 0;) {
      const std::size_t offset =
          next * zone_size + (slot << slot_shift) + (std::size_t{1} << (slot_shift - 2));
      slots[slot].data = base + offset;
      attach_side_tables(slots[slot], base + arena_size, arena_size, offset);
      classes[slot_shift].unused.push_back(&slots[slot]);
    }
    for (const std::size_t end = next + zones_needed; next < end; ++next) {
      zones[next].slot_shift = slot_shift;
      zones[next].slots.store(slots.data(), std::memory_order_release);
    }
    return true;
  }

  Allocation* take_slot(unsigned slot_shift) {
    auto& [unused, quarantine] = classes[slot_shift];
    Allocation* slot = nullptr;
    if (quarantine.size() < quarantine_length(slot_shift) && (!unused.empty() || add_slots(slot_shift))) {
      slot = unused.back();
      unused.pop_back();
    } else if (!quarantine.empty()) {
      slot = quarantine.front();
      quarantine.pop_front();
    }
    return slot;
  }

  void enrol(Allocation& allocation, std::size_t size, MemoryKind kind, const abi::SourceLocation* where) {
    allocation.size = size;
    allocation.kind = kind;
    allocation.read_only = kind == MemoryKind::constant;
    allocation.device = 0;
    allocation.variable = nullptr;
    allocation.title = nullptr;
    allocation.allocated_at = where;
    allocation.freed_at = nullptr;
    allocation.freed = false;
    allocation.region_renewed_by = 0;
    allocation.initialized_start = 0;
    allocation.has_contents = allocation.wholly_written = !poisoning || kind == MemoryKind::registered;
    if (allocation.host_visible()) has_host_visible = true;
    allocation.serial = ++next_serial;
    live.emplace(allocation.serial, &allocation);
  }

  // Released addresses are used again only when reservations have taken half of the room for large
  // allocations.
  Reservation* take_reservation(std::size_t zones_needed) {
    const auto released = std::ranges::find_if(
        released_reservations, [&](const Reservation* each) { return each->zones >= zones_needed; });
    const bool fits = zones_needed <= first_reserved_zone - next_large_zone;
    if (released != released_reservations.end() &&
        (!fits || first_reserved_zone - zones_needed < zone_count / 4 * 3)) {
      Reservation* reused = *released;
      released_reservations.erase(released);
      reused->unmapped.clear();
      return reused;
    }
    if (!fits) return nullptr;
    first_reserved_zone -= zones_needed;
    return &reservations.emplace_back(Reservation{first_reserved_zone, zones_needed});
  }

  [[nodiscard]] Reservation& reservation_of(const Allocation& part) const {
    return *zones[(part.data - base) >> zone_shift].reservation;
  }

  // Only stretches count as live. The side tables go by address, so all parts at one address share them.
  Allocation& add_part(Mapped role, std::uintptr_t address, std::size_t size,
                       const abi::SourceLocation* where) {
    Allocation& part = virtual_parts.emplace_back();
    part.data = reinterpret_cast<std::byte*>(address);
    attach_side_tables(part, base + arena_size, arena_size, part.data - base);
    enrol(part, size, MemoryKind::device, where);
    if (role != Mapped::accessible) live.erase(part.serial);
    part.mapping = role;
    part.has_contents = true;
    return part;
  }

  // Before its bounds change: what it knew about itself as a whole goes into the marks of its bytes.
  void spell_out(Allocation& stretch) const {
    if (!poisoning) return;
    if (stretch.wholly_written) stretch.mark_written(0, stretch.size);
    stretch.wholly_written = false;
    stretch.initialized_start = 0;
  }

  [[nodiscard]] Allocation* find_in(const Reservation& reservation, std::uintptr_t address) const {
    const std::shared_lock lock(mutex);
    const auto last_before = [&](const std::map<std::uintptr_t, Allocation*>& parts) {
      const auto after = parts.upper_bound(address);
      return after == parts.begin() ? nullptr : std::prev(after)->second;
    };
    Allocation* stretch = last_before(reservation.stretches);
    for (Allocation* part : {stretch, last_before(reservation.unmapped)})
      if (part != nullptr && part->contains(address, 1)) return part;
    if (stretch != nullptr) return stretch;
    return reservation.stretches.empty() ? reservation.own : reservation.stretches.begin()->second;
  }
};

Arena::Arena() : state_(std::make_unique<State>()) {}

Arena::~Arena() = default;

Allocation* Arena::allocate(std::size_t size, MemoryKind kind, const abi::SourceLocation* where) {
  std::unique_lock lock(state_->mutex);
  if (size > state_->capacity - state_->used) return nullptr;
  Allocation* allocation = state_->take_slot(slot_shift_for(size));
  if (allocation == nullptr) return nullptr;
  if (!state_->range.map(allocation->data - margin, size + 2 * margin)) {
    state_->classes[slot_shift_for(size)].unused.push_back(allocation);
    return nullptr;
  }
  state_->enrol(*allocation, size, kind, where);
  state_->used += size;
  lock.unlock();
  if (size >= least_with_huge_lines) prefer_huge_pages(allocation->lines, size / 8);
  if (allocation->host_visible()) allocation->prepare_to_read();
  return allocation;
}

Allocation* Arena::adopt(void* data, std::size_t size, const abi::SourceLocation* where) {
  const std::scoped_lock lock(state_->mutex);
  const auto address = reinterpret_cast<std::uintptr_t>(data);
  if (address < begin() + state_->arena_size && begin() < address + size) return nullptr;
  const auto after = state_->adopted_by_address.lower_bound(address + size);
  if (after != state_->adopted_by_address.begin()) {
    const Allocation& before = *std::prev(after)->second;
    if (before.address() + before.size > address) return nullptr;
  }

  auto& [allocation, side_tables] = state_->adopted.emplace_back();
  const std::size_t padded = round_up(size, abi::line_size) + 2 * abi::line_size;
  side_tables = Pages(side_table_bytes(padded));
  allocation.data = static_cast<std::byte*>(data);
  attach_side_tables(allocation, side_tables.data(), padded, 0);
  state_->enrol(allocation, size, MemoryKind::registered, where);
  state_->adopted_by_address.emplace(address, &allocation);
  state_->any_adopted = true;
  return &allocation;
}

void Arena::release(Allocation& allocation, const abi::SourceLocation* where) {
  const std::scoped_lock lock(state_->mutex);
  allocation.freed_at = where;
  allocation.freed = true;
  allocation.region.size = allocation.region.plain_bytes = 0;
  allocation.forget_undefined();
  state_->live.erase(allocation.serial);
  std::erase_if(state_->shifted_pointers, [&](const auto& each) { return each.second == &allocation; });
  if (allocation.region_renewed_by != 0) {
    discard_cells(allocation);
    if (allocation.size > largest_small_allocation) discard(allocation.second_cells, cell_bytes(allocation));
  }
  if (allocation.kind == MemoryKind::registered) {
    state_->adopted_by_address.erase(allocation.address());
    return;
  }
  discard(allocation.data, allocation.size);
  discard(allocation.written_bits, round_up(allocation.size, 8) / 8);
  // Otherwise it stays mapped, so that code without checks survives its stray accesses.
  if (state_->address_limit && allocation.size > largest_small_allocation)
    state_->range.unmap(allocation.data - margin, allocation.size + 2 * margin);
  state_->used -= allocation.size;
  state_->classes[slot_shift_for(allocation.size)].quarantine.push_back(&allocation);
}

Allocation* Arena::reserve(std::size_t size, std::size_t alignment, const abi::SourceLocation* where) {
  const std::scoped_lock lock(state_->mutex);
  if (size > state_->arena_size || alignment > state_->arena_size) return nullptr;
  alignment = std::max(alignment, zone_size);
  // With an unused zone on either side.
  State::Reservation* reservation =
      state_->take_reservation((round_up(size, zone_size) + alignment) / zone_size + 1);
  if (reservation == nullptr) return nullptr;
  const std::uintptr_t address = round_up(begin() + (reservation->first_zone + 1) * zone_size, alignment);
  reservation->own = &state_->add_part(Mapped::reserved, address, 0, where);
  for (State::Zone& zone : std::span(state_->zones + reservation->first_zone, reservation->zones))
    zone.reservation.store(reservation, std::memory_order_release);
  return reservation->own;
}

void Arena::release_reservation(Allocation& reservation) {
  const std::scoped_lock lock(state_->mutex);
  state_->released_reservations.push_back(&state_->reservation_of(reservation));
}

Allocation& Arena::map(Allocation& reservation, std::uintptr_t address, Allocation& memory,
                       const abi::SourceLocation* where) {
  const std::scoped_lock lock(state_->mutex);
  if (!state_->range.map(reinterpret_cast<std::byte*>(address), memory.size + margin)) throw std::bad_alloc();
  Allocation& mapping = state_->add_part(Mapped::mapping, address, memory.size, where);
  std::erase_if(state_->reservation_of(reservation).unmapped, [&](const auto& old) {
    return old.first < address + memory.size && address < old.first + old.second->size;
  });
  if (memory.has_contents) {
    mapping.copy_from(0, memory, 0, memory.size);
    state_->spell_out(mapping);
  } else {
    std::memset(mapping.data, abi::poison, mapping.size);
  }
  return mapping;
}

void Arena::unmap(Allocation& mapping, Allocation* memory, const abi::SourceLocation* where) {
  const std::scoped_lock lock(state_->mutex);
  if (memory != nullptr) memory->copy_from(0, mapping, 0, mapping.size);
  mapping.freed_at = where;
  mapping.freed = true;
  discard(mapping.data, mapping.size);
  discard(mapping.written_bits, mapping.size / 8);
  discard(mapping.cells, 2 * mapping.size);
  discard(mapping.second_cells, 2 * mapping.size);
  discard(mapping.lines, mapping.size / 8);
  state_->reservation_of(mapping).unmapped[mapping.address()] = &mapping;
}

std::vector<Allocation*> Arena::set_stretches(Allocation& own, std::span<const Stretch> stretches,
                                              const abi::SourceLocation* where) {
  const std::scoped_lock lock(state_->mutex);
  State::Reservation& reservation = state_->reservation_of(own);
  std::map<std::uintptr_t, Allocation*> old = std::exchange(reservation.stretches, {});
  std::vector<Allocation*> result;
  for (const auto& [address, size] : stretches) {
    const auto kept = old.extract(address);
    Allocation& stretch = kept ? *kept.mapped() : state_->add_part(Mapped::accessible, address, size, where);
    if (stretch.size != size) {
      state_->spell_out(stretch);
      if (size < stretch.size) discard_cells(stretch);
      stretch.size = size;
    }
    reservation.stretches.emplace(address, &stretch);
    result.push_back(&stretch);
  }
  for (const auto& [address, stretch] : old) {
    state_->spell_out(*stretch);
    discard_cells(*stretch);
    state_->live.erase(stretch->serial);
    reservation.replaced.push_back(stretch);
  }
  std::erase_if(reservation.replaced, [&](Allocation* former) {
    const auto overlaps = [&](const Stretch& each) {
      return each.address < former->address() + former->size && former->address() < each.address + each.size;
    };
    if (std::ranges::any_of(stretches, overlaps)) return false;
    former->freed_at = where;
    former->freed = true;
    former->region.size = former->region.plain_bytes = 0;
    return true;
  });
  return result;
}

Allocation* Arena::find(std::uintptr_t address) const {
  if (const std::size_t offset = address - begin(); offset < state_->arena_size) {
    const State::Zone& zone = state_->zones[offset >> zone_shift];
    Allocation* slots = zone.slots.load(std::memory_order_acquire);
    if (slots == nullptr) {
      const State::Reservation* reservation = zone.reservation.load(std::memory_order_acquire);
      return reservation != nullptr ? state_->find_in(*reservation, address) : nullptr;
    }
    Allocation* slot = slots + (offset % zone_size >> zone.slot_shift);
    return slot->serial != 0 ? slot : nullptr;
  }
  if (!state_->any_adopted) return nullptr;
  const std::shared_lock lock(state_->mutex);
  const auto after = state_->adopted_by_address.upper_bound(address);
  if (after == state_->adopted_by_address.begin()) return nullptr;
  Allocation* before = std::prev(after)->second;
  return before->contains(address, 1) ? before : nullptr;
}

Allocation* Arena::origin_of(std::uintptr_t pointer) const {
  Allocation* allocation = find(pointer);
  if (allocation == nullptr || !allocation->contains(pointer, 0)) return nullptr;
  if (!state_->any_shifted) return allocation;
  const std::shared_lock lock(state_->mutex);
  return state_->shifted_pointers.contains(pointer) ? nullptr : allocation;
}

void Arena::note_derived_pointer(std::uintptr_t origin, std::uintptr_t result) {
  const Allocation* source = find(origin);
  if (source == nullptr || result >= source->address() || !source->contains(origin, 0)) return;
  const std::scoped_lock lock(state_->mutex);
  state_->shifted_pointers[result] = source;
  state_->any_shifted = true;
}

std::vector<Allocation*> Arena::live() const {
  const std::shared_lock lock(state_->mutex);
  std::vector<Allocation*> allocations;
  allocations.reserve(state_->live.size());
  for (const auto& [serial, allocation] : state_->live) allocations.push_back(allocation);
  return allocations;
}

std::uint64_t Arena::newest_serial() const { return state_->next_serial; }

std::uintptr_t Arena::begin() const { return reinterpret_cast<std::uintptr_t>(state_->base); }
std::size_t Arena::reserved_bytes() const { return state_->arena_size; }
std::size_t Arena::total_bytes() const { return state_->capacity; }

std::size_t Arena::free_bytes() const {
  const std::shared_lock lock(state_->mutex);
  return state_->capacity - state_->used;
}

bool Arena::has_host_visible() const { return state_->has_host_visible; }

void Arena::stop_poisoning() {
  const std::scoped_lock lock(state_->mutex);
  state_->poisoning = false;
  for (const auto& [serial, allocation] : state_->live) allocation->prepare_to_write(0, allocation->size);
}

void Arena::clear_cells() {
  for (const Allocation* allocation : live())
    if (allocation->region_renewed_by != 0) discard_cells(*allocation);
}

}  // namespace warpsan
