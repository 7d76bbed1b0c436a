// A strong access of 16 bytes is one transaction, which CUB's scans rely on.
// expect: clean
// seeds: 5
#include "check.h"

__device__ __align__(16) u64 pair[2];

__global__ void write_and_read() {
  for (u64 round = 1; round <= 200; ++round) {
    u64 low = round * gridDim.x + blockIdx.x, high = ~low;
    asm volatile("st.relaxed.gpu.v2.u64 [%0], {%1, %2};" ::"l"(pair), "l"(low), "l"(high) : "memory");
    asm volatile("ld.relaxed.gpu.v2.u64 {%0, %1}, [%2];" : "=l"(low), "=l"(high) : "l"(pair) : "memory");
    CHECK(high, ~low);
  }
}

int main() {
  write_and_read<<<8, 2>>>();
  return report();
}
