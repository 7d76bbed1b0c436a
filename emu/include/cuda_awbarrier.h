// The arrive/wait barrier class that came before cuda::barrier.
#ifndef _CUDA_AWBARRIER_H_
#define _CUDA_AWBARRIER_H_

#include "cuda_awbarrier_primitives.h"

#if defined(__CUDA__)

namespace nvcuda {
namespace experimental {

class awbarrier {
 public:
  class arrival_token {
   public:
    arrival_token() = default;
    WARPSAN_DEVICE uint32_t pending_count() const { return __mbarrier_token_pending_count(state_); }

   private:
    friend awbarrier;
    WARPSAN_DEVICE explicit arrival_token(__mbarrier_token_t state) : state_(state) {}

    __mbarrier_token_t state_;
  };

  awbarrier() = default;
  awbarrier(const awbarrier&) = delete;
  awbarrier& operator=(const awbarrier&) = delete;

  static WARPSAN_HOST_DEVICE constexpr uint32_t max() { return (1U << 20) - 1; }

  WARPSAN_DEVICE arrival_token arrive() { return arrival_token(__mbarrier_arrive(&word_)); }
  WARPSAN_DEVICE arrival_token arrive_and_drop() { return arrival_token(__mbarrier_arrive_and_drop(&word_)); }
  WARPSAN_DEVICE void wait(arrival_token token) {
    while (!__mbarrier_test_wait(&word_, token.state_)) {
    }
  }
  WARPSAN_DEVICE void arrive_and_wait() { wait(arrive()); }

  // The time is only a hint, so these may give up at once.
  WARPSAN_DEVICE bool try_wait(arrival_token token, uint32_t nanoseconds) {
    return __mbarrier_try_wait(&word_, token.state_, nanoseconds);
  }
  WARPSAN_DEVICE bool try_wait_parity(bool phase, uint32_t nanoseconds) {
    return __mbarrier_try_wait_parity(&word_, phase, nanoseconds);
  }
  WARPSAN_DEVICE bool timed_wait(arrival_token token, uint32_t cycles) { return try_wait(token, cycles); }
  WARPSAN_DEVICE bool timed_wait_parity(bool phase, uint32_t cycles) {
    return try_wait_parity(phase, cycles);
  }

 private:
  __mbarrier_t word_;
};

WARPSAN_DEVICE void init(awbarrier* barrier, uint32_t expected) {
  __mbarrier_init(reinterpret_cast<__mbarrier_t*>(barrier), expected);
}
WARPSAN_DEVICE void inval(awbarrier* barrier) { __mbarrier_inval(reinterpret_cast<__mbarrier_t*>(barrier)); }

}  // namespace experimental
}  // namespace nvcuda

#endif

#endif
