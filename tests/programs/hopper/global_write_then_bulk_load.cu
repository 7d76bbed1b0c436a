// A bulk copy loads what the kernel has written to global memory, after a proxy fence for shared memory only.
// expect: data-race
// flags: -gencode=arch=compute_90a,code=sm_90a
#include "hopper.cuh"

__global__ void kernel(int* words) {
  __shared__ alignas(16) int tile[4];
  __shared__ Barrier full;
  full.init(1);
  *words = 1;  // <- here
  fence_for_async_proxy();
  if (kFixed) asm volatile("fence.proxy.async.global;");
  full.arrive_expecting(16);
  LOAD(tile, words, 16, full);  // <- here
  full.wait_for_phase(0);
}

int main() { return run(kernel, 1, 1); }
