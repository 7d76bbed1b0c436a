// tcgen05 compiles, and is unsupported where it is reached.
// expect: unsupported
// flags: -gencode=arch=compute_90a,code=sm_90a
#include "hopper.cuh"

__global__ void kernel(int* words) {
  if (!kFixed) asm volatile("tcgen05.ld.sync.aligned.32x32b.x1.b32 {%0}, [%1];" : "=r"(*words) : "r"(0));  // <- here
}

int main() { return run(kernel, 1, 32); }
