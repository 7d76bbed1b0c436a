// What --profile counts for each source line. docs/how-to/profile.md defines the counts.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <string>

#include "model/picture.h"

namespace warpsan {

// A request is one instruction of one warp.
struct Costs {
  std::uint64_t shared_requests = 0;
  std::uint64_t bank_conflicts = 0;
  std::uint64_t global_requests = 0;
  std::uint64_t sectors = 0;
  std::uint64_t ideal_sectors = 0;
  std::uint64_t branches = 0;
  std::uint64_t divergent_branches = 0;
  std::uint64_t atomics = 0;            // Of single lanes, as are the next two.
  std::uint64_t colliding_atomics = 0;  // Behind another lane of their request.
  std::uint64_t contended_atomics = 0;  // On an address that another warp updates too.
  std::uint64_t busiest_address = 0;    // The most atomics on one address; a maximum, not a sum.

  Costs& operator+=(const Costs& other) {
    shared_requests += other.shared_requests;
    bank_conflicts += other.bank_conflicts;
    global_requests += other.global_requests;
    sectors += other.sectors;
    ideal_sectors += other.ideal_sectors;
    branches += other.branches;
    divergent_branches += other.divergent_branches;
    atomics += other.atomics;
    colliding_atomics += other.colliding_atomics;
    contended_atomics += other.contended_atomics;
    busiest_address = std::max(busiest_address, other.busiest_address);
    return *this;
  }
  bool operator==(const Costs&) const = default;
};

struct KernelProfile {
  std::uint64_t launches = 0;
  bool counted = false;  // False if it was not compiled for profiling.
  std::map<CodeLine, Costs> lines{};

  [[nodiscard]] Costs total() const {
    Costs sum;
    for (const auto& [line, costs] : lines) sum += costs;
    return sum;
  }
  KernelProfile& operator+=(const KernelProfile& other) {
    launches += other.launches;
    counted |= other.counted;
    for (const auto& [line, costs] : other.lines) lines[line] += costs;
    return *this;
  }
  bool operator==(const KernelProfile&) const = default;
};

using Profile = std::map<std::string, KernelProfile>;  // By the kernel's name.

}  // namespace warpsan
