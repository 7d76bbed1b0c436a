// A block writes into its neighbour, and tells it through an mbarrier with block scope.
// expect: data-race
// flags: -gencode=arch=compute_90a,code=sm_90a
#include "hopper.cuh"

__global__ void __cluster_dims__(2) kernel(int* words) {
  __shared__ Barrier full;
  __shared__ int letter;
  full.init(1);
  letter = 0;
  cg::this_cluster().sync();
  *cg::this_cluster().map_shared_rank(&letter, blockIdx.x ^ 1) = 1;  // <- here
#ifdef FIXED
  asm volatile("mbarrier.arrive.release.cluster.b64 _, [%0];" ::"l"(cg::this_cluster().map_shared_rank(&full, blockIdx.x ^ 1)));
  asm volatile("{ .reg .pred p; again: mbarrier.try_wait.parity.acquire.cluster.b64 p, [%0], 0; @!p bra again; }" ::"l"(&full));
#else
  full.arrive_in(blockIdx.x ^ 1);
  full.wait_for_phase(0);
#endif
  words[blockIdx.x] = letter;  // <- here
}

int main() { return run(kernel, 2, 1); }
