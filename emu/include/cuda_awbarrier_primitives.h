// Arrive/wait barriers in shared memory: PTX's mbarrier as C functions.
#ifndef _CUDA_AWBARRIER_PRIMITIVES_H_
#define _CUDA_AWBARRIER_PRIMITIVES_H_

#include <stdint.h>

#include "device_functions.h"

typedef uint64_t __mbarrier_t;
typedef uint64_t __mbarrier_token_t;

#if defined(__CUDA__)

static WARPSAN_HOST_DEVICE uint32_t __mbarrier_maximum_count() { return (1U << 20) - 1; }

static WARPSAN_DEVICE void __mbarrier_init(__mbarrier_t* barrier, uint32_t expected) {
  asm volatile("mbarrier.init.b64 [%0], %1;" : : "l"(barrier), "r"(expected) : "memory");
}

static WARPSAN_DEVICE void __mbarrier_inval(__mbarrier_t* barrier) {
  asm volatile("mbarrier.inval.b64 [%0];" : : "l"(barrier) : "memory");
}

#define WARPSAN_ARRIVE(name, operation)                                                           \
  static WARPSAN_DEVICE __mbarrier_token_t name(__mbarrier_t* barrier) {                          \
    __mbarrier_token_t token;                                                                     \
    asm volatile("mbarrier." operation ".b64 %0, [%1];" : "=l"(token) : "l"(barrier) : "memory"); \
    return token;                                                                                 \
  }
WARPSAN_ARRIVE(__mbarrier_arrive, "arrive")
WARPSAN_ARRIVE(__mbarrier_arrive_and_drop, "arrive_drop")
#undef WARPSAN_ARRIVE

static WARPSAN_DEVICE uint32_t __mbarrier_token_pending_count(__mbarrier_token_t token) {
  uint32_t count;
  asm("mbarrier.pending_count.b64 %0, %1;" : "=r"(count) : "l"(token));
  return count;
}

// A try_wait may give up at any time, so it is one test.
#define WARPSAN_TEST(suffix, modifier, Phase, constraint)                                                  \
  static WARPSAN_DEVICE bool __mbarrier_test_wait##suffix(__mbarrier_t* barrier, Phase phase) {            \
    uint32_t done;                                                                                         \
    asm volatile("{ .reg .pred p; mbarrier.test_wait" modifier ".b64 p, [%1], %2; selp.b32 %0, 1, 0, p; }" \
                 : "=r"(done)                                                                              \
                 : "l"(barrier), constraint(+phase)                                                        \
                 : "memory");                                                                              \
    return done != 0;                                                                                      \
  }                                                                                                        \
  static WARPSAN_DEVICE bool __mbarrier_try_wait##suffix(__mbarrier_t* barrier, Phase phase, uint32_t) {   \
    return __mbarrier_test_wait##suffix(barrier, phase);                                                   \
  }
WARPSAN_TEST(, "", __mbarrier_token_t, "l")
WARPSAN_TEST(_parity, ".parity", bool, "r")
#undef WARPSAN_TEST

#endif

#endif
