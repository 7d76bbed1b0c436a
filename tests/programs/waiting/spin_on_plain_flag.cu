// A spin on a flag that is neither atomic nor volatile is a race, and must not hang the emulator.
// expect: data-race
// flags: --jobs 1
#include <cstdio>

__global__ void handshake(int* flag) {
  if (blockIdx.x == 1) *flag = 1;  // <- here
  while (*flag == 0) {}            // <- here
}

// The same wait, with the value kept in a variable.
__global__ void remembered(int* flag) {
  if (blockIdx.x == 1) *flag = 2;  // <- here
  for (bool done = false; !done;)
    if (*flag == 2) done = true;  // <- here
}

int main() {
  int* flag;
  cudaMalloc(&flag, sizeof *flag);
  cudaMemset(flag, 0, sizeof *flag);
  handshake<<<3, 1>>>(flag);
  remembered<<<3, 1>>>(flag);
  return cudaDeviceSynchronize();
}
