#include <map>

#include "workspace.h"

using namespace warpsan;

TEST_CASE_METHOD(Workspace, "kernels with retry loops, waits and exits are compiled for whole warps") {
  write("kernels.cu", R"cuda(#include <cooperative_groups.h>
__global__ void retry(int* p) { for (int seen = *p, old; (old = atomicCAS(p, seen, seen * 3)) != seen;) seen = old; }
__global__ void steps(int* p) { p[threadIdx.x] = 1; cooperative_groups::this_grid().sync(); }
__global__ void active(int* p) { if (p[threadIdx.x] > 0) p[threadIdx.x] = __popc(__activemask()); }
__global__ void leave(int* p) { if (threadIdx.x % 3 == 0) asm("exit;"); p[threadIdx.x] = 1; }
__global__ void named() { asm volatile("bar.sync 1, 64;"); }
int main() {
  int* p;
  cudaMallocManaged(&p, 64 * sizeof *p);
  cudaMemset(p, 0, 64 * sizeof *p);
  leave<<<1, 64>>>(p);
  cudaDeviceSynchronize();
  for (int n = 0; n < 64; ++n) if (p[n] != (n % 3 != 0)) return 1;
})cuda");
  const Reply reply = shell("WARPSAN_EXPLAIN_ENGINES=1 warpsan run --strict kernels.cu");
  CHECK(reply.status == 0);
  CHECK_THAT(reply.err, ContainsSubstring("it has named barriers"));
  CHECK(std::ranges::count(reply.err, '\n') == 1);
}

TEST_CASE_METHOD(Workspace, "a kernel for rows of any length runs by warps in a block that is one column") {
  write("column.cu", R"cuda(#include <cstdio>
__global__ void total(int* p) {
  int sum = 1;
  if (threadIdx.y * blockDim.x / 32 == 0) sum += __shfl_xor_sync(~0U, sum, 1);
  sum += __shfl_xor_sync(~0U, sum, 2);
  *p = sum;
  if (threadIdx.y == 0) *p = -sum;
}
int main() {
  int* p;
  cudaMallocManaged(&p, sizeof *p);
  total<<<1, dim3(1, 32)>>>(p);
  cudaDeviceSynchronize();
  printf("%d", *p);
})cuda");
  // Only lanes that move together make the store of lane 0 the last.
  CHECK(shell("warpsan run --seed 0 column.cu").out == "-4");
  CHECK(shell("warpsan run --seed 0 --engine fibers column.cu").out == "4");
}

TEST_CASE_METHOD(Workspace, "stores that repeat a known race are judged and counted alike by both engines") {
  write("rows.cu", R"cuda(#include <cstdlib>
__global__ void row(int* p, int odd_one) { p[threadIdx.x] = threadIdx.x + (odd_one < 0 ? blockIdx.x : blockIdx.x == odd_one); }
int main(int, char** words) {
  int* p;
  cudaMalloc(&p, 64 * sizeof *p);
  row<<<16, 64>>>(p, atoi(words[1]));
  cudaDeviceSynchronize();
})cuda");
  using Counts = std::map<Kind, std::uint64_t>;
  const auto counts = [&](const std::string& engine, const std::string& odd_one) {
    shell("warpsan run --seed 0 --jobs 1 --json found.json " + engine + " rows.cu -- " + odd_one);
    Counts found;
    const Report stored = report();
    for (const Entry& entry : stored.entries()) found[entry.finding.kind] += entry.finding.count;
    return found;
  };
  // The second block races with the first, and each later one with both.
  constexpr std::uint64_t all = 64 + 14 * 128;
  CHECK(counts("", "-1") == Counts{{Kind::data_race, all}});
  CHECK(counts("", "99") == Counts{{Kind::same_value_race, all}});
  const Counts mixed = counts("", "9");
  CHECK(mixed.contains(Kind::data_race));
  CHECK(mixed == counts("--engine fibers", "9"));
}
