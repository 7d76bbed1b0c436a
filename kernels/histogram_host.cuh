// The host side that both histograms share: it makes the input, and compares the result with its own.
#pragma once

#include <cstdio>
#include <vector>

constexpr int kBins = 256;

// `launch` runs a kernel on device copies of its arguments. Returns the program's exit status.
inline int check_histogram(void (*launch)(const unsigned char* bytes, int count, unsigned* totals)) {
  constexpr int kCount = 1 << 16;
  std::vector<unsigned char> bytes(kCount);
  std::vector<unsigned> want(kBins), got(kBins);
  for (int i = 0; i < kCount; ++i) {
    bytes[i] = i * 2654435761u >> 24;
    ++want[bytes[i]];
  }

  unsigned char* device_bytes;
  unsigned* device_totals;
  cudaMalloc(&device_bytes, kCount);
  cudaMalloc(&device_totals, kBins * sizeof(unsigned));
  cudaMemcpy(device_bytes, bytes.data(), kCount, cudaMemcpyHostToDevice);
  cudaMemset(device_totals, 0, kBins * sizeof(unsigned));
  launch(device_bytes, kCount, device_totals);
  cudaMemcpy(got.data(), device_totals, kBins * sizeof(unsigned), cudaMemcpyDeviceToHost);
  cudaFree(device_bytes);
  cudaFree(device_totals);

  if (const cudaError_t error = cudaGetLastError()) {
    std::fprintf(stderr, "CUDA error: %s\n", cudaGetErrorString(error));
    return 1;
  }
  std::puts(got == want ? "ok" : "wrong");
  return got == want ? 0 : 1;
}
