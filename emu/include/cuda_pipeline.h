// The pipeline class that came before cuda::pipeline, and the primitives under it.
#ifndef _CUDA_PIPELINE_H_
#define _CUDA_PIPELINE_H_

#include "cuda_awbarrier.h"
#include "cuda_pipeline_primitives.h"

#if defined(__CUDA__)

#include "warpsan/async_copy.h"

namespace nvcuda {
namespace experimental {

// One thread's batches of copies, numbered from 0.
class pipeline {
 public:
  pipeline() = default;
  pipeline(const pipeline&) = delete;
  pipeline& operator=(const pipeline&) = delete;

  WARPSAN_DEVICE size_t commit() {
    __warpsan_async_commit();
    return committed_++;
  }
  WARPSAN_DEVICE void wait(size_t batch) {
    __pipeline_wait_prior(batch < committed_ ? committed_ - 1 - batch : 0);
  }
  template <unsigned NewestToKeep>
  WARPSAN_DEVICE void wait_prior() {
    __pipeline_wait_prior(NewestToKeep);
  }
  WARPSAN_DEVICE void commit_and_wait() { wait(commit()); }
  // An awbarrier and a cuda::barrier of block scope are both one mbarrier.
  template <class Barrier>
  WARPSAN_DEVICE void arrive_on(Barrier& barrier) {
    static_assert(sizeof barrier == sizeof(__mbarrier_t), "arrive_on needs a barrier of block scope");
    __pipeline_arrive_on(reinterpret_cast<__mbarrier_t*>(&barrier));
  }

 private:
  size_t committed_ = 0;
};

template <size_t Length, class Value>
WARPSAN_DEVICE Value (*segment(Value* first)) [Length] { return reinterpret_cast<Value(*)[Length]>(first); }

template <class Value>
WARPSAN_DEVICE void memcpy_async(Value& destination, const Value& source, pipeline&) {
  warpsan::start_copy(&destination, &source, sizeof(Value), 0, 1);
}

// Fills the rest of the longer destination with zeros.
template <class Value, size_t DestinationLength, size_t SourceLength>
WARPSAN_DEVICE void memcpy_async(Value (*destination)[DestinationLength], const Value (*source)[SourceLength],
                                 pipeline&) {
  static_assert(SourceLength <= DestinationLength, "the source must fit the destination");
  warpsan::start_copy(destination, source, sizeof *source, 0, 1);
  memset(*destination + SourceLength, 0, sizeof *destination - sizeof *source);
}

}  // namespace experimental
}  // namespace nvcuda

#endif

#endif
