// Reductions and scans over cooperative groups.
//
// Within a warp, values combine in the order that they do on a GPU, so floats round in the same way.
#pragma once

#include "../cooperative_groups.h"

namespace cooperative_groups {
namespace details {

WARPSAN_DEVICE thread_block_tile<32> this_warp() { return tiled_partition<32>(this_thread_block()); }

template <class Group, class Value, class Operator>
WARPSAN_DEVICE Value scan_lanes(const Group& group, Value value, Operator& combine) {
  for (unsigned distance = 1; distance < group.size(); distance *= 2) {
    Value earlier = group.shfl_up(value, distance);
    if (distance <= group.thread_rank()) value = combine(value, earlier);
  }
  return value;
}

template <class Value>
struct Scanned {
  Value inclusive, exclusive;
};

template <class Group, class Value, class Operator>
WARPSAN_DEVICE Scanned<Value> scan(const Group& group, const Lanes&, Value value, Operator& combine) {
  const Value inclusive = scan_lanes(group, value, combine);
  const Value previous = group.shfl_up(inclusive, 1);
  return {inclusive, group.thread_rank() == 0 ? Value() : previous};
}

template <class Group, unsigned Size, class Value, class Operator>
WARPSAN_DEVICE Scanned<Value> scan(const Group& group, const WideTile<Size>&, Value value,
                                   Operator& combine) {
  Scanned<Value> result = scan(this_warp(), this_warp(), value, combine);
  const WarpValues<Value, Size> totals(result.inclusive, 31);
  for (unsigned warp = 0; warp < group.thread_rank() / 32; ++warp) {
    Value total = totals[warp];
    result.inclusive = combine(result.inclusive, total);
    result.exclusive = warp == 0 && lane() == 0 ? total : Value(combine(result.exclusive, total));
  }
  return result;
}

template <class Value, class Operator>
WARPSAN_DEVICE Value reduce_by_shuffles(const coalesced_group& group, Value value, Operator& combine) {
  return group.shfl(scan_lanes(group, value, combine), group.size() - 1);
}

template <unsigned Size, class Value, class Operator>
WARPSAN_DEVICE Value reduce_by_shuffles(const NarrowTile<Size>& tile, Value value, Operator& combine) {
  for (unsigned distance = Size / 2; distance != 0; distance /= 2) {
    Value other = tile.shfl_xor(value, distance);
    value = combine(value, other);
  }
  return value;
}

// The reductions that are one instruction from sm_80.
template <class Value, class Operator>
struct Reduction {
  template <class Group, class Callable>
  static WARPSAN_DEVICE Value over(const Group& group, Value value, Callable& combine) {
    return reduce_by_shuffles(group, value, combine);
  }
};
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
#define WARPSAN_REDUCTION(Value, name, function)                                     \
  template <>                                                                        \
  struct Reduction<Value, name<Value>> {                                             \
    static WARPSAN_DEVICE Value over(const Lanes& group, Value value, name<Value>) { \
      return function(Access::lanes(group), value);                                  \
    }                                                                                \
  };
#define WARPSAN_REDUCTIONS(name, function) \
  WARPSAN_REDUCTION(int, name, function)   \
  WARPSAN_REDUCTION(unsigned, name, function)
WARPSAN_REDUCTIONS(plus, __reduce_add_sync)
WARPSAN_REDUCTIONS(less, __reduce_min_sync)
WARPSAN_REDUCTIONS(greater, __reduce_max_sync)
WARPSAN_REDUCTIONS(bit_and, __reduce_and_sync)
WARPSAN_REDUCTIONS(bit_or, __reduce_or_sync)
WARPSAN_REDUCTIONS(bit_xor, __reduce_xor_sync)
#undef WARPSAN_REDUCTIONS
#undef WARPSAN_REDUCTION
#endif

// In scan() and reduce(), the second parameter is the group again, and selects the overload.
template <class Group, class Value, class Operator>
WARPSAN_DEVICE Value reduce(const Group& group, const Lanes&, Value value, Operator& combine) {
  return Reduction<Value, Plain<Operator>>::over(group, value, combine);
}

template <class Group, unsigned Size, class Value, class Operator>
WARPSAN_DEVICE Value reduce(const Group&, const WideTile<Size>&, Value value, Operator& combine) {
  const WarpValues<Value, Size> totals(reduce(this_warp(), this_warp(), value, combine), 0);
  Value result = totals[0];
  for (unsigned warp = 1; warp < totals.warps; ++warp) {
    Value total = totals[warp];
    result = combine(result, total);
  }
  return result;
}

// Combines a value into a cuda::atomic or atomic_ref, and returns the old one. `{}` is memory_order_relaxed.
template <class Atomic, class Value, class Operator>
WARPSAN_DEVICE Value fetch_combine(Atomic& target, Value value, Operator combine) {
  Value old = target.load({});
  while (!target.compare_exchange_weak(old, combine(old, value), {})) {
  }
  return old;
}
template <class Atomic, class Value>
WARPSAN_DEVICE Value fetch_combine(Atomic& target, Value value, plus<Value>) {
  return target.fetch_add(value, {});
}

}  // namespace details
}  // namespace cooperative_groups
