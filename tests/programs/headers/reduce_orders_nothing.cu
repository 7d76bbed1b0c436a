// A group's reduction is taken for a barrier, but it orders no memory.
// expect: data-race
#include <cooperative_groups/reduce.h>

#include "../expect.h"

namespace cg = cooperative_groups;

__global__ void neighbours(int* out) {
  __shared__ int slots[64];
  const auto tile = cg::tiled_partition<64>(cg::this_thread_block());
  slots[threadIdx.x] = threadIdx.x;  // <- here
  const int total = cg::reduce(tile, 1, cg::plus<int>());
#ifdef FIXED
  tile.sync();
#endif
  out[threadIdx.x] = slots[total - 1 - threadIdx.x];  // <- here
}

int main() {
  int* out;
  cudaMalloc(&out, 64 * sizeof(int));
  neighbours<<<1, 64>>>(out);
  return finish();
}
