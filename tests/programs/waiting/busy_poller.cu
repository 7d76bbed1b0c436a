// A block that keeps writing while it polls must not starve the block that it waits for, which polls too.
// expect: clean
// seeds: 8
#include <cstdio>

__device__ int arrived, answered, beats;

__global__ void greet(unsigned busy_block) {
  if (blockIdx.x == busy_block) {
    atomicExch(&arrived, 1);
    for (int beat = 0; atomicAdd(&answered, 0) == 0; ++beat) atomicExch(&beats, beat);
  } else {
    while (atomicAdd(&arrived, 0) == 0) {
    }
    atomicExch(&answered, 1);
  }
}

int main() {
  const int zero = 0;
  for (unsigned busy_block = 0; busy_block < 2; ++busy_block) {
    cudaMemcpyToSymbol(arrived, &zero, sizeof zero);
    cudaMemcpyToSymbol(answered, &zero, sizeof zero);
    greet<<<2, 1>>>(busy_block);
  }
  puts(cudaDeviceSynchronize() == cudaSuccess ? "ok" : "wrong");
}
