// Threads past the end of the input return before the barriers, so their bins are never flushed.
// expect: barrier-after-exit
// also: data-race
#include <cstdio>
#include <vector>

constexpr int kBins = 1024;

__global__ void histogram(const unsigned* values, int count, unsigned* bins) {
  extern __shared__ unsigned local[];
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  local[threadIdx.x] = 0;
#ifndef FIXED
  if (i >= count) return;  // <- here
#endif
  __syncthreads();  // <- here
  if (i < count) atomicAdd(&local[values[i]], 1u);
  __syncthreads();  // <- here
  if (local[threadIdx.x] != 0) atomicAdd(&bins[threadIdx.x], local[threadIdx.x]);
}

int main() {
  const int count = 8 * kBins - 123;
  std::vector<unsigned> values(count), want(kBins), got(kBins);
  for (int i = 0; i < count; ++i) ++want[values[i] = (i * 37u + 11u) % kBins];
  unsigned *d_values, *d_bins;
  cudaMalloc(&d_values, count * sizeof(unsigned));
  cudaMalloc(&d_bins, kBins * sizeof(unsigned));
  cudaMemcpy(d_values, values.data(), count * sizeof(unsigned), cudaMemcpyHostToDevice);
  cudaMemset(d_bins, 0, kBins * sizeof(unsigned));
  histogram<<<8, kBins, kBins * sizeof(unsigned)>>>(d_values, count, d_bins);
  cudaMemcpy(got.data(), d_bins, kBins * sizeof(unsigned), cudaMemcpyDeviceToHost);
  cudaFree(d_values);
  cudaFree(d_bins);
  std::puts(got == want ? "ok" : "wrong");
  return got != want;
}
