// A thread reads the target of a bulk store after waiting only until its source has been read.
// expect: data-race
// flags: -gencode=arch=compute_90a,code=sm_90a
#include "hopper.cuh"

__global__ void kernel(int* words) {
  __shared__ alignas(16) int tile[4];
  for (int& word : tile) word = 1;
  fence_for_async_proxy();
  STORE(words, tile, 16);  // <- here
  commit_stores();
  wait_until_stores_have_read();
  if (kFixed) asm volatile("cp.async.bulk.wait_group 0;");
  words[8] = words[0];  // <- here
}

int main() { return run(kernel, 1, 1); }
