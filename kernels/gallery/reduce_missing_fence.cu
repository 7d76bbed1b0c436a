// The last block to finish adds up all blocks' sums, but a block's arrival can overtake its sum.
// expect: data-race
// says: no __threadfence()
#include "gallery.cuh"

constexpr int kBlocks = 16, kThreads = 64;

__global__ void sum(const int* values, int* of_blocks, unsigned* arrived, int* result) {
  __shared__ int of_block;
  if (threadIdx.x == 0) of_block = 0;
  __syncthreads();
  atomicAdd(&of_block, values[blockIdx.x * blockDim.x + threadIdx.x]);
  __syncthreads();
  if (threadIdx.x != 0) return;

  of_blocks[blockIdx.x] = of_block;  // <- here
#ifdef FIXED
  __threadfence();
#endif
  if (atomicAdd(arrived, 1) != gridDim.x - 1) return;
#ifdef FIXED
  __threadfence();
#endif
  for (unsigned block = 0; block < gridDim.x; ++block) *result += of_blocks[block];  // <- here
}

int main() {
  constexpr int kCount = kBlocks * kThreads;
  int* values = managed<int>(kCount);
  int* result = managed<int>(1);
  for (int i = 0; i < kCount; ++i) values[i] = i;

  sum<<<kBlocks, kThreads>>>(values, managed<int>(kBlocks), managed<unsigned>(1), result);
  cudaDeviceSynchronize();
  return conclude(*result == kCount * (kCount - 1) / 2);
}
