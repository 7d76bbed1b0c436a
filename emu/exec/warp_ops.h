// The values that shuffles, votes, matches and reductions give, once their lanes have met.
#pragma once

#include <array>
#include <cstdint>

#include "abi/hooks.h"
#include "abi/primitives.h"
#include "model/events.h"

namespace warpsan::exec {

// One lane's part in a warp operation. The operands are those of __warpsan_warp.
struct WarpCall {
  WarpOp op;
  LaneMask mask;
  std::uint64_t value;
  std::uint32_t b;
  std::uint32_t c;
  std::uint32_t taint;
  std::uint32_t site;
  abi::WarpResult result;
};

using WarpCalls = std::array<WarpCall, abi::warp_size>;

// Sets the result of each lane in `lanes`, which all call one operation.
void exchange(WarpCalls& calls, LaneMask lanes);

}  // namespace warpsan::exec
