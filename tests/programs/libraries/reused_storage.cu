// A block reduces twice in one TempStorage, with no barrier in between.
// expect: data-race
#include <cub/block/block_reduce.cuh>

#include "../expect.h"

__global__ void two_sums() {
  using Reduce = cub::BlockReduce<int, 64>;
  __shared__ Reduce::TempStorage storage;
  const int ones = Reduce(storage).Sum(1);  // <- here
#ifdef FIXED
  __syncthreads();
#endif
  const int twos = Reduce(storage).Sum(2);  // <- here
  if (threadIdx.x == 0) EXPECT(ones == 64 && twos == 128);
}

int main() {
  two_sums<<<1, 64>>>();
  return finish();
}
