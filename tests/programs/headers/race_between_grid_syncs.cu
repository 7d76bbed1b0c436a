// Between two grid barriers, one block writes what another reads.
// expect: data-race
#include <cooperative_groups.h>

#include "../expect.h"

__device__ int value, seen;

__global__ void rounds() {
  const auto grid = cooperative_groups::this_grid();
  grid.sync();
  if (grid.thread_rank() == 0) value = 1;  // <- here
#ifdef FIXED
  grid.sync();
#endif
  if (grid.thread_rank() == 32) seen = value;  // <- here
  grid.sync();
}

int main() {
  cudaLaunchCooperativeKernel(reinterpret_cast<void*>(rounds), 2, 32, nullptr);
  return finish();
}
