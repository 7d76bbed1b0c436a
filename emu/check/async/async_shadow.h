// Finds the races of bulk copies and wgmma, which go on after their instruction has returned.
//
// Such an access lies anywhere between its issue and its *completion*: the end of an mbarrier's phase, or a
// wait for its group. So what comes earlier must happen before the issue, and what comes later must know of
// the completion:
//
//   tile[t] = x;  fence.proxy.async;  __syncthreads();   // All of that comes before the issue,
//   if (t == 0) { bulk store of tile;  commit;  wait; }
//   tile[t] = y;                                         // but only thread 0 knows of the completion.
//
// An ordinary access that comes earlier also needs a proxy fence on the way. The race detector keeps those
// accesses, and this shadow keeps the asynchronous ones, for every 64 bytes.
//
// Invariant: an access is forgotten only for bytes where a later one stands for it. No locks: a launch that
// has such instructions runs on one worker.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

#include "check/shadow/race_detector.h"

namespace warpsan::check {

// Asynchronous work, as its accesses share it.
struct AsyncWork {
  enum class Kind : std::uint8_t { bulk_copy, store, product };
  enum class End : std::uint8_t { mbarrier, group };

  Kind kind;
  End end;
  std::uintptr_t mbarrier = 0;
  bool is_committed = false;
  SiteId passed_wait{};  // The latest wait for groups that left it pending.
  SiteId ending_wait{};  // The first wait that has seen it complete.
  ThreadId waiter{};
};

struct AsyncAccess {
  Record record;  // Of the issue.
  std::shared_ptr<AsyncWork> work;
  Completion completion{};
  std::uint64_t last_check = 0;  // The number of the last check that has looked at it.
};

// The bytes of one access, by lines of 64.
struct ByteSet {
  struct Line {
    std::uintptr_t address;
    std::uint64_t bytes;
  };

  void add(std::uintptr_t address, std::size_t size);

  std::vector<Line> lines;
};

// One thread, or whole warps. It is enough that one lane of each of those knows something.
struct Issuers {
  const HappensBefore& order;
  ThreadId first;
  unsigned warps = 0;

  [[nodiscard]] bool all(const std::function<bool(ThreadId)>& know) const;
};

struct AsyncRace {
  Record earlier;
  Record later;
  const AsyncWork* earlier_work;  // Null for an ordinary access.
  const AsyncWork* later_work;
  std::uintptr_t address;
  std::optional<Part> missing_fence{};  // Set if the two are ordered but for that.
};

class AsyncShadow {
 public:
  using Sink = std::function<void(const AsyncRace&)>;

  // Where an access goes, and what is needed to check it.
  struct Target {
    const RaceDetector& detector;
    const abi::Region& region;
    bool is_shared;
    bool may_order_grid;  // If not, reads by two clusters stand for all.
    const Sink& sink;
  };

  void check(const std::shared_ptr<AsyncAccess>& access, const ByteSet& bytes, const Issuers& issuers,
             const Target& target);
  // For an ordinary access.
  void check(const Record& access, std::uintptr_t address, std::size_t size, const HappensBefore& order,
             const Sink& sink);

  // Visits each access that is not complete by `clock`, with one of its addresses.
  void for_each_pending(const Clock& clock,
                        const std::function<void(const AsyncAccess&, std::uintptr_t)>& visit);

 private:
  struct Entry {
    std::shared_ptr<AsyncAccess> access;
    std::uint64_t bytes;
  };
  struct Line {
    std::vector<Entry> writes;
    std::vector<Entry> reads;
  };

  std::unordered_map<std::uintptr_t, Line> lines_;
  std::uint64_t checks_ = 0;
};

// Compares an access through another proxy with the ordinary ones before it. `fence` is what must lie
// between.
void check_against_ordinary(const AsyncAccess& access, const ByteSet& bytes, const Issuers& issuers,
                            const AsyncShadow::Target& target, std::optional<Part> fence);

}  // namespace warpsan::check
