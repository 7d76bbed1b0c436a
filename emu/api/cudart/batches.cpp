// Batches of copies and prefetches. Each setting holds from its start in the batch up to the next one's.
#include <algorithm>
#include <span>

#include "runtime/context/context.h"
#include "runtime/context/graphs/capture.h"

using namespace warpsan;
using namespace warpsan::runtime;

namespace {

void require_batch(bool has_lists, std::size_t count, const std::size_t* starts, std::size_t setting_count,
                   cudaStream_t stream) {
  require(has_lists && starts && count > 0 && setting_count > 0, "a list is null or empty");
  const std::span all(starts, setting_count);
  require(all.front() == 0 && all.back() < count &&
              std::ranges::adjacent_find(all, std::greater_equal()) == all.end(),
          "the starts of the settings must rise from 0, and stay below {}", count);
  require(stream_of(stream)->queue.name().type != StreamName::Type::legacy,
          "a batch cannot go into the legacy default stream");
  require_not_capturing(*stream_of(stream));
}

}  // namespace

cudaError_t cudaMemcpyBatchAsync(void* const* to, const void* const* from, const size_t* sizes, size_t count,
                                 cudaMemcpyAttributes* settings, size_t* starts, size_t setting_count,
                                 cudaStream_t stream) {
  return device_call([&] {
    require_batch(to && from && sizes && settings, count, starts, setting_count, stream);
    for (const cudaMemcpyAttributes& setting : std::span(settings, setting_count))
      require(setting.srcAccessOrder >= cudaMemcpySrcAccessOrderStream &&
                  setting.srcAccessOrder <= cudaMemcpySrcAccessOrderAny,
              "srcAccessOrder is not set");
    for (std::size_t i = 0; i < count; ++i) {
      locate(to[i], sizes[i], "a destination");
      locate(from[i], sizes[i], "a source");
    }

    for (std::size_t i = 0; i < count; ++i) {
      const cudaMemcpySrcAccessOrder order =
          settings[std::upper_bound(starts, starts + setting_count, i) - starts - 1].srcAccessOrder;
      // A plain copy reads pageable memory at once, and other memory in its turn.
      const bool is_pageable = find_usable(from[i]) == nullptr;
      if (order == cudaMemcpySrcAccessOrderStream && is_pageable)
        context().scheduler.wait(end_of(stream), {});
      issue(linear_copy(to[i], from[i], sizes[i], cudaMemcpyDefault), stream);
      if (order == cudaMemcpySrcAccessOrderDuringApiCall && !is_pageable)
        context().scheduler.wait(end_of(stream));
    }
  });
}

cudaError_t cudaMemPrefetchBatchAsync(void** pointers, size_t* sizes, size_t count, cudaMemLocation* places,
                                      size_t* starts, size_t place_count, unsigned long long flags,
                                      cudaStream_t stream) {
  return device_call([&] {
    require_flags(flags, 0);
    require_batch(pointers && sizes && places, count, starts, place_count, stream);
    for (const cudaMemLocation& place : std::span(places, place_count))
      if (place.type == cudaMemLocationTypeDevice) device_at(place.id);
    for (std::size_t i = 0; i < count; ++i) require_managed(pointers[i], sizes[i]);
    enqueue_hint(stream);
  });
}
