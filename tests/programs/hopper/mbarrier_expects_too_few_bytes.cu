// An mbarrier expects only the first of two copies.
// expect: data-race
// also: use-after-free
// flags: -gencode=arch=compute_90a,code=sm_90a
#include "hopper.cuh"

__global__ void kernel(int* words) {
  __shared__ alignas(16) int tile[8];
  __shared__ Barrier full;
  full.init(1);
  full.arrive_expecting(kFixed ? 32 : 16);
  LOAD(tile, words, 16, full);
  LOAD(tile + 4, words, 16, full);  // <- here
  full.wait_for_phase(0);
  words[8] = tile[4];  // <- here
}

int main() { return run(kernel, 1, 1); }
