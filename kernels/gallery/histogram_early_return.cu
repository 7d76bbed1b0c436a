// Threads past the end of the input return at once, and so never clear or merge their bins.
// expect: barrier-after-exit
// also: uninitialized-read
#include "gallery.cuh"

constexpr int kBins = 256;

__global__ void histogram(const unsigned char* bytes, int count, unsigned* totals) {
  __shared__ unsigned bins[kBins];
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
#ifndef FIXED
  if (i >= count) return;  // <- here
#endif
  bins[threadIdx.x] = 0;
  __syncthreads();  // <- here
  if (i < count) atomicAdd(&bins[bytes[i]], 1);
  __syncthreads();  // <- here
  atomicAdd(&totals[threadIdx.x], bins[threadIdx.x]);
}

int main() {
  constexpr int kCount = 1000;  // With 1024, no thread returns early.
  auto* bytes = managed<unsigned char>(kCount);
  auto* totals = managed<unsigned>(kBins);
  unsigned want[kBins] = {};
  for (int i = 0; i < kCount; ++i) ++want[bytes[i] = i * 37 % kBins];

  histogram<<<(kCount + kBins - 1) / kBins, kBins>>>(bytes, kCount, totals);
  cudaDeviceSynchronize();

  bool is_right = true;
  for (int bin = 0; bin < kBins; ++bin) is_right &= totals[bin] == want[bin];
  return conclude(is_right);
}
