// Correct: __activemask gives the lanes that a GPU keeps together, in branches and in loops.
// expect: clean
#include <cassert>
#include <cstdio>

__global__ void masks() {
  const int lane = threadIdx.x % 32;
  if (lane % 2 == 0) assert(__activemask() == 0x55555555u);
  assert(__activemask() == 0xffffffffu);
  for (int round = 0; round < lane / 8; ++round)
    if (lane % 4 == round) assert(__activemask() == (0x11111111u << round & 0xffffff00u << 8 * round));
  assert(__activemask() == 0xffffffffu);
}

// The upper lanes sum garbage, which nobody looks at.
__global__ void unused_garbage(int* out) {
  if (threadIdx.x >= 16) return;
  int sum = 1;
  for (int step = 8; step > 0; step /= 2) sum += __shfl_down_sync(0xffff, sum, step);
  if (threadIdx.x == 0) *out = sum;
}

int main() {
  int* out;
  cudaMallocManaged(&out, sizeof *out);
  masks<<<2, 64>>>();
  unused_garbage<<<1, 32>>>(out);
  puts(cudaDeviceSynchronize() == cudaSuccess && *out == 16 ? "ok" : "wrong");
}
