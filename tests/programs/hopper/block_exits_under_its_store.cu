// A block exits while a bulk store still reads its shared memory.
// expect: use-after-free
// flags: -gencode=arch=compute_90a,code=sm_90a
#include "hopper.cuh"

__global__ void kernel(int* words) {
  __shared__ alignas(16) int tile[4];
  for (int& word : tile) word = 1;
  fence_for_async_proxy();
  STORE(words, tile, 16);  // <- here
  if (kFixed) commit_stores();
  wait_until_stores_have_read();
}

int main() { return run(kernel, 1, 1); }
