// Reductions over tiles and coalesced groups.
#ifndef _COOPERATIVE_GROUPS_REDUCE_H
#define _COOPERATIVE_GROUPS_REDUCE_H

#if defined(__CUDA__)

#include "../warpsan/collectives.h"

namespace cooperative_groups {

template <class Group, class Value, class Operator>
WARPSAN_DEVICE Value reduce(const Group& group, Value value, Operator&& combine) {
  return details::reduce(group, group, value, combine);
}

// The target is a cuda::atomic or atomic_ref, and is accessed with relaxed order.
template <class Group, class Atomic, class Value, class Operator>
WARPSAN_DEVICE void reduce_update_async(const Group& group, Atomic&& target, Value value,
                                        Operator&& combine) {
  const auto total = reduce(group, value, combine);
  if (group.thread_rank() == 0) details::fetch_combine(target, total, combine);
}

template <class Group, class Atomic, class Value, class Operator>
WARPSAN_DEVICE auto reduce_store_async(const Group& group, Atomic&& target, Value value, Operator&& combine)
    -> decltype(target.store(value, {})) {
  const auto total = reduce(group, value, combine);
  if (group.thread_rank() == 0) target.store(total, {});
}

template <class Group, class Result, class Value, class Operator>
WARPSAN_DEVICE void reduce_store_async(const Group& group, Result* target, Value value, Operator&& combine) {
  const auto total = reduce(group, value, combine);
  if (group.thread_rank() == 0) *target = total;
}

}  // namespace cooperative_groups

#endif

#endif
