// An mbarrier expects more bytes than its copy brings.
// expect: deadlock
// says: phase 0 (parity 0) of the mbarrier in shared `full`, which lacks 0 of 1 arrivals and 16 bytes
// flags: -gencode=arch=compute_90a,code=sm_90a
#include "hopper.cuh"

__global__ void kernel(int* words) {
  __shared__ alignas(16) int tile[8];
  __shared__ Barrier full;
  full.init(1);
  full.arrive_expecting(kFixed ? 32 : 48);
  LOAD(tile, words, 32, full);
  full.wait_for_phase(0);
}

int main() { return run(kernel, 1, 1); }
