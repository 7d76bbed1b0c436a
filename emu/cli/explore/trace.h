// What each launch of a run did, as --trace records it.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "model/finding.h"

namespace warpsan {

// An allocation that the launch may have written, as the launch left it.
struct TracedMemory {
  std::string description;
  std::uint64_t serial = 0;
  std::uint64_t hash = 0;
  std::uint64_t unordered_hash = 0;  // The same for any order of its words.
};

// An atomic whose effect or result depends on who comes first.
struct TracedAtomic {
  Location where;
  std::string operation;
  bool is_float = false;
  std::vector<std::uint64_t> allocations;
};

struct TracedLaunch {
  std::string kernel;
  std::uint64_t blocks = 0;
  Location site;
  std::vector<TracedMemory> memory;
  std::vector<TracedAtomic> atomics;
  std::vector<std::uint64_t> order;  // Empty unless its blocks communicate.
  std::size_t position = 0;          // Among the launches, in the order in which they ended.
};

using Trace = std::map<std::uint64_t, TracedLaunch>;  // By serial.

// A choice of an MPI job, as one of its ranks met it.
struct TracedChoice {
  int rank = 0;
  std::string call;
  Location site;
  std::string outcome;  // "takes the message from rank 3"
};

using Choices = std::map<std::uint64_t, TracedChoice>;  // By number.

Choices read_choices(std::string_view lines);

// The launches of all ranks that have one serial count as one. Skips a line that a crash has cut short.
Trace read_trace(std::string_view lines);

}  // namespace warpsan
