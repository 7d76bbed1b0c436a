// A tile's shuffle reads lanes that the block does not have. That is a bug only where the value is used.
// expect: warp-mask
#include <cooperative_groups.h>

#include <cstdio>

namespace cg = cooperative_groups;

__global__ void next_value(double* out) {
  const auto tile = cg::tiled_partition<32>(cg::this_thread_block());
  double next = tile.shfl_down(1.0 * threadIdx.x, 1);  // <- here
#ifdef FIXED
  if (threadIdx.x + 1 == blockDim.x) next = blockDim.x;
#endif
  out[threadIdx.x] = next;  // <- here
}

int main() {
  double* out;
  cudaMallocManaged(&out, 20 * sizeof(double));
  next_value<<<1, 20>>>(out);
  cudaDeviceSynchronize();
  std::puts(out[0] == 1 && out[19] == 20 ? "ok" : "wrong");
}
