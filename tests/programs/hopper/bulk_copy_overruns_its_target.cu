// A bulk copy is longer than the array that it fills.
// expect: out-of-bounds
// flags: -gencode=arch=compute_90a,code=sm_90a
#include "hopper.cuh"

__global__ void kernel(int* words) {
  __shared__ alignas(16) int tile[4];
  __shared__ Barrier full;
  full.init(1);
  full.arrive_expecting(kFixed ? 16 : 32);
  LOAD(tile, words, kFixed ? 16 : 32, full);  // <- here
  full.wait_for_phase(0);
}

int main() { return run(kernel, 1, 1); }
