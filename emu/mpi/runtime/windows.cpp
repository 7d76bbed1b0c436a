#include "mpi/runtime/windows.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <mutex>

#include "abi/host.h"
#include "check/bounds/private_pointer.h"
#include "model/random.h"
#include "runtime/session/session.h"

WarpsanAddressRange __warpsan_windows;

namespace warpsan::mpi {
namespace {

constexpr std::size_t word_size = sizeof(std::uintptr_t);

// A later store may take the place of any of them.
struct Ledger {
  struct Store {
    std::uint64_t slot;
    std::uintptr_t value;
    std::uint32_t line;
    std::uint32_t column;
    std::array<char, 232> file;
  };

  pid_t process;
  std::array<Store, 1021> stores;
};
static_assert(sizeof(Ledger) + alignof(Ledger) <= SharedWindow::ledger_bytes);

// A word of a window.
struct Slot {
  const SharedWindow* window;
  std::size_t member;
  std::size_t offset;

  [[nodiscard]] std::uint64_t id() const { return (member + 1) << 48 | offset; }
  [[nodiscard]] std::span<const std::byte> segment() const {
    return {window->segments[member].first, static_cast<std::size_t>(window->segments[member].size)};
  }
  [[nodiscard]] Ledger::Store& store_by(std::size_t writer) const;
};

struct Windows {
  std::recursive_mutex mutex;
  std::vector<const SharedWindow*> all;
  check::Mapping known_to_be_shared;
  struct sigaction previous_handler{};
  bool handles_faults = false;
};

Windows& windows() {
  static auto* const instance = new Windows;
  return *instance;
}

std::uintptr_t address_of(const void* pointer) { return reinterpret_cast<std::uintptr_t>(pointer); }

Ledger& ledger_of(const SharedWindow& window, std::size_t member) {
  std::byte* first = window.ledgers[member].first;
  return *reinterpret_cast<Ledger*>(first + -address_of(first) % alignof(Ledger));
}

Ledger::Store& Slot::store_by(std::size_t writer) const {
  auto& stores = ledger_of(*window, writer).stores;
  return stores[mix(id()) % stores.size()];
}

std::optional<Slot> slot_at(std::uintptr_t address) {
  for (const SharedWindow* window : windows().all)
    for (std::size_t member = 0; member < window->segments.size(); ++member)
      if (const std::size_t offset = address - address_of(window->segments[member].first);
          std::cmp_less(offset, window->segments[member].size))
        return Slot{window, member, offset};
  return std::nullopt;
}

void publish_range() {
  std::uintptr_t begin = UINTPTR_MAX, end = 0;
  for (const SharedWindow* window : windows().all) {
    for (const auto& [first, size] : window->segments) {
      if (size == 0) continue;
      begin = std::min(begin, address_of(first));
      end = std::max(end, address_of(first + size));
    }
  }
  __atomic_store_n(&__warpsan_windows.size, begin < end ? end - begin : 0, __ATOMIC_RELAXED);
  __atomic_store_n(&__warpsan_windows.begin, begin, __ATOMIC_RELEASE);
}

// The member whose ledger has this value in this slot. Our own counts first.
std::optional<std::size_t> find_writer(const Slot& slot, std::uintptr_t value) {
  const std::size_t count = slot.window->ranks.size();
  for (std::size_t i = 0; i < count; ++i) {
    const std::size_t member = (slot.window->own + i) % count;
    if (const Ledger::Store& store = slot.store_by(member); store.slot == slot.id() && store.value == value)
      return member;
  }
  return std::nullopt;
}

// The access must not happen, and compiled code cannot skip it, so the process ends here.
[[noreturn]] void reject(const Slot& slot, std::size_t owner, const abi::SourceLocation* where) {
  const SharedWindow& window = *slot.window;
  const check::HeldPointer pointer = check::pointer_at(slot.segment(), slot.offset);
  const int follower = window.ranks[window.own], owners_rank = window.ranks[owner];
  Finding finding{
      Kind::invalid_pointer,
      fmt::format("rank {} follows a pointer into the private memory of rank {}", follower, owners_rank)};
  finding.at(where, "read", fmt::format("followed by rank {}", follower));
  if (const Ledger::Store& store = slot.store_by(owner); store.slot == slot.id() && store.line != 0)
    finding.locations.push_back({store.file.data(), store.line, store.column, "write",
                                 fmt::format("stored in the window by rank {}", owners_rank)});
  finding.at(window.where, "allocation", "the shared window");
  check::explain_private_pointer(
      finding, pointer, fmt::format("rank {}'s part of the shared window", window.ranks[slot.member]),
      fmt::format("rank {}", owners_rank),
      check::mapping_in(ledger_of(window, owner).process, pointer.value).value_or(check::Mapping()).name,
      "another process");
  finding.fix = "keep the data itself in the window, and refer to it by offsets";
  finding.ranks = {follower, owners_rank};
  findings().report(std::move(finding));
  std::fflush(nullptr);
  std::_Exit(EXIT_FAILURE);
}

void explain_fault(std::uintptr_t address) {
  const std::unique_lock lock(windows().mutex, std::try_to_lock);
  if (!lock) return;
  std::optional<Slot> nearest;
  std::uintptr_t value = 0;
  for (const SharedWindow* window : windows().all) {
    for (std::size_t member = 0; member < window->segments.size(); ++member) {
      const auto found = check::find_pointer_to(Slot{window, member, 0}.segment(), address);
      if (!found || found->value <= value) continue;
      nearest = Slot{window, member, found->offset};
      value = found->value;
    }
  }
  if (!nearest) return;
  const SharedWindow& window = *nearest->window;
  std::optional<std::size_t> owner = find_writer(*nearest, value);
  for (std::size_t i = 0; !owner && i < window.ranks.size(); ++i) {
    const std::size_t member = (window.own + i) % window.ranks.size();
    if (check::mapping_in(ledger_of(window, member).process, value)) owner = member;
  }
  if (owner && std::cmp_not_equal(*owner, window.own)) reject(*nearest, *owner, nullptr);
}

// If there is nothing to explain, the access faults again, and the handler from before gets it.
void on_fault(int signal, siginfo_t* fault, void*) {
  sigaction(signal, &windows().previous_handler, nullptr);
  if (fault->si_code > 0)
    explain_fault(address_of(fault->si_addr));
  else
    raise(signal);
}

}  // namespace

SharedWindow::SharedWindow(const abi::SourceLocation* where, std::vector<Segment> segments,
                           std::vector<Segment> ledgers, std::vector<int> ranks, int own)
    : where(where),
      segments(std::move(segments)),
      ledgers(std::move(ledgers)),
      ranks(std::move(ranks)),
      own(own) {
  Ledger& ledger = ledger_of(*this, own);
  std::memset(&ledger, 0, sizeof ledger);
  ledger.process = getpid();
  if (!options().enabled(Kind::invalid_pointer)) return;
  const std::lock_guard lock(windows().mutex);
  windows().all.push_back(this);
  publish_range();
  if (std::exchange(windows().handles_faults, true)) return;
  struct sigaction action{};
  action.sa_sigaction = on_fault;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  sigaction(SIGSEGV, &action, &windows().previous_handler);
}

SharedWindow::~SharedWindow() {
  const std::lock_guard lock(windows().mutex);
  std::erase(windows().all, this);
  windows().known_to_be_shared = {};
  publish_range();
}

}  // namespace warpsan::mpi

