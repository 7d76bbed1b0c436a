// CUB selects in place, so a later block overwrites input that the first has read. The user's predicate,
// in the first block, reads a word of that array too, and nothing orders that read.
// expect: data-race
// env: WARPSAN_CCCL=system
#include <cub/device/device_select.cuh>
#include <numeric>
#include <vector>

#include "../expect.h"

constexpr int count = 12000;  // Several tiles, in every version of CUB.

// Drops the first 100 values, so that all others move down.
struct IsLarge {
  const int* values;
  __device__ bool operator()(int value) const {
#ifndef FIXED
    if (value == 0) return value >= values[count / 2];  // <- here
#endif
    return value >= 100;
  }
};

int main() {
  std::vector<int> numbers(count);
  std::iota(numbers.begin(), numbers.end(), 0);
  int *values, *selected;
  cudaMalloc(&values, count * sizeof(int));
  cudaMalloc(&selected, sizeof(int));
  cudaMemcpy(values, numbers.data(), count * sizeof(int), cudaMemcpyHostToDevice);
  void* scratch = nullptr;
  size_t bytes = 0;
  cub::DeviceSelect::If(scratch, bytes, values, values, selected, count, IsLarge{values});
  cudaMalloc(&scratch, bytes);
  cub::DeviceSelect::If(scratch, bytes, values, values, selected, count, IsLarge{values});  // <- here
  return finish();
}
