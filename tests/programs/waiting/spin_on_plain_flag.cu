// A spin on a flag that is neither atomic nor volatile is a race, and must not hang the emulator.
// expect: data-race
#include <cstdio>

__global__ void handshake(int* flag) {
  if (blockIdx.x == 1) *flag = 1;  // <- here
  while (*flag == 0) {}            // <- here
}

int main() {
  int* flag;
  cudaMalloc(&flag, sizeof *flag);
  cudaMemset(flag, 0, sizeof *flag);
  handshake<<<3, 1>>>(flag);
  return cudaDeviceSynchronize();
}
