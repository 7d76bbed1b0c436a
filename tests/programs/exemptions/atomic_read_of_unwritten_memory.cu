// A scan in CUB 1 fetches the sums of other tiles before it knows whether they are written. The user's
// operator, in the same kernel, counts its calls in a word that nothing has set to zero.
// expect: uninitialized-load
// flags: --checks uninitialized-load,no-uninitialized-read
// env: WARPSAN_CCCL=system
#include <cub/device/device_scan.cuh>

#include "../expect.h"

constexpr int count = 3000;  // Several tiles.

// CUB keeps the sums of a struct apart from their tiles' states.
struct Total {
  int value;
};

struct CountingAdd {
  unsigned* calls;
  __device__ Total operator()(Total a, Total b) const {
    atomicAdd(calls, 1);  // <- here
    return {a.value + b.value};
  }
};

int main() {
  Total *input, *output;
  unsigned* calls;
  cudaMalloc(&input, count * sizeof(Total));
  cudaMalloc(&output, count * sizeof(Total));
  cudaMalloc(&calls, sizeof(unsigned));
  cudaMemset(input, 0, count * sizeof(Total));
#ifdef FIXED
  cudaMemset(calls, 0, sizeof(unsigned));
#endif
  void* scratch = nullptr;
  size_t bytes = 0;
  cub::DeviceScan::InclusiveScan(scratch, bytes, input, output, CountingAdd{calls}, count);
  cudaMalloc(&scratch, bytes);
  cub::DeviceScan::InclusiveScan(scratch, bytes, input, output, CountingAdd{calls}, count);
  return finish();
}
