// The words of a stream-race finding.
#pragma once

#include "memory/arena.h"
#include "model/finding.h"
#include "model/stream_order.h"

namespace warpsan {

struct RacingAccess {
  Actor actor;
  Touch touch;
};

// `earlier` is the side that the program asked for first, whichever ran first.
Finding describe_stream_race(const RacingAccess& earlier, const RacingAccess& later, const Arena& arena);

// The same without `why` and `fix`, for two nodes of one launch tree.
Finding describe_race_in_launch_tree(const RacingAccess& earlier, const RacingAccess& later,
                                     const Arena& arena);

// "`produce` in stream 2"
std::string name_of(const Actor& actor);

// A flag that one side has read from the other. A place is null if that side has its fence.
struct UnfencedFlag {
  const abi::SourceLocation* unreleased_write;
  const abi::SourceLocation* unacquired_read;
  bool needs_system_scope;
};

// These replace the `why` and `fix` of a stream race.
void explain_unfenced_flag(Finding& finding, const UnfencedFlag& flag);
void explain_access_beside_flag(Finding& finding, const Touch& access, bool is_too_early);
void explain_missing_dependency_wait(Finding& finding, const Touch& access);
void explain_narrow_scope(Finding& finding, const Touch& atomic);

}  // namespace warpsan
