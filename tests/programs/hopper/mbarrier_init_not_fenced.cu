// A relaxed barrier of the cluster does not tell the other block of an mbarrier.init.
// expect: data-race
// says: may be used before it is initialised
// flags: -gencode=arch=compute_90a,code=sm_90a
#include "hopper.cuh"

__global__ void __cluster_dims__(2) kernel(int* words) {
  __shared__ Barrier full;
  full.init(1);
  if (kFixed) fence_barrier_inits();
  meet_cluster();
  full.arrive_in(blockIdx.x ^ 1);
  full.wait_for_phase(0);
}

int main() { return run(kernel, 2, 1); }
