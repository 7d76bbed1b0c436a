// libcu++'s atomics hand data over, and cooperative groups reduce and scan into them.
// expect: clean
// flags: -DNDEBUG
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

#include <cuda/atomic>

#include "../expect.h"

namespace cg = cooperative_groups;

template <class Value>
using DeviceAtomic = cuda::atomic_ref<Value, cuda::thread_scope_device>;

__device__ int message, ready, total, slots_taken, largest, slots[128];

__global__ void hand_over() {
  if (blockIdx.x == 0) {
    message = 42;
    DeviceAtomic<int>(ready).store(1, cuda::memory_order_release);
  } else {
    while (DeviceAtomic<int>(ready).load(cuda::memory_order_acquire) == 0) {
    }
    EXPECT(message == 42);
  }
}

__global__ void combine() {
  const auto warp = cg::tiled_partition<32>(cg::this_thread_block());
  const int rank = cg::this_grid().thread_rank();
  cg::reduce_update_async(warp, DeviceAtomic<int>(total), rank, cg::plus<int>());
  cg::reduce_update_async(warp, DeviceAtomic<int>(largest), rank, cg::greater<int>());
  ++slots[cg::exclusive_scan_update(warp, DeviceAtomic<int>(slots_taken), 1)];
}

__global__ void verify() {
  EXPECT(total == 127 * 64 && largest == 127 && slots_taken == 128 && slots[threadIdx.x] == 1);
}

int main() {
  hand_over<<<2, 1>>>();
  combine<<<2, 64>>>();
  verify<<<1, 128>>>();
  return finish();
}
