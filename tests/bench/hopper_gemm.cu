// Times the Hopper GEMM at 512x512x512 beside a plain loop of floats on the host.
#include <chrono>
#include <cstdio>
#include <vector>

#include "../../kernels/hopper/gemm.cuh"

constexpr int kSize = 512;

template <class Work>
double best_seconds(Work work) {
  double best = 1e9;
  for (int round = 0; round < 3; ++round) {
    const std::clock_t start = std::clock();
    work();
    best = std::min(best, static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
  }
  return best;
}

int main() {
  const kernels::DeviceArray<__half> a(std::vector<__half>(kSize * kSize, __float2half(0.5F))), c(kSize * kSize);
  const double checked = best_seconds([&] {
    kernels::hopper::gemm(a.data(), a.data(), c.data(), kSize, kSize, kSize);
    cudaDeviceSynchronize();
  });
  std::vector<float> x(kSize * kSize, 0.5F), y(kSize * kSize);
  const double host = best_seconds([&] {
    for (int i = 0; i < kSize * kSize; ++i) {
      float sum = 0;
      for (int k = 0; k < kSize; ++k) sum += x[i / kSize * kSize + k] * x[i % kSize * kSize + k];
      y[i] = sum;
    }
  });
  const bool is_right = __half2float(c.to_host().back()) == y.back();
  std::printf("baseline=%.6f seconds=%.6f %s\n", host, checked, is_right ? "ok" : "wrong");
  return is_right ? 0 : 1;
}
