// The time of an empty launch.
#include <chrono>
#include <cstdio>

__global__ void nothing() {}

int main() {
  constexpr int launches = 200000;
  const auto start = std::chrono::steady_clock::now();
  for (int n = 0; n < launches; ++n) nothing<<<1, 1>>>();
  cudaDeviceSynchronize();
  const std::chrono::duration<double, std::micro> time = std::chrono::steady_clock::now() - start;
  std::printf("%.2f microseconds for each launch\n", time.count() / launches);
}
