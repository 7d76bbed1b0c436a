// A block writes into its neighbour without knowing that it has started.
// expect: data-race
// says: may not have started
// flags: -gencode=arch=compute_90a,code=sm_90a
#include "hopper.cuh"

__global__ void __cluster_dims__(2) kernel(int* words) {
  __shared__ int letter;
  if (kFixed) cg::this_cluster().sync();
  *cg::this_cluster().map_shared_rank(&letter, blockIdx.x ^ 1) = 1;
  cg::this_cluster().sync();
  words[blockIdx.x] = letter;
}

int main() { return run(kernel, 2, 1); }
