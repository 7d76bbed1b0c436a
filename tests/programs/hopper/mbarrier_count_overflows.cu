// A phase is to count more bytes than an mbarrier can.
// expect: barrier-divergence
// says: would wait for 1048576 bytes
// flags: -gencode=arch=compute_90a,code=sm_90a
#include "hopper.cuh"

__global__ void kernel(int* words) {
  __shared__ Barrier full;
  full.init(1);
  full.arrive_expecting(kFixed ? 0 : 1 << 20);
}

int main() { return run(kernel, 1, 1); }
