// Copies by a whole group. Each call is one stage, which stays pending until the group waits for it.
#ifndef _COOPERATIVE_GROUPS_MEMCPY_ASYNC
#define _COOPERATIVE_GROUPS_MEMCPY_ASYNC

#if defined(__CUDA__)

#include "../cooperative_groups.h"
#include "../warpsan/async_copy.h"

namespace cooperative_groups {

// `bytes` is a number or a cuda::aligned_size_t.
template <class Group, class Bytes>
WARPSAN_DEVICE void memcpy_async(const Group& group, void* destination, const void* source,
                                 const Bytes& bytes) {
  warpsan::start_copy(destination, source, static_cast<size_t>(bytes), group.thread_rank(), group.size());
  __warpsan_async_commit();
}

// Copies as many elements as both sides have.
template <class Group, class Element, class DestinationCount, class SourceCount>
WARPSAN_DEVICE void memcpy_async(const Group& group, Element* destination,
                                 const DestinationCount& destination_count, const Element* source,
                                 const SourceCount& source_count) {
  const size_t count =
      warpsan::lesser(static_cast<size_t>(destination_count), static_cast<size_t>(source_count));
  memcpy_async(group, destination, source, count * sizeof(Element));
}

template <unsigned NewestToKeep, class Group>
WARPSAN_DEVICE void wait_prior(const Group& group) {
  __warpsan_async_wait(NewestToKeep);
  group.sync();
}

template <class Group>
WARPSAN_DEVICE void wait(const Group& group) {
  wait_prior<0>(group);
}

}  // namespace cooperative_groups

#endif

#endif
