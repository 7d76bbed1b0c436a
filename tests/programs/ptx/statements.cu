// Scopes, labels, operands, and state that lasts between asm statements; memory and warp instructions.
// expect: clean
// flags: -arch=sm_90
#include "check.h"

#define STEP(name, instruction)                                                \
  __device__ __forceinline__ u32 name(u32 a, u32 b) {                          \
    asm volatile(instruction " %0, %0, %1;" : "+r"(a) : "r"(b));               \
    return a;                                                                  \
  }
STEP(add_first, "add.cc.u32")
STEP(add_next, "addc.cc.u32")
STEP(add_last, "addc.u32")

__device__ __forceinline__ void declare_flag() { asm volatile(".reg .pred flag;"); }
__device__ __forceinline__ void set_flag(u32 a) { asm volatile("setp.ne.u32 flag, %0, 0;" ::"r"(a)); }
__device__ __forceinline__ u32 if_flag(u32 a) {
  asm volatile("@!flag mov.u32 %0, 0;" : "+r"(a));
  return a;
}

template <int offset>
__device__ u32 load_at(const u32* base) {
  u32 value;
  asm volatile("ld.u32 %0, [%1 + 4 * %2];" : "=r"(value) : "l"(base), "n"(offset) : "memory");
  return value;
}

__global__ void structure(u32 all_ones) {
  CHECK(R("{ .reg .u32 r<3>; mov.u32 r2, %1; { .reg .u32 r2; mov.u32 r2, 9; } mov.u32 %0, r2; }", 4), 4);
  CHECK(R("{ .reg .v2 .u16 v; mov.b32 v, %1; mov.b32 %0, {v.y, v.x}; }", 0x11112222), 0x22221111);
  CHECK(R("mov.u32 %0, 1; { bra OUT; mov.u32 %0, 2; OUT: } { bra OUT; mov.u32 %0, 3; OUT: }", 0), 1);
  CHECK(R("{ .reg .pred p; setp.eq.u32 p, %1, 1; mov.u32 %0, 5; @p trap; }", 0), 5);

  const u32 low = add_first(all_ones, 1);
  const u32 middle = add_next(all_ones, 0);
  const u32 high = add_last(7, 0);
  CHECK(low | middle, 0);
  CHECK(high, 8);

  declare_flag();
  set_flag(all_ones);
  CHECK(if_flag(3), 3);
  set_flag(0);
  CHECK(if_flag(3), 0);

  u32 sum;
  asm volatile("{ .reg .u32 total; mov.u32 total, 0;");
  for (u32 i = 0; i < (all_ones & 7); ++i) asm volatile("add.u32 total, total, %0;" ::"r"(i));
  asm volatile("mov.u32 %0, total; }" : "=r"(sum));
  asm volatile("" : "+r"(sum)::"memory");
  CHECK(sum, 21);
}

__device__ __align__(16) u32 words[8] = {0, 1, 2, 3, 4, 5, 6, 7};
__device__ __align__(16) float reals[4];

__global__ void memory() {
  __shared__ __align__(16) u32 tile[8];
  CHECK(load_at<3>(words), 3);
  CHECK(load_at<-1>(words + 3), 2);
  CHECK(R("ld.global.u32 %0, [words + 20];", 0), 5);

  asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(shared_address(tile)), "l"(words + 4));
  asm volatile("cp.async.commit_group;");
  asm volatile("cp.async.ca.shared.global [%0+16], [%1], 16, %2;" ::"r"(shared_address(tile)), "l"(words), "r"(8));
  asm volatile("cp.async.commit_group; cp.async.wait_group 1;" ::: "memory");
  CHECK(tile[1], 5);
  asm volatile("cp.async.wait_all;" ::: "memory");
  CHECK(tile[5] * 10 + tile[6], 10);

  const u32 base = shared_address(tile);
  CHECK(R("atom.shared.inc.u32 %0, [%1], 4;", base), 4);
  CHECK(R("atom.acq_rel.cta.shared.cas.b32 %0, [%1], 0, -3;", base), 0);
  CHECK(R("atom.shared.min.s32 %0, [%1], 1;", base), -3u);
  CHECK(R("fence.sc.gpu; membar.cta; ld.volatile.shared.s16 %0, [%1+-4];", base + 4), -3u);

  u64 first, second;
  asm volatile("st.release.gpu.v4.u32 [%0], {9, 8, 7, 6};" ::"l"(words) : "memory");
  asm volatile("ld.acquire.gpu.v2.u64 {%0, %1}, [%2];" : "=l"(first), "=l"(second) : "l"(words) : "memory");
  CHECK(first, 0x800000009);
  CHECK(second, 0x600000007);
  CHECK(R_OF_L("{ .reg .b64 policy; createpolicy.fractional.L2::evict_last.b64 policy, 0.5;"
               "  prefetch.global.L2 [%1]; ld.global.L2::cache_hint.L2::128B.u32 %0, [%1], policy; }",
               (u64)words), 9);
  asm volatile("red.global.add.v2.f32 [%0], {%1, %2};" ::"l"(reals), "f"(1.0f), "f"(2.0f) : "memory");
  CHECK(reals[0] + 2 * reals[1], 5);
}

__global__ void warps() {
  const u32 lane = threadIdx.x % 32;
  CHECK(R("mov.u32 %0, %%tid.x;", 0), threadIdx.x);
  CHECK(R("mov.u32 %0, %%lanemask_ge;", 0), ~0u << lane);
  CHECK(R("shfl.sync.bfly.b32 %0, %1, 1, 31, -1;", lane), lane ^ 1);
  CHECK(R("{ .reg .pred p; setp.lt.u32 p, %1, 4; vote.sync.ballot.b32 %0, !p, -1; }", lane), ~15u);
  CHECK(R("match.any.sync.b32 %0, %1, -1;", lane / 16), lane < 16 ? 0xffff : 0xffff0000);
  CHECK(P("match.all.sync.b32 %0|p, %1, -1;", 7), 1);
  CHECK(R("redux.sync.min.s32 %0, %1, -1;", lane - 5), -5u);
  CHECK(__popc(__ballot_sync(~0u, P("elect.sync _|p, -1;", 0))), 1);
  if (threadIdx.x >= 32) asm volatile("exit;");
  CHECK(threadIdx.x / 32, 0);
}

int main() {
  structure<<<1, 1>>>(~0u);
  memory<<<1, 1>>>();
  warps<<<1, 64>>>();
  return report();
}
