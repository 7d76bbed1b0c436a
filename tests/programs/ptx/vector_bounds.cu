// A vector load in inline PTX runs past the end of its allocation.
// expect: out-of-bounds
#include "check.h"

__global__ void add_last_four(const u32* data) {
  u32 a, b, c, d;
  asm volatile("ld.global.v4.u32 {%0, %1, %2, %3}, [%4+16];" : "=r"(a), "=r"(b), "=r"(c), "=r"(d) : "l"(data));  // <- here
  CHECK(a + b + c + d, 0);
}

int main() {
#ifdef FIXED
  const int bytes = 32;
#else
  const int bytes = 28;
#endif
  u32* data;
  cudaMalloc(&data, bytes);
  cudaMemset(data, 0, bytes);
  add_last_four<<<1, 1>>>(data);
  return report();
}
