// The kernel spins on a flag that the host would set only after the synchronise.
// expect: deadlock
// seeds: 1
#include "../api/check.h"

__global__ void await(volatile int* flag) {
  while (*flag == 0) {  // <- here
  }
}

int main() {
  volatile int* flag = managed<int>(1);
  await<<<1, 1>>>(flag);
  if (cudaDeviceSynchronize() == cudaSuccess) *flag = 1;
}
