// An instruction that warpsan does not model is reported where a thread reaches it, and only there.
// expect: unsupported
// says: PTX instruction `barrier.cluster.arrive`
// flags: -arch=sm_90
#include <cstdio>

__global__ void meet(bool across_blocks) {
  if (across_blocks) asm volatile("barrier.cluster.arrive;");  // <- here
}

int main() {
#ifdef FIXED
  meet<<<1, 32>>>(false);
#else
  meet<<<1, 32>>>(true);
#endif
  if (cudaDeviceSynchronize() == cudaSuccess) puts("ok");
}
