// Memory that several ranks map, and the pointers into one rank's own memory that end up in it.
//
// Each rank notes the pointers that it stores in a ledger that the others can read. So one that another rank
// follows is reported even if its address happens to be mapped there too. Code that warpsan did not compile
// keeps no ledger and asks nothing, and is explained when it crashes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "abi/module.h"

namespace warpsan::mpi {

// Watched for as long as it lives.
struct SharedWindow {
  // One rank's part, where this process has mapped it.
  struct Segment {
    std::byte* first = nullptr;
    std::ptrdiff_t size = 0;
  };

  static constexpr std::ptrdiff_t ledger_bytes = 1 << 18;

  // The lists are by member. Sets up the ledger of member `own`.
  SharedWindow(const abi::SourceLocation* where, std::vector<Segment> segments, std::vector<Segment> ledgers,
               std::vector<int> ranks, int own);
  SharedWindow(const SharedWindow&) = delete;
  ~SharedWindow();

  const abi::SourceLocation* where;
  std::vector<Segment> segments;
  std::vector<Segment> ledgers;
  std::vector<int> ranks;  // In the job.
  int own;
};

}  // namespace warpsan::mpi
