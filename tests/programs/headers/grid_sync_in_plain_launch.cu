// A grid synchronises, but its launch is not cooperative.
// expect: assertion
#include <cooperative_groups.h>

#include "../expect.h"

__global__ void meet() {
  cooperative_groups::this_grid().sync();  // <- here
}

int main() {
#ifdef FIXED
  cudaLaunchCooperativeKernel(reinterpret_cast<void*>(meet), 2, 32, nullptr);
#else
  meet<<<2, 32>>>();
#endif
  return finish();
}
