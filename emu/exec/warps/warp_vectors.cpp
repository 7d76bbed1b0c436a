#include "exec/warps/warp_vectors.h"

#include "exec/sync/warp_ops.h"
#include "model/vectors.h"

namespace warpsan::exec {
namespace {

using Lanes = std::array<std::uint32_t, abi::warp_size>;

WARPSAN_WIDEST_VECTORS LaneMask lanes_whose_mask_omits_one(const abi::Warp& warp, LaneMask lanes) {
  LaneMask lacking = 0;
  for (unsigned lane = 0; lane < abi::warp_size; ++lane)
    lacking |= LaneMask{(~warp.members[lane] & lanes) != 0} << lane;
  return lacking;
}

WARPSAN_WIDEST_VECTORS void shuffle_all(abi::Warp& warp, LaneMask lanes, WarpOp op, std::uint32_t site) {
  Lanes sources;
  Lanes in_range;
  std::uint32_t any_taint = 0;
  for (unsigned lane = 0; lane < abi::warp_size; ++lane) {
    const ShuffleSource source = source_of_shuffle(op, static_cast<int>(lane), warp.b[lane], warp.c[lane]);
    sources[lane] = source.lane;
    in_range[lane] = source.in_range ? 1 : 0;
    any_taint |= warp.taint[lane];
  }
  Lanes values;
  for (unsigned lane = 0; lane < abi::warp_size; ++lane) values[lane] = warp.low[sources[lane]];
  if (lanes == ~LaneMask{0} && any_taint == 0) {
    for (unsigned lane = 0; lane < abi::warp_size; ++lane) warp.low[lane] = values[lane];
    for (unsigned lane = 0; lane < abi::warp_size; ++lane) warp.high[lane] = in_range[lane];
    return;
  }

  Lanes taints;
  for (unsigned lane = 0; lane < abi::warp_size; ++lane) taints[lane] = warp.taint[sources[lane]];
  for (unsigned lane = 0; lane < abi::warp_size; ++lane) {
    const bool takes_part = (lanes >> lane & 1) != 0;
    const bool has_source = (lanes >> sources[lane] & 1) != 0;
    warp.low[lane] = !takes_part ? warp.low[lane] : has_source ? values[lane] : 0;
    warp.taint[lane] = !takes_part ? warp.taint[lane] : has_source ? taints[lane] : site + 1;
    warp.high[lane] = takes_part ? in_range[lane] : warp.high[lane];
  }
}

// Returns false unless the whole warp votes on values that are all defined.
WARPSAN_WIDEST_VECTORS bool vote_all(abi::Warp& warp, LaneMask lanes, WarpOp op) {
  LaneMask votes = 0;
  std::uint32_t any_taint = 0;
  for (unsigned lane = 0; lane < abi::warp_size; ++lane) {
    votes |= LaneMask{(warp.low[lane] | warp.high[lane]) != 0} << lane;
    any_taint |= warp.taint[lane];
  }
  if (lanes != ~LaneMask{0} || any_taint != 0) return false;
  const std::uint32_t result = result_of_vote(op, votes, lanes);
  for (unsigned lane = 0; lane < abi::warp_size; ++lane) {
    warp.low[lane] = result;
    warp.high[lane] = 0;
  }
  return true;
}

// The reductions that follow undefined values nearly always are of zeros, and then change nothing.
WARPSAN_WIDEST_VECTORS bool holds_only_zeros(const abi::Warp& warp) {
  std::uint32_t any = 0;
  for (unsigned lane = 0; lane < abi::warp_size; ++lane)
    any |= warp.low[lane] | warp.high[lane] | warp.taint[lane];
  return any == 0;
}

}  // namespace

bool all_in_every_mask(const abi::Warp& warp, LaneMask lanes) {
  return (lanes_whose_mask_omits_one(warp, lanes) & lanes) == 0;
}

void exchange(abi::Warp& warp, LaneMask lanes, WarpOp op, std::uint32_t site) {
  if (op <= WarpOp::shuffle_xor) return shuffle_all(warp, lanes, op, site);
  if (op <= WarpOp::uniform && vote_all(warp, lanes, op)) return;
  if ((op == WarpOp::reduce_or || op == WarpOp::reduce_max_unsigned) && holds_only_zeros(warp)) return;
  WarpCalls calls;
  for_each_lane(lanes, [&](unsigned lane) {
    calls[lane].op = op;
    calls[lane].value = std::uint64_t{warp.high[lane]} << 32 | warp.low[lane];
    calls[lane].taint = warp.taint[lane];
  });
  exchange(calls, lanes);
  for_each_lane(lanes, [&](unsigned lane) {
    warp.low[lane] = static_cast<std::uint32_t>(calls[lane].result.value);
    warp.high[lane] = 0;
    warp.taint[lane] = static_cast<std::uint32_t>(calls[lane].result.taint);
  });
}

}  // namespace warpsan::exec
