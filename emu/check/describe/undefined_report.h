// The origins of undefined values, and the findings for their uses. See abi/values.h.
//
// A value may be used long after its launch has ended, so an origin is put into words when it is loaded. Any
// thread may call any member.
#pragma once

#include <deque>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "abi/values.h"
#include "check/describe/launch_report.h"

namespace warpsan::check {

// A load of bytes that nothing has written.
struct UnwrittenLoad {
  Actor actor;
  std::uintptr_t address;  // Of the first such byte.
  std::uint64_t size;      // From there to the load's end.
  SharedMemory& shared;    // It holds the bytes, unless an allocation does.
};

// The load itself is the finding. `why` replaces the usual reason.
void report_load(LaunchReport& report, Kind kind, const UnwrittenLoad& load, const char* why = nullptr);

// It becomes the second location, after the origin.
void add_use(Finding& finding, const abi::SourceLocation* where, std::string note);

class Origins {
 public:
  OriginId of_load(LaunchReport& report, const UnwrittenLoad& load);
  // Of a number that compiled code holds.
  OriginId named(LaunchReport& report, BlockId block, std::uint32_t origin);
  // Of what a library routine reads. `finding` names its call, which is at `call`.
  OriginId of_routine(const abi::SourceLocation* call, Finding finding);

  void report_use(LaunchReport& report, const Actor& actor, OriginId origin, abi::Use use);
  // The finding so far, for a use outside a kernel at `where`. Empty if another finding has the same cause.
  std::optional<Finding> claim(OriginId origin, const void* where);

  // A load that races with the write which it needed is no cause of its own.
  void excuse_racing_loads(LaunchReport& report);

 private:
  // What all values from one site and one variable or allocation share.
  struct Source {
    Finding finding;
    SiteId site{};
    std::uint64_t last_launch = 0;  // To give such a value. The next two start afresh with each.
    bool is_excused = false;
    const void* first_use = nullptr;  // Later ones in other launches and copies are its consequences.
    std::unordered_map<std::uintptr_t, OriginId> by_offset{};
  };
  struct Origin {
    Source* source;
    std::string message{};
    std::string note{};
    std::string context{};
    Picture picture{};
  };

  Source& source_in(const LaunchReport& report, SiteId site, std::uint64_t object);
  OriginId add(Origin origin);
  [[nodiscard]] Origin& at(OriginId id) { return origins_[static_cast<std::size_t>(id) - 1]; }
  static Finding finding_of(const Origin& origin);

  std::mutex mutex_;
  std::map<std::pair<SiteId, std::uint64_t>, Source> sources_;
  std::map<std::pair<const abi::SourceLocation*, std::string>, Source> routines_;
  std::deque<Origin> origins_;
  std::vector<Source*> recent_;  // Since the last excuse_racing_loads().
};

}  // namespace warpsan::check
