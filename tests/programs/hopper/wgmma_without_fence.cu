// No wgmma.fence comes before the first wgmma.
// expect: data-race
// says: a wgmma.fence must come before
// flags: -gencode=arch=compute_90a,code=sm_90a
#include "hopper.cuh"

__global__ void kernel(int* words) {
  __shared__ alignas(1024) __half tile[128 * 64];
  for (int i = threadIdx.x; i < 128 * 64; i += 128) tile[i] = 1;
  fence_for_async_proxy();
  __syncthreads();
  Sums sums{};
  if (kFixed) fence_products();
  start_product(sums, tile, tile);
  commit_products();
  wait_for_products<0>(sums);
  words[threadIdx.x] = static_cast<int>(sums.values[0]);
}

int main() { return run(kernel, 1, 128); }
