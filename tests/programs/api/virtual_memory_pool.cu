// A pool that grows while work is queued, as ggml's does. Its memory is checked across the seams of its mappings.
// expect: data-race uninitialized-read
#include "virtual_memory.h"

__global__ void fill(int* p) { p[threadIdx.x] = 0xe7e7e7e7; }

__global__ void shift(int* p) {
  const int next = p[threadIdx.x + 1];  // <- here
#ifdef FIXED
  __syncthreads();
#endif
  p[threadIdx.x] = next;  // <- here
}

__global__ void test(const int* p, int* out) {
  if (*p == 5) *out = 1;  // <- here
}

int main() {
  int *pool = reserve(size_t{32} << 30), *seam = pool + page_words;
  map(pool);
  allow(pool);
  cudaMemsetAsync(pool, 0xe7, page);
  fill<<<1, 32>>>(seam - 32);
  // The third page comes first, so that the second joins two stretches.
  map(seam + page_words);
  allow(seam + page_words);
  cudaMemsetAsync(seam + page_words, 0, 4);
  map(seam);
  allow(seam);
  fill<<<1, 64>>>(seam - 16);
  shift<<<1, 64>>>(seam - 32);
#ifdef FIXED
  cudaMemset(seam + 100, 0, 4);
#endif
  test<<<1, 1>>>(seam + 100, pool);
  int last = 1;
  cudaMemcpy(&last, seam + page_words, 4, cudaMemcpyDeviceToHost);
  EXPECT(last == 0);
  for (int i = 0; i < 3; ++i) unmap(pool + i * page_words);
  EXPECT(cuMemAddressFree(reinterpret_cast<CUdeviceptr>(pool), size_t{32} << 30) == CUDA_SUCCESS);

  // Addresses are used again, or a few such pools would take them all.
  for (int round = 0; round < 40; ++round)
    EXPECT(cuMemAddressFree(reinterpret_cast<CUdeviceptr>(reserve(size_t{32} << 30)), size_t{32} << 30) == CUDA_SUCCESS);
  return finish();
}
