// Cooperative groups. A group's sync() orders memory; its shuffles, votes, reductions and scans do not.
#ifndef _COOPERATIVE_GROUPS_H_
#define _COOPERATIVE_GROUPS_H_

#if defined(__CUDA__)

#include "warpsan/groups.h"
#include "warpsan/tiles.h"

namespace cooperative_groups {

template <class Group>
WARPSAN_DEVICE void sync(const Group& group) {
  group.sync();
}
template <class Group>
WARPSAN_DEVICE void synchronize(const Group& group) {
  group.sync();
}
template <class Group>
WARPSAN_DEVICE auto thread_rank(const Group& group) -> decltype(group.thread_rank()) {
  return group.thread_rank();
}
template <class Group>
WARPSAN_DEVICE auto group_size(const Group& group) -> decltype(group.num_threads()) {
  return group.num_threads();
}

template <class Group, class Function, class... Arguments>
WARPSAN_DEVICE void invoke_one(const Group& group, Function&& function, Arguments&&... arguments) {
  if (group.thread_rank() == 0) function(static_cast<Arguments&&>(arguments)...);
}

template <class Group, class Function, class... Arguments>
WARPSAN_DEVICE auto invoke_one_broadcast(const Group& group, Function&& function, Arguments&&... arguments)
    -> details::Plain<decltype(function(static_cast<Arguments&&>(arguments)...))> {
  details::Words<details::Plain<decltype(function(static_cast<Arguments&&>(arguments)...))>> result = {};
  if (group.thread_rank() == 0) result.set(function(static_cast<Arguments&&>(arguments)...));
  return group.shfl(result, 0).get();
}

// The operators that reductions and scans know. `less` and `greater` give the value, not a bool.
#define WARPSAN_GROUP_OPERATOR(name, result)                                   \
  template <class Value>                                                       \
  struct name {                                                                \
    WARPSAN_DEVICE Value operator()(Value a, Value b) const { return result; } \
  };
WARPSAN_GROUP_OPERATOR(plus, a + b)
WARPSAN_GROUP_OPERATOR(less, b < a ? b : a)
WARPSAN_GROUP_OPERATOR(greater, a < b ? b : a)
WARPSAN_GROUP_OPERATOR(bit_and, (a & b))
WARPSAN_GROUP_OPERATOR(bit_or, a | b)
WARPSAN_GROUP_OPERATOR(bit_xor, a ^ b)
#undef WARPSAN_GROUP_OPERATOR

}  // namespace cooperative_groups

#endif

#endif
