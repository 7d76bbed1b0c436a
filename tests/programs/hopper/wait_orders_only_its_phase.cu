// A reader waits for the first phase, and reads what is written for the second.
// expect: data-race
// flags: -gencode=arch=compute_90a,code=sm_90a
#include "hopper.cuh"

__global__ void kernel(int* words) {
  __shared__ Barrier full, taken;
  __shared__ int second;
  if (threadIdx.x == 0) full.init(1), taken.init(1), second = 0;
  __syncthreads();
  if (threadIdx.x == 0) {
    full.arrive_expecting(0);
    taken.wait_for_phase(0);
    second = 2;  // <- here
    full.arrive_expecting(0);
  } else {
    full.wait_for_phase(0);
    taken.arrive_expecting(0);
    if (kFixed) full.wait_for_phase(1);
    *words = second;  // <- here
  }
}

int main() { return run(kernel, 1, 2); }
