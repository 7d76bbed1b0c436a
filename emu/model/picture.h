// What the page draws beside a finding.
//
// Invariant: these are plain values that say what happened and nothing about its looks, so a picture that has
// been through the JSON report is drawn like the original.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <variant>
#include <vector>

namespace warpsan {

struct CodeLine {
  std::string file{};  // Empty if there is none.
  std::uint32_t line = 0;

  auto operator<=>(const CodeLine&) const = default;
};

// The two sides of a race. Each side's steps are in its own order; only an edge orders the sides.
struct Timeline {
  // `earlier` is the access that the fix would put first, or else the one that came first.
  enum class Side : std::uint8_t { earlier, later, both };
  enum class Action : std::uint8_t {
    race,  // One of the two accesses.
    barrier,
    fence,
    atomic,  // Or a volatile access.
    other,
    omitted,  // Steps that are not shown.
    missing   // What would have ordered the accesses.
  };

  struct Step {
    Side side{};
    Action action{};
    std::string label{};   // "atomicExch"
    std::string detail{};  // "3 times"
    CodeLine at{};

    bool operator==(const Step&) const = default;
  };

  struct Edge {
    std::uint32_t from = 0;  // Indices of steps.
    std::uint32_t to = 0;
    bool missing = false;
    std::string label{};

    bool operator==(const Edge&) const = default;
  };

  std::array<std::string, 2> sides{};  // "thread (63,0,0), warp 1"
  std::vector<Step> steps{};
  std::vector<Edge> edges{};

  bool operator==(const Timeline&) const = default;
};

// Where each thread of some blocks is.
struct ThreadMap {
  struct Place {
    std::string label{};  // "waits at a barrier"
    CodeLine at{};
    bool idle = false;  // Its threads have returned, have not started, or take no part.

    bool operator==(const Place&) const = default;
  };

  struct Block {
    std::string name{};
    std::uint32_t first_warp = 0;
    std::vector<std::uint16_t> places{};  // An index for each thread, from lane 0 of `first_warp` on.

    bool operator==(const Block&) const = default;
  };

  std::vector<Place> places{};
  std::vector<Block> blocks{};

  bool operator==(const ThreadMap&) const = default;
};

// An object, and an access in or beside it. Offsets are in bytes from the object's start.
struct MemoryMap {
  struct Range {
    std::int64_t offset = 0;
    std::uint64_t size = 0;

    bool operator==(const Range&) const = default;
  };

  std::string object{};  // "shared `tile`"
  std::uint64_t size = 0;
  bool freed = false;
  std::string operation{};  // "read"
  Range access{};
  std::uint64_t alignment = 1;
  Range examined{};  // Where `unwritten` is complete; empty if nobody looked.
  std::vector<Range> unwritten{};

  bool operator==(const MemoryMap&) const = default;
};

// Two schedules, and what the program showed under each.
struct SchedulePair {
  struct Turn {
    std::string label{};   // "blocks 0 to 4"
    bool decides = false;  // Its place is what differs.

    bool operator==(const Turn&) const = default;
  };

  struct Schedule {
    std::string name{};
    std::vector<Turn> turns{};
    std::string result{};

    bool operator==(const Schedule&) const = default;
  };

  std::array<Schedule, 2> schedules{};
  std::string result_name{};  // "line 3 of stdout"

  bool operator==(const SchedulePair&) const = default;
};

using Picture = std::variant<std::monostate, Timeline, ThreadMap, MemoryMap, SchedulePair>;

}  // namespace warpsan
