// Nothing goes wrong: every one-byte atomic stays inside a seven-byte allocation, however the library implements it.
// expect: clean
// needs: cccl3
#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <vector>
#include <cuda_runtime.h>
#include <cuda/atomic>

static void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  std::puts("wrong");
  std::exit(1);
}

constexpr int kBlocks = 2, kThreads = 64, kCount = kBlocks * kThreads, kGroups = 7;

__global__ void highest_levels(const std::uint8_t* levels, std::uint8_t* highest) {
  const int i = blockIdx.x * kThreads + threadIdx.x;
  cuda::atomic_ref<std::uint8_t, cuda::thread_scope_device> slot(highest[i % kGroups]);
  slot.fetch_max(levels[i], cuda::memory_order_relaxed);
}

int main() {
  std::vector<std::uint8_t> levels(kCount), got(kGroups), want(kGroups);
  for (int i = 0; i < kCount; ++i) {
    levels[i] = static_cast<std::uint8_t>(i * 29 % 113);
    want[i % kGroups] = std::max(want[i % kGroups], levels[i]);
  }

  std::uint8_t *d_levels, *d_highest;
  check(cudaMalloc(&d_levels, kCount));
  check(cudaMalloc(&d_highest, kGroups));
  check(cudaMemcpy(d_levels, levels.data(), kCount, cudaMemcpyHostToDevice));
  check(cudaMemset(d_highest, 0, kGroups));
  highest_levels<<<kBlocks, kThreads>>>(d_levels, d_highest);
  check(cudaGetLastError());
  check(cudaMemcpy(got.data(), d_highest, kGroups, cudaMemcpyDeviceToHost));
  check(cudaFree(d_levels));
  check(cudaFree(d_highest));

  const bool ok = got == want;
  std::puts(ok ? "ok" : "wrong");
  return ok ? 0 : 1;
}
