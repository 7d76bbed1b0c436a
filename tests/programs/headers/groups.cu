// Tiles of several warps, coalesced groups, grids and staged copies work, and order what they promise.
// expect: clean
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cuda_pipeline.h>

#include "../expect.h"

namespace cg = cooperative_groups;

// Each member reads what its mirror image wrote. `slots` starts at the group's first.
template <class Group>
__device__ void mirror(const Group& group, int* slots) {
  const int rank = group.thread_rank(), last = group.size() - 1;
  slots[rank] = rank;
  group.sync();
  EXPECT(slots[last - rank] == last - rank);
  cg::sync(group);
}

template <class Tile>
__device__ void collectives(const Tile& tile) {
  const int rank = tile.thread_rank(), size = tile.size();
  EXPECT(cg::reduce(tile, rank, cg::plus<int>()) == size * (size - 1) / 2);
  EXPECT(cg::reduce(tile, 0.5 * rank, cg::greater<double>()) == 0.5 * (size - 1));
  EXPECT(cg::inclusive_scan(tile, rank) == rank * (rank + 1) / 2);
  EXPECT(cg::exclusive_scan(tile, 2) == 2 * rank);
  EXPECT(tile.shfl(make_int2(0, rank), size - 1).y == size - 1);
  EXPECT(tile.any(rank == size - 1) && !tile.all(rank != 0));
  EXPECT(cg::invoke_one_broadcast(tile, [](int value) { return value + 1; }, 6) == 7);
}

__global__ void tiles() {
  __shared__ int slots[256];
  const cg::thread_block block = cg::this_thread_block();
  const auto half = cg::tiled_partition<128>(block);
  const cg::thread_block_tile<64> quarter = cg::tiled_partition<64>(half);
  EXPECT(half.meta_group_rank() == threadIdx.x / 128 && quarter.meta_group_size() == 2);
  mirror<cg::thread_group>(block, slots);
  mirror(half, slots + threadIdx.x / 128 * 128);
  mirror(quarter, slots + threadIdx.x / 64 * 64);
  mirror<cg::thread_group>(cg::tiled_partition(block, 8), slots + threadIdx.x / 8 * 8);
  collectives(half);
  collectives(quarter);
  collectives(cg::tiled_partition<4>(quarter));

  const cg::coalesced_group thirds =
      cg::labeled_partition(cg::tiled_partition<32>(block), threadIdx.x % 32 % 3);
  collectives(thirds);
  const unsigned rank = thirds.thread_rank();
  EXPECT(thirds.meta_group_size() == 3 && thirds.ballot(rank % 2 != 0) == 0x2aa);
  EXPECT(thirds.shfl_down(rank, 2) == (rank + 2 < thirds.size() ? rank + 2 : rank));
  EXPECT(cg::tiled_partition(thirds, 4).thread_rank() == rank % 4);
}

__device__ int counter;

__global__ void aggregated_increments() {
  if (threadIdx.x % 3 == 0) return;
  const cg::coalesced_group active = cg::coalesced_threads();
  if (active.thread_rank() == 0) atomicAdd(&counter, active.size());
}

__global__ void whole_grid(int* slots) {
  const cg::grid_group grid = cg::this_grid();
  mirror<cg::thread_group>(grid, slots);
  mirror(grid, slots);
  EXPECT(counter == 42);
}

__global__ void staged_copies(const int* numbers) {
  __shared__ __align__(16) int stages[2][40];
  __shared__ __mbarrier_t barrier;
  const cg::thread_block block = cg::this_thread_block();
  const int rank = threadIdx.x;
  if (rank == 0) __mbarrier_init(&barrier, block.size());
  cg::memcpy_async(block, stages[0], numbers, sizeof stages[0]);
  cg::memcpy_async(block, stages[1], 40, numbers + 41, 39);
  cg::wait_prior<1>(block);
  EXPECT(stages[0][39 - rank] == 39 - rank);
  cg::wait(block);
  EXPECT(stages[1][38 - rank] == 79 - rank);

  __pipeline_memcpy_async(&stages[0][rank], numbers + 50 + rank, sizeof(int));
  __pipeline_arrive_on(&barrier);
  const __mbarrier_token_t token = __mbarrier_arrive(&barrier);
  while (!__mbarrier_test_wait(&barrier, token)) {
  }
  EXPECT(stages[0][31 - rank] == 81 - rank);
}

int main() {
  int* slots;
  cudaMalloc(&slots, 120 * sizeof(int));
  void* arguments[] = {&slots};
  tiles<<<2, 256>>>();
  aggregated_increments<<<1, 64>>>();
  EXPECT(cudaLaunchCooperativeKernel(reinterpret_cast<void*>(whole_grid), 3, 40, arguments) == cudaSuccess);
  staged_copies<<<1, 32>>>(slots);
  return finish();
}
