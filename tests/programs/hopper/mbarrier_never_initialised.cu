// An mbarrier is used, and nothing has initialised it.
// expect: uninitialized-read
// says: is used before mbarrier.init
// flags: -gencode=arch=compute_90a,code=sm_90a
#include "hopper.cuh"

__global__ void kernel(int* words) {
  __shared__ Barrier full;
  if (kFixed) full.init(1);
  full.arrive_expecting(0);
}

int main() { return run(kernel, 1, 1); }