using namespace warpsan::mpi;

void __warpsan_pointers_stored(const void* address, std::uint64_t size,
                               const warpsan::abi::SourceLocation* where) {
  constexpr std::uintptr_t lowest_pointer = 1 << 16, highest_pointer = std::uintptr_t{1} << 48;
  for (std::size_t at = -address_of(address) % word_size; at + word_size <= size; at += word_size) {
    std::uintptr_t value = 0;
    std::memcpy(&value, static_cast<const std::byte*>(address) + at, word_size);
    if (value < lowest_pointer || value >= highest_pointer) continue;
    const std::lock_guard lock(windows().mutex);
    const std::optional<Slot> slot = slot_at(address_of(address) + at);
    if (!slot) continue;
    Ledger::Store& store = slot->store_by(slot->window->own);
    store = {slot->id(), value, 0, 0, {}};
    if (where == nullptr || where->file == nullptr || std::strlen(where->file) >= store.file.size()) continue;
    store.line = where->line;
    store.column = where->column;
    std::strcpy(store.file.data(), where->file);
  }
}

void __warpsan_pointer_followed(const void* holder, const void* pointer, const void* address,
                                const warpsan::abi::SourceLocation* where) {
  const std::lock_guard lock(windows().mutex);
  warpsan::check::Mapping& shared = windows().known_to_be_shared;
  if (slot_at(address_of(address)) || address_of(address) - shared.begin < shared.end - shared.begin) return;
  const std::optional<Slot> slot = slot_at(address_of(holder));
  const std::optional<std::size_t> writer = slot ? find_writer(*slot, address_of(pointer)) : std::nullopt;
  if (!writer || std::cmp_equal(*writer, slot->window->own)) return;
  // A program may map memory of its own at one address in all its processes.
  const auto mapping = warpsan::check::mapping_in(getpid(), address_of(address));
  if (!mapping || !mapping->is_shared) reject(*slot, *writer, where);
  shared = *mapping;
}
