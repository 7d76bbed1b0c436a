// An instruction that warpsan does not model is reported where a thread reaches it, and only there.
// expect: unsupported
// says: PTX instruction `clusterlaunchcontrol
// flags: -arch=sm_100
#include <cstdio>

__global__ void steal(bool cancels) {
  if (cancels) asm volatile("clusterlaunchcontrol.try_cancel.async.mbarrier::complete_tx::bytes.b128 [0], [16];");  // <- here
}

int main() {
#ifdef FIXED
  steal<<<1, 32>>>(false);
#else
  steal<<<1, 32>>>(true);
#endif
  if (cudaDeviceSynchronize() == cudaSuccess) puts("ok");
}
