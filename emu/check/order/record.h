// One remembered access, and PTX's rules for when two accesses conflict.
//
// PTX calls atomic and volatile accesses *strong*. Two are *morally strong* if they also have the same size
// and address, and the scope of each includes the other's thread. Such a pair is no data race, ordered or
// not.
#pragma once

#include <cstdint>
#include <optional>

#include "abi/module.h"
#include "abi/primitives.h"
#include "model/events.h"
#include "model/finding.h"

namespace warpsan::check {

struct Record {
  BlockId block{};
  // A strong write is the `position`th of a sequence: a store and the read-modify-writes that follow it.
  // A thread that reads one of them comes after all up to it. Zero where nothing can observe the write.
  std::uint64_t sequence = 0;
  std::uint32_t position = 0;
  std::uint32_t tick = 0;
  SiteId site{};
  std::uint32_t flags = 0;  // From abi::access.
  ThreadId thread{};
  std::uint8_t size = 0;  // Of a strong access.
  std::uint32_t cluster = 0;

  [[nodiscard]] bool has(std::uint32_t any_of) const { return (flags & any_of) != 0; }
  [[nodiscard]] bool writes() const { return has(abi::access::writes); }
  [[nodiscard]] bool strong() const { return has(abi::access::strong); }
  [[nodiscard]] bool same_thread(const Record& other) const {
    return block == other.block && thread == other.thread;
  }

  [[nodiscard]] Scope scope() const {
    return has(abi::access::cluster_scope) ? Scope::cluster
           : has(abi::access::block_scope) ? Scope::block
                                           : Scope::device;
  }
  [[nodiscard]] bool has_in_scope(const Record& other) const {
    return !has(abi::access::block_scope) || block == other.block ||
           (has(abi::access::cluster_scope) && cluster == other.cluster);
  }

  // Whether both conflict with the same accesses, if they are made in the same block.
  [[nodiscard]] bool same_class(const Record& other) const {
    using namespace abi::access;
    constexpr std::uint32_t relevant =
        abi::access::writes | is_atomic | is_volatile | polls | block_scope | cluster_scope | is_async;
    return ((flags ^ other.flags) & relevant) == 0 && size == other.size;
  }
};

// The two must overlap. Strong accesses are aligned, so those of one size then have one address.
inline bool morally_strong(const Record& a, const Record& b) {
  return a.strong() && b.strong() && a.size == b.size && a.has_in_scope(b) && b.has_in_scope(a);
}

// What it is if these overlapping accesses are not ordered: a data race, a volatile race, or nothing.
inline std::optional<Kind> conflict(const Record& a, const Record& b) {
  if (!a.writes() && !b.writes()) return std::nullopt;
  if (!morally_strong(a, b)) return Kind::data_race;
  const auto synchronises = [](const Record& access, const Record& other) {
    return !access.has(abi::access::is_volatile) ||
           (access.writes() ? other : access).has(abi::access::polls);
  };
  if (synchronises(a, b) && synchronises(b, a)) return std::nullopt;
  return Kind::volatile_race;
}

}  // namespace warpsan::check
