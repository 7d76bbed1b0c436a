// Leaves out each wait, arrival, commit and fence of the Hopper GEMM in turn, and prints what that gives.
// expect: clean
// flags: -gencode=arch=compute_90a,code=sm_90a -std=c++17
#include <warpsan/testing.h>

#include <cstdio>
#include <set>
#include <string>

#include "../../../kernels/hopper/instructions.cuh"

constexpr int kLines = 200;
__managed__ int left_out;
__managed__ int reached[kLines];

__device__ bool keeps(int line) {
  if (left_out == 0) atomicExch(&reached[line], 1);
  return line != left_out;
}

struct OptionalBarrier : kernels::hopper::Barrier {
  __device__ void arrive_expecting(unsigned bytes, int line = __builtin_LINE()) {
    if (keeps(line)) Barrier::arrive_expecting(bytes);
  }
  __device__ void arrive_in(unsigned rank, int line = __builtin_LINE()) {
    if (keeps(line)) Barrier::arrive_in(rank);
  }
  __device__ void wait_for_phase(int phase, int line = __builtin_LINE()) {
    if (keeps(line)) Barrier::wait_for_phase(phase);
  }
};

#define Barrier OptionalBarrier
#define commit_stores if (keeps(__LINE__)) commit_stores
#define wait_until_stores_have_read if (keeps(__LINE__)) wait_until_stores_have_read
#define fence_for_async_proxy if (keeps(__LINE__)) fence_for_async_proxy
#define fence_barrier_inits if (keeps(__LINE__)) fence_barrier_inits
#define meet_cluster if (keeps(__LINE__)) meet_cluster
#define sync_warpgroup if (keeps(__LINE__)) sync_warpgroup
#define fence_products if (keeps(__LINE__)) fence_products
#define commit_products if (keeps(__LINE__)) commit_products
#define wait_for_products if (keeps(__LINE__)) wait_for_products
#include "../../../kernels/hopper/gemm.cuh"

int main() {
  const kernels::DeviceArray<__half> a(std::vector<__half>(256 * 448, __float2half(1))), c(256 * 128);
  const auto multiply = [&] { kernels::hopper::gemm(a.data(), a.data(), c.data(), 256, 128, 448); };
  if (!warpsan::testing::check_clean(multiply)) return 1;
  for (int line = 1; line < kLines; ++line) {
    if (reached[line] == 0) continue;
    left_out = line;
    std::set<std::string> found;
    const warpsan::testing::Observation seen = warpsan::testing::observe(multiply, 1);
    for (const auto& finding : seen.findings) found.insert(finding.kind + " at " + finding.file.substr(finding.file.rfind('/') + 1) + ":" + std::to_string(finding.line));
    std::printf("without line %d:", line);
    for (const std::string& each : found) std::printf(" %s;", each.c_str());
    std::puts("");
  }
}
