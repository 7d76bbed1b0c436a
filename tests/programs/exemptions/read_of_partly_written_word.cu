// CUB's reduction loads structs word by word, with padding that nothing wrote. The user's operator, in the
// same kernel, reads an int of which only one byte was set.
// expect: uninitialized-load
// flags: --checks uninitialized-load,no-uninitialized-read
#include <cub/device/device_reduce.cuh>

#include "../expect.h"

constexpr int count = 64;

struct Entry {
  char tag;
  int value;
};

__global__ void fill(Entry* entries) {
  entries[threadIdx.x].tag = 'a';
  entries[threadIdx.x].value = threadIdx.x;
}

struct Larger {
  const int* margin;
  __device__ Entry operator()(const Entry& a, const Entry& b) const {
    return a.value + *margin > b.value ? a : b;  // <- here
  }
};

int main() {
  Entry *entries, *largest;
  int* margin;
  cudaMalloc(&entries, count * sizeof(Entry));
  cudaMalloc(&largest, sizeof(Entry));
  cudaMalloc(&margin, sizeof(int));
#ifdef FIXED
  cudaMemset(margin, 0, sizeof(int));
#else
  cudaMemset(margin, 0, 1);
#endif
  fill<<<1, count>>>(entries);
  void* scratch = nullptr;
  size_t bytes = 0;
  cub::DeviceReduce::Reduce(scratch, bytes, entries, largest, count, Larger{margin}, Entry{});
  cudaMalloc(&scratch, bytes);
  cub::DeviceReduce::Reduce(scratch, bytes, entries, largest, count, Larger{margin}, Entry{});
  return finish();
}
