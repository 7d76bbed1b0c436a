// Only lanes with an element take part in the shuffles, so the last warp adds values from absent lanes.
// expect: warp-mask
#include "gallery.cuh"

__global__ void sum(const int* values, int count, int* result) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
#ifndef FIXED
  if (i >= count) return;
#endif
  int value = i < count ? values[i] : 0;
  for (int distance = 16; distance > 0; distance /= 2)
    value += __shfl_down_sync(0xffffffff, value, distance);  // <- here
  if (threadIdx.x % 32 == 0) atomicAdd(result, value);
}

int main() {
  constexpr int kCount = 100;
  int* values = managed<int>(kCount);
  int* result = managed<int>(1);
  for (int i = 0; i < kCount; ++i) values[i] = i;

  sum<<<2, 64>>>(values, kCount, result);
  cudaDeviceSynchronize();
  return conclude(*result == kCount * (kCount - 1) / 2);
}
