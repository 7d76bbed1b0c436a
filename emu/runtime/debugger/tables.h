// What the gdb extension reads from the program's memory. cli/gdb/warpsan_gdb/tables.py repeats the
// layout.
//
// Every field is eight bytes wide, so the extension needs neither our debug information nor calls in the
// program.
#pragma once

#include <cstdint>

namespace warpsan::debugger {

// `waiting` plus an abi::Wait follow.
enum class Status : std::uint64_t { unstarted, running, returned, failed, waiting };

struct Thread {
  Status status = Status::unstarted;
  // Of its innermost frame, while it waits.
  void* code = nullptr;
  void* frame = nullptr;
  void* stack = nullptr;
};

struct Block {
  std::uint64_t launch = 0;
  const char* kernel = nullptr;
  std::uint64_t grid_dim[3]{};
  std::uint64_t dim[3]{};
  std::uint64_t index[3]{};
  Thread* threads = nullptr;
};

struct ThreadName {
  const Block* block = nullptr;  // Null for none.
  std::uint64_t linear = 0;

  bool operator==(const ThreadName&) const = default;
};

enum class Reason : std::uint64_t { error, warning, other_access, launch, resumed, returned, failed };

struct State {
  std::uint64_t version = 1;
  // The extension writes these. The program stops when the first ends, and when the second has waited.
  ThreadName stepped;
  ThreadName awaited;

  Block* const* blocks = nullptr;  // Those that have started and not ended.
  std::uint64_t block_count = 0;
  ThreadName running;
  std::uint64_t host_thread = 0;  // The one that runs it.

  // Valid in __warpsan_debug_stop. The last two are only for findings.
  Reason reason{};
  ThreadName subject;
  const char* kind = nullptr;
  const char* other_access =
      nullptr;  // As WARPSAN_DEBUGGER of another run, it stops that at the earlier access of a race.
};

}  // namespace warpsan::debugger
