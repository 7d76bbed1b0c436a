// The values that shuffles, votes, matches and reductions give, once their lanes have met.
#pragma once

#include <array>
#include <cstdint>

#include "abi/hooks.h"
#include "abi/primitives.h"
#include "model/events.h"

namespace warpsan::exec {

// One lane's part in a warp operation. The operands are those of __warpsan_meet_warp.
struct WarpCall {
  WarpOp op;
  LaneMask mask;
  std::uint64_t value;
  std::uint32_t b;      // As in PTX: the lane or distance of a shuffle,
  std::uint32_t c;      // and its width and last lane.
  std::uint32_t taint;  // See abi::WarpResult.
  std::uint32_t site;
  abi::WarpResult result;
};

using WarpCalls = std::array<WarpCall, abi::warp_size>;

struct ShuffleSource {
  int lane;  // The caller's own if the other is not in range.
  bool in_range;
};

[[gnu::always_inline]] inline ShuffleSource source_of_shuffle(WarpOp op, int lane, std::uint32_t b,
                                                              std::uint32_t c) {
  const int operand = static_cast<int>(b & 31);
  const int segment = static_cast<int>(c >> 8 & 31);
  const int limit = (lane & segment) | (static_cast<int>(c & 31) & ~segment);
  int source = lane ^ operand;
  if (op == WarpOp::shuffle_index) source = (lane & segment) | (operand & ~segment);
  if (op == WarpOp::shuffle_up) source = lane - operand;
  if (op == WarpOp::shuffle_down) source = lane + operand;
  const bool in_range = op == WarpOp::shuffle_up ? source >= limit : source <= limit;
  return {in_range ? source : lane, in_range};
}

inline std::uint32_t result_of_vote(WarpOp op, LaneMask votes, LaneMask lanes) {
  if (op == WarpOp::ballot) return votes;
  if (op == WarpOp::any) return votes != 0 ? 1 : 0;
  return votes == lanes || (op == WarpOp::uniform && votes == 0) ? 1 : 0;
}

// Sets the result of each lane in `lanes`, which all call one operation other than __syncwarp.
void exchange(WarpCalls& calls, LaneMask lanes);

}  // namespace warpsan::exec
