// Shuffles, votes, matches and reductions on full warps, split masks and partial warps.
// No lane ever reads from a lane outside its mask.
// expect: clean
// flags: -arch=sm_90
// seeds: 1
#include <cstdio>
#include <cstdlib>
#include <vector>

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

constexpr u32 ALL = 0xffffffffu;

template <class T> __device__ u64 matchAll(u32 mask, T v) {
  int same;
  u32 lanes = __match_all_sync(mask, v, &same);
  return (u64)(same != 0) << 32 | lanes;
}

// The two calls meet although they are different instructions.
__device__ int shuffleFromTwoBranches(int lane, int v) {
  if (lane & 1) return __shfl_xor_sync(ALL, v * 3, 1) + 1;
  return __shfl_xor_sync(ALL, v + 7, 3) * 5;
}

#define FULL_OPS(X) \
  X("shfl.broadcast", __shfl_sync(ALL, v, 5)) \
  X("shfl.per_lane", __shfl_sync(ALL, v, lane * 7 % 32)) \
  X("shfl.source_wraps", __shfl_sync(ALL, v, lane + 45)) \
  X("shfl.negative_source", __shfl_sync(ALL, v, lane - 3)) \
  X("shfl.width8", __shfl_sync(ALL, v, 11, 8)) \
  X("shfl.width1", __shfl_sync(ALL, v, 3, 1)) \
  X("shfl_up.0", __shfl_up_sync(ALL, v, 0)) \
  X("shfl_up.1", __shfl_up_sync(ALL, v, 1)) \
  X("shfl_up.31", __shfl_up_sync(ALL, v, 31)) \
  X("shfl_up.width4", __shfl_up_sync(ALL, v, 3, 4)) \
  X("shfl_down.5", __shfl_down_sync(ALL, v, 5)) \
  X("shfl_down.width16", __shfl_down_sync(ALL, v, 9, 16)) \
  X("shfl_down.past_width", __shfl_down_sync(ALL, v, 8, 8)) \
  X("shfl_down.per_lane", __shfl_down_sync(ALL, v, lane % 5)) \
  X("shfl_xor.21", __shfl_xor_sync(ALL, v, 21)) \
  X("shfl_xor.width8", __shfl_xor_sync(ALL, v, 3, 8)) \
  X("shfl_xor.past_width", __shfl_xor_sync(ALL, v, 9, 8)) \
  X("shfl.u64", __shfl_sync(ALL, wide, 31 - lane)) \
  X("shfl_up.i64", __shfl_up_sync(ALL, (i64)wide, 2, 16)) \
  X("shfl_down.float", __float_as_uint(__shfl_down_sync(ALL, lane * 0.25f, 3))) \
  X("shfl_xor.double", __double_as_longlong(__shfl_xor_sync(ALL, (double)v, 16))) \
  X("shfl.split_mask", __shfl_xor_sync(parity, v, 6)) \
  X("shfl.two_branches", shuffleFromTwoBranches(lane, v >> 8)) \
  X("ballot", __ballot_sync(ALL, v & 0x300)) \
  X("ballot.split_mask", __ballot_sync(parity, v < 0)) \
  X("ballot.one_lane", __ballot_sync(1u << lane, v < 0)) \
  X("any", __any_sync(ALL, t == 63) != 0) \
  X("all", __all_sync(ALL, t != 63) != 0) \
  X("all.split_mask", __all_sync(parity, t != 7) != 0) \
  X("uni", __uni_sync(ALL, t > 40) != 0) \
  X("match_any.32", __match_any_sync(ALL, v >> 30)) \
  X("match_any.64", __match_any_sync(ALL, (u64)(lane % 3) << 40)) \
  X("match_any.signed_zero", __match_any_sync(ALL, __uint_as_float(v & 0x80000000u))) \
  X("match_any.split_mask", __match_any_sync(parity, lane / 8)) \
  X("match_all.32", matchAll(ALL, t / 48)) \
  X("match_all.64", matchAll(parity, (u64)(t == 9) << 33)) \
  X("reduce_add.wraps", __reduce_add_sync(ALL, (u32)v)) \
  X("reduce_min.signed", __reduce_min_sync(ALL, v)) \
  X("reduce_min.unsigned", __reduce_min_sync(ALL, (u32)v)) \
  X("reduce_max.signed", __reduce_max_sync(ALL, v)) \
  X("reduce_max.unsigned", __reduce_max_sync(parity, (u32)v)) \
  X("reduce_and", __reduce_and_sync(parity, ~(1u << lane))) \
  X("reduce_or", __reduce_or_sync(parity, 1u << lane)) \
  X("reduce_xor", __reduce_xor_sync(ALL, (u32)v))

__global__ void fullWarps(u64 *out, int stride) {
  int t = threadIdx.x, lane = t % 32, v = (int)((t + 1) * 0x9e3779b1u);
  u64 wide = (t + 1) * 0xd1342543de82ef95ull;
  u32 parity = lane & 1 ? 0xaaaaaaaau : 0x55555555u;
  out += t;
  FULL_OPS(EVAL)
}

#define PARTIAL_OPS(X) \
  X("partial.shfl", __shfl_sync(mask, v, (lane + 1) % lanes)) \
  X("partial.shfl_up", __shfl_up_sync(mask, v, 2)) \
  X("partial.ballot", __ballot_sync(mask, v < 0)) \
  X("partial.all", __all_sync(mask, t != 3) != 0) \
  X("partial.match_all", matchAll(mask, 7)) \
  X("partial.reduce_add", __reduce_add_sync(mask, t))

// A 5x3x3 block: warps fill in x, y, z order and the second has 13 lanes.
__global__ void partialWarp(u64 *out, int stride) {
  int t = threadIdx.x + 5 * (threadIdx.y + 3 * threadIdx.z);
  int lane = t % 32, lanes = t < 32 ? 32 : 13, v = (int)((t + 1) * 0x9e3779b1u);
  u32 mask = ALL >> (32 - lanes);
  out += t;
  PARTIAL_OPS(EVAL)
}

#define EXITED_OPS(X) \
  X("exited.ballot", __ballot_sync(ALL, t & 1)) \
  X("exited.shfl", __shfl_sync(ALL, t * t, 19 - t)) \
  X("exited.match_any", __match_any_sync(ALL, t % 3))

// A mask may name lanes that have exited.
__global__ void exitedLanes(u64 *out, int stride) {
  int t = threadIdx.x;
  if (t >= 20) return;
  out += t;
  EXITED_OPS(EVAL)
}

int main() {
  const char *full[] = {FULL_OPS(NAME)}, *partial[] = {PARTIAL_OPS(NAME)};
  const char *exited[] = {EXITED_OPS(NAME)};
  table(full, 64, [](u64 *d) { fullWarps<<<1, 64>>>(d, 64); });
  table(partial, 45, [](u64 *d) { partialWarp<<<1, dim3(5, 3, 3)>>>(d, 45); });
  table(exited, 20, [](u64 *d) { exitedLanes<<<1, 32>>>(d, 20); });
  return 0;
}
