// Counting barriers, named barriers and barriers that exited threads must not hold up.
// expect: clean
// may-warn: barrier-after-exit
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

#define VOTES(X, tag) \
  X(tag ".count.some", __syncthreads_count(t % 3 == 0)) \
  X(tag ".count.any_nonzero", __syncthreads_count(-256 * t)) \
  X(tag ".count.none", __syncthreads_count(t < 0)) \
  X(tag ".and.all", __syncthreads_and(t + 2) != 0) \
  X(tag ".and.last_fails", __syncthreads_and(t != stride - 1) != 0) \
  X(tag ".or.none", __syncthreads_or(t == stride) != 0) \
  X(tag ".or.last_only", __syncthreads_or(t == stride - 1) != 0)

__global__ void votes(u64 *out, int stride) {
  int t = threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
  out += t;
  VOTES(EVAL, "")
}

// The loop ends for everybody in the round in which the slowest thread finishes.
__global__ void loopUntilDone(u64 *out) {
  int left = threadIdx.x * 7 % 11, rounds = 0;
  while (__syncthreads_or(left > 0)) left--, rounds++;
  out[threadIdx.x] = rounds * 100 + left;
}

__global__ void earlyExit(u64 *out, int alive) {
  __shared__ int slot[128];
  int t = threadIdx.x;
  if (t >= alive) return;
  slot[t] = t * t;
  __syncthreads();
  out[t] = slot[alive - 1 - t];
  out[128 + t] = __syncthreads_count(t & 1);
}

// Two teams of 64 threads use their own barrier a different number of times.
__global__ void teams(u64 *out) {
  __shared__ u32 slot[128];
  u32 t = threadIdx.x, team = t / 64, v = t;
  for (u32 round = 0; round < 2 + 3 * team; round++) {
    slot[t] = v;
    asm volatile("bar.sync %0, 64;" ::"r"(team ? 15 : 1) : "memory");
    v = v * 31 + slot[team * 64 + (t + 33) % 64];
    asm volatile("bar.sync %0, 64;" ::"r"(team ? 15 : 1) : "memory");
  }
  out[t] = v;
}

// One producer warp feeds two consumer warps; barrier 1 means full and 2 means empty.
__global__ void producerConsumer(u64 *out) {
  __shared__ u32 slot[32];
  u32 t = threadIdx.x, v = 0;
  for (int round = 0; round < 5; round++) {
    if (t < 32) {
      if (round > 0) asm volatile("bar.sync 2, 96;" ::: "memory");
      slot[t] = round * 1000 + t;
      asm volatile("bar.arrive 1, 96;" ::: "memory");
    } else {
      asm volatile("bar.sync 1, 96;" ::: "memory");
      v = v * 31 + slot[(t * 5 + round) % 32];
      if (round < 4) asm volatile("bar.arrive 2, 96;" ::: "memory");
    }
  }
  out[t] = v;
}

#define REDUCE_PRED(op, result, input) \
  asm volatile("{ .reg .pred p, q; setp.ne.u32 p, %1, 0; bar.red." op ".pred q, %2, 64, p;" \
               " selp.u32 %0, 1, 0, q; }" : "=r"(result) : "r"(input), "r"(id) : "memory")

__global__ void namedReductions(u64 *out) {
  u32 t = threadIdx.x, id = 3 + t / 64, count, all, any;
  asm volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0; bar.red.popc.u32 %0, %2, 64, !p; }"
               : "=r"(count) : "r"(t % 5), "r"(id) : "memory");
  id += 2;
  REDUCE_PRED("and", all, (u32)(t != 70));
  id += 2;
  REDUCE_PRED("or", any, (u32)(t == 70));
  out[t] = count;
  out[128 + t] = all;
  out[256 + t] = any;
}

// Without .aligned, lanes of one warp may reach the barrier through different instructions.
__global__ void unaligned(u64 *out) {
  __shared__ u32 slot[64];
  u32 t = threadIdx.x;
  if (t % 3 == 0) {
    slot[t] = t + 500;
    asm volatile("barrier.sync 1; // first" ::: "memory");
    out[t] = slot[63 - t];
  } else {
    slot[t] = t * t;
    asm volatile("barrier.sync 1; // second" ::: "memory");
    out[t] = slot[(t + 31) % 64] * 3;
  }
}

__device__ __noinline__ u32 exchange(u32 *slot, u32 v, u32 from) {
  slot[threadIdx.x] = v;
  __syncthreads();
  v = slot[from];
  __syncthreads();
  return v;
}

__global__ void scanInCallee(u64 *out) {
  extern __shared__ u32 dynamicSlot[];
  u32 t = threadIdx.x, v = t * t + blockIdx.x;
  for (u32 step = 1; step < blockDim.x; step *= 2) {
    u32 before = exchange(dynamicSlot, v, t >= step ? t - step : t);
    if (t >= step) v += before;
  }
  out[blockIdx.x * blockDim.x + t] = v;
}

int main() {
  const char *one[] = {VOTES(NAME, "block1")}, *odd[] = {VOTES(NAME, "block7x5x3")};
  const char *big[] = {VOTES(NAME, "block1024")};
  table(one, 1, [](u64 *d) { votes<<<1, 1>>>(d, 1); });
  table(odd, 105, [](u64 *d) { votes<<<1, dim3(7, 5, 3)>>>(d, 105); });
  table(big, 1024, [](u64 *d) { votes<<<1, 1024>>>(d, 1024); });
  table({"loop_until_done"}, 70, [](u64 *d) { loopUntilDone<<<1, 70>>>(d); });
  table({"exited_warps.data", "exited_warps.count"}, 128,
        [](u64 *d) { earlyExit<<<1, 128>>>(d, 64); });
  table({"exited_lanes.data", "exited_lanes.count"}, 128,
        [](u64 *d) { earlyExit<<<1, 128>>>(d, 45); });
  table({"bar.sync.teams"}, 128, [](u64 *d) { teams<<<1, 128>>>(d); });
  table({"bar.arrive.pipeline"}, 96, [](u64 *d) { producerConsumer<<<1, 96>>>(d); });
  table({"bar.red.popc", "bar.red.and", "bar.red.or"}, 128,
        [](u64 *d) { namedReductions<<<1, 128>>>(d); });
  table({"barrier.sync.unaligned"}, 64, [](u64 *d) { unaligned<<<1, 64>>>(d); });
  table({"barrier_in_callee"}, 160, [](u64 *d) { scanInCallee<<<2, 80, 80 * sizeof(u32)>>>(d); });
  return 0;
}
