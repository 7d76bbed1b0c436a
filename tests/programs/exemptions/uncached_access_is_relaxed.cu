// CUB's `.cg` loads and stores may meet each other. The user's own, on the word next to them, race.
// expect: data-race
#include <cub/thread/thread_load.cuh>
#include <cub/thread/thread_store.cuh>

#include "../expect.h"

__device__ int cubs_word, users_word;

__global__ void pass_on() {
  if (blockIdx.x == 0) {
    cub::ThreadStore<cub::STORE_CG>(&cubs_word, 1);
    asm volatile("st.cg.u32 [%0], 1;" ::"l"(&users_word));  // <- here
    return;
  }
  EXPECT(cub::ThreadLoad<cub::LOAD_CG>(&cubs_word) <= 1);
#ifndef FIXED
  int seen;
  asm volatile("ld.cg.u32 %0, [%1];" : "=r"(seen) : "l"(&users_word));  // <- here
  EXPECT(seen <= 1);
#endif
}

int main() {
  pass_on<<<2, 1>>>();
  return finish();
}
