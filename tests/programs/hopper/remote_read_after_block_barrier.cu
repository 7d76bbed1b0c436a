// __syncthreads() stands where the whole cluster must be synchronised.
// expect: data-race
// flags: -gencode=arch=compute_90a,code=sm_90a
#include "hopper.cuh"

__global__ void __cluster_dims__(2) kernel(int* words) {
  __shared__ int own[32];
  own[threadIdx.x] = 0;
  cg::this_cluster().sync();
  own[threadIdx.x] = 1;  // <- here
  kFixed ? cg::this_cluster().sync() : __syncthreads();
  words[cg::this_grid().thread_rank()] = cg::this_cluster().map_shared_rank(own, blockIdx.x % 2 ^ 1)[threadIdx.x];  // <- here
  cg::this_cluster().sync();
}

int main() { return run(kernel, 4, 32); }
