// Blocks of different clusters add to one word with cluster scope.
// expect: data-race
// flags: -gencode=arch=compute_90a,code=sm_90a
#include "hopper.cuh"

__global__ void __cluster_dims__(2) kernel(int* words) {
  int* total = words + (kFixed ? blockIdx.x / 2 : 0);
  asm volatile("red.relaxed.cluster.add.u32 [%0], 1;" ::"l"(total));  // <- here
}

int main() { return run(kernel, 4, 1); }
