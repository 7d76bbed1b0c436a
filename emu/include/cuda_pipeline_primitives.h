// Asynchronous copies from global to shared memory. A copy stays pending until its thread waits for its
// group.
#ifndef _CUDA_PIPELINE_PRIMITIVES_H_
#define _CUDA_PIPELINE_PRIMITIVES_H_

#include "cuda_awbarrier_primitives.h"

#if defined(__CUDA__)

// Copies 4, 8 or 16 bytes, of which the last `zero_fill` are zeros instead of the source's.
static WARPSAN_DEVICE void __pipeline_memcpy_async(void* shared, const void* global,
                                                   size_t size_and_alignment, size_t zero_fill = 0) {
  const auto size = static_cast<unsigned>(size_and_alignment);
  __warpsan_async_copy(shared, global, size, size - static_cast<unsigned>(zero_fill));
}

static WARPSAN_DEVICE void __pipeline_commit() { __warpsan_async_commit(); }

static WARPSAN_DEVICE void __pipeline_wait_prior(size_t newest_to_keep) {
  __warpsan_async_wait(static_cast<unsigned>(newest_to_keep));
}

// The barrier's current phase does not end before this thread's copies so far have.
static WARPSAN_DEVICE void __pipeline_arrive_on(__mbarrier_t* barrier) {
  asm volatile("cp.async.mbarrier.arrive.b64 [%0];" : : "l"(barrier) : "memory");
}

#endif

#endif
