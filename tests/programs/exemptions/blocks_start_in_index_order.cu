// In CUB's look-back a block waits for those with lower indices. The user's kernel with the same wait depends
// on an order of starts that CUDA does not promise.
// expect: dispatch-order
// flags: -arch=sm_50
#include <cub/agent/single_pass_scan_operators.cuh>

#include "../expect.h"

constexpr int blocks = 400;  // The modelled GPU holds 160.

using TileState = cub::ScanTileState<int>;

__global__ void reset(TileState state) { state.InitializeStatus(blocks); }

__global__ void count_with_cub(TileState state) {
  int before = 0;
  if (blockIdx.x > 0) {
    TileState::StatusWord status;
    state.WaitForValid(blockIdx.x - 1, status, before);
  }
  EXPECT(before == blockIdx.x);
  if (threadIdx.x == 0) state.SetInclusive(blockIdx.x, before + 1);
}

__device__ unsigned tickets, totals[blocks];

__global__ void count_by_hand() {
#ifdef FIXED
  const unsigned turn = atomicAdd(&tickets, 1);
#else
  const unsigned turn = blockIdx.x;
#endif
  unsigned before = 0;
  while (turn > 0 && before == 0) before = atomicAdd(&totals[turn - 1], 0);  // <- here
  atomicExch(&totals[turn], before + 1);
}

int main() {
  TileState state;
  void* scratch;
  size_t bytes = 0;
  TileState::AllocationSize(blocks, bytes);
  cudaMalloc(&scratch, bytes);
  state.Init(blocks, scratch, bytes);
  reset<<<1, blocks>>>(state);
  count_with_cub<<<blocks, 32>>>(state);
  count_by_hand<<<blocks, 1>>>();
  return finish();
}
