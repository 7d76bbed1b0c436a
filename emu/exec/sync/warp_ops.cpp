#include "exec/sync/warp_ops.h"

#include <algorithm>

namespace warpsan::exec {
namespace {

abi::WarpResult shuffle(const WarpCalls& calls, LaneMask lanes, int lane) {
  const WarpCall& call = calls[lane];
  const auto [source, in_range] = source_of_shuffle(call.op, lane, call.b, call.c);
  if (!in_range) return {static_cast<std::uint32_t>(call.value), call.taint};
  constexpr std::uint64_t predicate = std::uint64_t{1} << 32;
  // The value is undefined. Zero is what GPUs tend to give.
  if ((lanes >> source & 1) == 0) return {predicate, call.site + 1};
  return {predicate | static_cast<std::uint32_t>(calls[source].value), calls[source].taint};
}

template <class Test>
LaneMask lanes_where(const WarpCalls& calls, LaneMask lanes, Test test) {
  LaneMask found = 0;
  for_each_lane(lanes, [&](unsigned lane) { found |= LaneMask{test(calls[lane].value)} << lane; });
  return found;
}

std::uint32_t combine(WarpOp op, std::uint32_t a, std::uint32_t b) {
  switch (op) {
    case WarpOp::reduce_min_signed:
      return std::min<std::int32_t>(static_cast<std::int32_t>(a), static_cast<std::int32_t>(b));
    case WarpOp::reduce_max_signed:
      return std::max<std::int32_t>(static_cast<std::int32_t>(a), static_cast<std::int32_t>(b));
    case WarpOp::reduce_min_unsigned:
      return std::min(a, b);
    case WarpOp::reduce_max_unsigned:
      return std::max(a, b);
    case WarpOp::reduce_and:
      return a & b;
    case WarpOp::reduce_or:
      return a | b;
    case WarpOp::reduce_xor:
      return a ^ b;
    default:
      return a + b;
  }
}

// The result of an operation that gives every lane the same.
std::uint32_t common_result(const WarpCalls& calls, LaneMask lanes) {
  const WarpCall& first = calls[std::countr_zero(lanes)];
  if (first.op <= WarpOp::uniform)
    return result_of_vote(first.op, lanes_where(calls, lanes, [](std::uint64_t value) { return value != 0; }),
                          lanes);
  if (first.op == WarpOp::match_all)
    return lanes_where(calls, lanes, [&](std::uint64_t value) { return value == first.value; }) == lanes
               ? lanes
               : 0;
  auto total = static_cast<std::uint32_t>(first.value);
  for_each_lane(lanes & (lanes - 1), [&](unsigned lane) {
    total = combine(first.op, total, static_cast<std::uint32_t>(calls[lane].value));
  });
  return total;
}

}  // namespace

void exchange(WarpCalls& calls, LaneMask lanes) {
  const WarpOp op = calls[std::countr_zero(lanes)].op;
  if (op <= WarpOp::shuffle_xor) {
    for_each_lane(lanes,
                  [&](unsigned lane) { calls[lane].result = shuffle(calls, lanes, static_cast<int>(lane)); });
    return;
  }

  std::uint32_t taint = 0;
  for_each_lane(lanes, [&](unsigned lane) { taint = std::max(taint, calls[lane].taint); });
  const std::uint32_t common = op == WarpOp::match_any ? 0 : common_result(calls, lanes);
  for_each_lane(lanes, [&](unsigned lane) {
    const auto equal = [&](std::uint64_t value) { return value == calls[lane].value; };
    calls[lane].result = {op == WarpOp::match_any ? lanes_where(calls, lanes, equal) : common, taint};
  });
}

}  // namespace warpsan::exec
