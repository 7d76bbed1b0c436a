// Holds the GEMM, with any of its parts replaced, against a loop on the host.
#pragma once

#include <vector>

#include "gemm.cuh"

// The inputs are small integers, so the result is exact.
template <class Parts>
bool multiplies_right(int m, int n, int k) {
  const auto element = [](int i, int salt) { return (i * salt >> 3) % 3 - 1; };
  const auto matrix = [&](int count, int salt) {
    std::vector<__half> values(count);
    for (int i = 0; i < count; ++i) values[i] = __int2half_rn(element(i, salt));
    return kernels::DeviceArray<__half>(values);
  };
  const kernels::DeviceArray<__half> a = matrix(m * k, 37), b = matrix(n * k, 101), c(m * n);
  kernels::hopper::gemm<Parts>(a.data(), b.data(), c.data(), m, n, k);
  if (cudaDeviceSynchronize() != cudaSuccess) return false;
  const std::vector<__half> got = c.to_host();
  for (int i = 0; i < m * n; ++i) {
    int sum = 0;
    for (int step = 0; step < k; ++step)
      sum += element(i / n * k + step, 37) * element(i % n * k + step, 101);
    if (__half2float(got[i]) != static_cast<float>(sum)) return false;
  }
  return true;
}
