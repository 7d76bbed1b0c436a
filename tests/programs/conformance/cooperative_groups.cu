// Cooperative groups: tiles, partitions, reductions, scans, copies and grid barriers.
// coalesced_threads() is left out because its membership depends on scheduling.
// expect: clean
// flags: -arch=sm_90
// seeds: 1
#include <cstdio>
#include <cstdlib>
#include <vector>
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

using u32 = unsigned;
using u64 = unsigned long long;
using i64 = long long;

#define CHECK(call) \
  do { \
    cudaError_t e_ = (call); \
    if (e_ != cudaSuccess) { printf("line %d: %s\n", __LINE__, cudaGetErrorName(e_)); exit(1); } \
  } while (0)

static u32 checksum(const u64 *v, int n) {
  u64 h = 1;
  for (int i = 0; i < n; i++) {
    h = (h ^ v[i]) * 0x9e3779b97f4a7c15ull + 1;
    h ^= h >> 29;
  }
  return (u32)(h ^ h >> 32);
}

#define NAME(name, ...) name,
#define EVAL(name, ...) { u64 r_ = (u64)(__VA_ARGS__); *out = r_; out += stride; }

// Gives `launch` one zeroed row of `n` results per name, then prints each row's checksum.
template <int ROWS, class Launch>
static void table(const char *const (&names)[ROWS], int n, Launch launch) {
  std::vector<u64> h(ROWS * n);
  u64 *d;
  CHECK(cudaMalloc(&d, h.size() * sizeof(u64)));
  CHECK(cudaMemset(d, 0, h.size() * sizeof(u64)));
  launch(d);
  CHECK(cudaGetLastError());
  CHECK(cudaMemcpy(h.data(), d, h.size() * sizeof(u64), cudaMemcpyDeviceToHost));
  CHECK(cudaFree(d));
  for (int r = 0; r < ROWS; r++) printf("%s %08x\n", names[r], checksum(&h[r * n], n));
}

namespace cg = cooperative_groups;

struct Triple { int a, b, c; };
__device__ u64 fold(Triple v) { return (u64)v.a * 1000003 + (u64)v.b * 1009 + v.c; }

template <class Group> __device__ int mirror(const Group &g, int *slot, int t, int v) {
  int rank = g.thread_rank();
  slot[t] = v;
  g.sync();
  int other = slot[t - rank + (g.size() - 1 - rank)];
  g.sync();
  return other;
}
template <class Tile> __device__ u64 matchAll(const Tile &tile, int v) {
  int same;
  u32 lanes = tile.match_all(v, same);
  return (u64)(same != 0) << 32 | lanes;
}

#define OPS(X) \
  X("block.rank_size", block.thread_rank() * 1000 + block.num_threads()) \
  X("block.index", block.thread_index().y * 100 + block.thread_index().x) \
  X("block.sync", mirror(block, slot[0], t, v)) \
  X("tile8.rank", tile8.thread_rank()) \
  X("tile8.meta", tile8.meta_group_rank() * 100 + tile8.meta_group_size()) \
  X("tile4.nested_meta", tile4.meta_group_rank() * 100 + tile4.meta_group_size()) \
  X("tile8.sync", mirror(tile8, slot[1], t, v)) \
  X("tile.runtime_size", mirror(cg::tiled_partition(block, 16), slot[2], t, v)) \
  X("tile8.shfl", tile8.shfl(v, 3)) \
  X("tile8.shfl_up", tile8.shfl_up(v, 2)) \
  X("tile8.shfl_down", tile8.shfl_down(v, 5)) \
  X("tile4.shfl_xor", tile4.shfl_xor(v, 3)) \
  X("tile32.shfl_struct", fold(tile32.shfl(Triple{v, t, -v}, 31 - t % 32))) \
  X("tile8.ballot", tile8.ballot(v > 0)) \
  X("tile8.any", tile8.any(t % 19 == 0) != 0) \
  X("tile8.all", tile8.all(t % 19 != 0) != 0) \
  X("tile8.match_any", tile8.match_any(t % 3)) \
  X("tile8.match_all", matchAll(tile8, t / 12)) \
  X("reduce.plus", cg::reduce(tile32, v, cg::plus<int>())) \
  X("reduce.less", cg::reduce(tile8, v, cg::less<int>())) \
  X("reduce.greater", cg::reduce(tile4, (u32)v, cg::greater<u32>())) \
  X("reduce.bit_xor", cg::reduce(tile8, v, cg::bit_xor<int>())) \
  X("reduce.i64", cg::reduce(tile32, v * 0x100000001ll, cg::plus<i64>())) \
  X("reduce.float_exact", (int)(4 * cg::reduce(tile32, v * 0.25f, cg::plus<float>()))) \
  X("reduce.lambda", cg::reduce(tile8, (u32)v | 1, [](u32 a, u32 b) { return a * b; })) \
  X("scan.inclusive", cg::inclusive_scan(tile32, v)) \
  X("scan.exclusive", cg::exclusive_scan(tile8, v)) \
  X("scan.greater", cg::inclusive_scan(tile32, v, cg::greater<int>())) \
  X("labeled.rank_size", labeled.thread_rank() * 100 + labeled.size()) \
  X("labeled.shfl", labeled.shfl(v, labeled.size() - 1)) \
  X("labeled.reduce", cg::reduce(labeled, v, cg::plus<int>())) \
  X("binary.rank_size", binary.thread_rank() * 100 + binary.size()) \
  X("binary.scan", cg::inclusive_scan(binary, v))

__global__ void tiles(u64 *out, int stride) {
  __shared__ int slot[3][64];
  cg::thread_block block = cg::this_thread_block();
  int t = block.thread_rank(), v = t * 37 % 101 - 50;
  auto tile32 = cg::tiled_partition<32>(block);
  auto tile8 = cg::tiled_partition<8>(block);
  auto tile4 = cg::tiled_partition<4>(tile32);
  cg::coalesced_group labeled = cg::labeled_partition(tile32, t % 3);
  cg::coalesced_group binary = cg::binary_partition(tile32, v < 0);
  out += t;
  OPS(EVAL)
}

__device__ int source[64] = {3, 1, 4, 1, 5, 9, 2, 6};

__global__ void copyAsync(u64 *out) {
  __shared__ int staged[64];
  cg::thread_block block = cg::this_thread_block();
  cg::memcpy_async(block, staged, source, sizeof staged);
  cg::wait(block);
  out[threadIdx.x] = staged[63 - threadIdx.x];
}

__global__ void wholeGrid(u64 *out) {
  cg::grid_group grid = cg::this_grid();
  int n = grid.num_threads(), i = grid.thread_rank();
  out[i] = grid.is_valid() + 10 * grid.num_blocks() + 100 * grid.block_rank();
  u64 *cell = out + n;
  cell[i] = i;
  for (int round = 0; round < 3; round++) {
    grid.sync();
    u64 other = cell[(i + 41) % n];
    grid.sync();
    cell[i] = cell[i] * 31 + other;
  }
}

int main() {
  const char *names[] = {OPS(NAME)};
  table(names, 64, [](u64 *d) { tiles<<<1, dim3(16, 4)>>>(d, 64); });
  table({"memcpy_async"}, 64, [](u64 *d) { copyAsync<<<1, 64>>>(d); });
  table({"grid.shape", "grid.sync"}, 160, [](u64 *d) {
    void *args[] = {&d};
    CHECK(cudaLaunchCooperativeKernel((void *)wholeGrid, dim3(2, 2), dim3(40), args, 0, 0));
  });
  return 0;
}
