// Scans over tiles and coalesced groups. The exclusive scan gives rank 0 a value-initialised result.
#ifndef _COOPERATIVE_GROUPS_SCAN_H
#define _COOPERATIVE_GROUPS_SCAN_H

#if defined(__CUDA__)

#include "../warpsan/collectives.h"

namespace cooperative_groups {
namespace details {

// Continues a scan from the value of a cuda::atomic or atomic_ref, into which the group's total is combined.
template <class Group, class Atomic, class Value, class Operator>
WARPSAN_DEVICE Scanned<Value> scan_update(const Group& group, Atomic& target, Value value,
                                          Operator& combine) {
  Scanned<Value> result = scan(group, group, value, combine);
  const unsigned last = group.size() - 1;
  Value start = group.shfl(
      group.thread_rank() == last ? fetch_combine(target, result.inclusive, combine) : value, last);
  return {combine(start, result.inclusive),
          group.thread_rank() == 0 ? start : Value(combine(start, result.exclusive))};
}

}  // namespace details

#define WARPSAN_SCAN(kind)                                                                           \
  template <class Group, class Value, class Operator = plus<Value>>                                  \
  WARPSAN_DEVICE Value kind##_scan(const Group& group, Value value, Operator combine = Operator()) { \
    return details::scan(group, group, value, combine).kind;                                         \
  }                                                                                                  \
  template <class Group, class Atomic, class Value, class Operator = plus<Value>>                    \
  WARPSAN_DEVICE Value kind##_scan_update(const Group& group, Atomic&& target, Value value,          \
                                          Operator combine = Operator()) {                           \
    return details::scan_update(group, target, value, combine).kind;                                 \
  }
WARPSAN_SCAN(inclusive)
WARPSAN_SCAN(exclusive)
#undef WARPSAN_SCAN

}  // namespace cooperative_groups

#endif

#endif
