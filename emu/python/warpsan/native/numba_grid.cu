// What Numba links from NVIDIA's device runtime for `cuda.cg.this_grid().sync()`.
#include <cooperative_groups.h>

extern "C" __device__ unsigned long long cudaCGGetIntrinsicHandle(int) { return 0; }

extern "C" __device__ int cudaCGSynchronize(unsigned long long, int) {
  cooperative_groups::this_grid().sync();
  return 0;
}
