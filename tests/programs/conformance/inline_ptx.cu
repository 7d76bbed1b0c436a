// Inline PTX as libraries write it, on every pair of twelve edge values.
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

constexpr int EDGES = 12, PAIRS = EDGES * EDGES;
__device__ u32 edge[EDGES] = {0, 1, 31, 32, 33, 0x00800000, 0x00ffffff, 0x7fffffff,
                              0x80000000, 0xffffffff, 0x12345678, 0x80ff7f01};

// ASM(text, x, y, z) runs `text` with the result in %0 and the operands in %1, %2 and %3.
#define ASM(text, x, y, z) \
  [](u32 p, u32 q, u32 s) { u32 r; asm(text : "=r"(r) : "r"(p), "r"(q), "r"(s)); return r; }(x, y, z)
#define ABC(text) ASM(text, a, b, c)

__device__ u64 add96(u32 a, u32 b, u32 c) {
  u32 low, middle, high;
  asm("add.cc.u32 %0, %3, %4;\n\taddc.cc.u32 %1, %4, %5;\n\taddc.u32 %2, 0, 0;"
      : "=&r"(low), "=&r"(middle), "=r"(high) : "r"(a), "r"(b), "r"(c));
  return ((u64)middle << 32 | low) * 3 + high;
}
__device__ u64 sub64(u32 a, u32 b, u32 c) {
  asm("sub.cc.u32 %0, %0, %2; subc.u32 %1, %1, 0;" : "+&r"(a), "+r"(c) : "r"(b));
  return (u64)c << 32 | a;
}
__device__ u64 multiplyAdd(u32 a, u32 b, u32 c) {
  u32 low, high;
  asm("mad.lo.cc.u32 %0, %2, %3, %4; madc.hi.u32 %1, %2, %3, 0;"
      : "=&r"(low), "=r"(high) : "r"(a), "r"(b), "r"(c));
  return (u64)high << 32 | low;
}
__device__ u64 multiplyWide(u32 a, u32 b) {
  u64 r;
  asm("mul.wide.s32 %0, %1, %2;" : "=l"(r) : "r"(a), "r"(b));
  return r;
}
__device__ u64 pack(u32 a, u32 b) {
  u64 r;
  asm("mov.b64 %0, {%1, %2};" : "=l"(r) : "r"(a), "r"(b));
  return r;
}
__device__ u32 immediate(u32 a, u32 b, u32 c) {
  u32 r;
  asm("lop3.b32 %0, %1, %2, %3, %4;" : "=r"(r) : "r"(a), "r"(b), "r"(c), "n"((0xf0 & 0xcc) | 0xaa));
  return r;
}
__device__ u32 floatOperands(u32 a, u32 b) {
  float r;
  asm("fma.rz.f32 %0, %1, %2, 0f3F000000;" : "=f"(r) : "f"((float)a), "f"((float)(int)b));
  return __float_as_uint(r);
}

#define OPS(X) \
  X("lop3.xor3", ABC("lop3.b32 %0, %1, %2, %3, 0x96;")) \
  X("lop3.select", ABC("lop3.b32 %0, %1, %2, %3, 0xca;")) \
  X("lop3.immediate", immediate(a, b, c)) \
  X("bfe.u32", ASM("bfe.u32 %0, %1, %2, %3;", c, a & 255, b & 255)) \
  X("bfe.s32", ASM("bfe.s32 %0, %1, %2, %3;", c, a & 255, b & 255)) \
  X("bfi", ASM("bfi.b32 %0, %1, 0x55555555, %2, %3;", c, a & 255, b & 255)) \
  X("bfind.s32", ABC("bfind.s32 %0, %1;")) \
  X("bfind.shiftamt", ABC("bfind.shiftamt.u32 %0, %1;")) \
  X("prmt.sign_bits", ABC("prmt.b32 %0, %1, %2, %3;")) \
  X("prmt.f4e", ABC("prmt.b32.f4e %0, %1, %2, %3;")) \
  X("prmt.rc8", ABC("prmt.b32.rc8 %0, %1, %2, %3;")) \
  X("shf.l.wrap", ABC("shf.l.wrap.b32 %0, %1, %3, %2;")) \
  X("shf.r.clamp", ABC("shf.r.clamp.b32 %0, %1, %3, %2;")) \
  X("shl.clamps", ABC("shl.b32 %0, %1, %2;")) \
  X("shr.s32.clamps", ABC("shr.s32 %0, %1, %2;")) \
  X("add.cc", add96(a, b, c)) \
  X("sub.cc", sub64(a, b, c)) \
  X("mad.cc", multiplyAdd(a, b, c)) \
  X("add.sat", ABC("add.sat.s32 %0, %1, %2;")) \
  X("mul.wide", multiplyWide(a, b)) \
  X("cvt.sat", ABC("{ .reg .s16 h; cvt.sat.s16.s32 h, %1; cvt.s32.s16 %0, h; }")) \
  X("mov.pack", pack(a, b)) \
  X("mov.unpack", ABC("{ .reg .b16 lo, hi; mov.b32 {lo, hi}, %1; mov.b32 %0, {hi, lo}; }")) \
  X("setp.selp", ABC("{ .reg .pred p; setp.lt.s32 p, %1, %2; selp.b32 %0, %3, 7, p; }")) \
  X("setp.two_results", ABC("{ .reg .pred p, q, s; .reg .b32 x; setp.gt.s32 s, %3, 0;" \
                            " setp.lo.and.u32 p|q, %1, %2, s; selp.b32 x, 2, 0, q;" \
                            " selp.b32 %0, 1, x, p; }")) \
  X("predicated", ABC("{ .reg .pred p; .reg .b32 x; setp.eq.u32 p, %1, %2; mov.b32 x, %3;" \
                      " @p add.u32 x, x, 5; @!p not.b32 x, x; mov.b32 %0, x; }")) \
  X("branch_loop", ABC("{ .reg .pred p; .reg .b32 n, x; and.b32 n, %1, 3; mov.b32 x, %3;\n" \
                       "AGAIN: mad.lo.u32 x, x, 3, 1; setp.ne.u32 p, n, 0; sub.u32 n, n, 1;" \
                       " @p bra AGAIN; mov.b32 %0, x; }")) \
  X("fma.rz", floatOperands(a, b)) \
  X("laneid", ABC("mov.u32 %0, %%laneid;")) \
  X("lanemask_lt", ABC("mov.u32 %0, %%lanemask_lt;"))

__global__ void arithmetic(u64 *out, int stride) {
  int t = threadIdx.x;
  u32 a = edge[t / EDGES], b = edge[t % EDGES], c = (t + 1) * 0x9e3779b1u;
  out += t;
  OPS(EVAL)
}

// Never written on the device, as ld.global.nc requires.
__device__ __align__(16) u32 readOnly[8] = {1, 0x80, 0xff7f, 0x8000, 5, 0xdeadbeef, 7, ~0u};
__device__ u32 scratch[32];

__global__ void memory(u64 *out, int stride) {
  __shared__ u32 slot[32];
  u32 t = threadIdx.x, x, y, z, w;
  u64 address;
  out += t;
  asm("cvta.to.global.u64 %0, %1;" : "=l"(address) : "l"(readOnly));
  asm("ld.global.nc.u32 %0, [%1+4];" : "=r"(x) : "l"(address + t % 7 * 4));
  EVAL("ld.global.nc", x)
  asm("ld.global.nc.v4.u32 {%0, %1, %2, %3}, [%4];"
      : "=r"(x), "=r"(y), "=r"(z), "=r"(w) : "l"(address + t % 2 * 16));
  EVAL("ld.global.nc.v4", x + 3ull * y + 5ull * z + 7ull * w)
  asm("ld.global.s8 %0, [%1];" : "=r"(x) : "l"(address + t));
  EVAL("ld.global.s8", x)

  u32 base;
  asm("{ .reg .u64 s; cvta.to.shared.u64 s, %1; cvt.u32.u64 %0, s; }" : "=r"(base) : "l"(slot));
  asm volatile("st.shared.u32 [%0], %1;" ::"r"(base + 4 * t), "r"(t * t) : "memory");
  __syncthreads();
  EVAL("cvta.to.shared", slot[31 - t])
  asm volatile("ld.shared.u32 %0, [%1];"
               : "=r"(x) : "r"((u32)__cvta_generic_to_shared(&slot[t ^ 5])) : "memory");
  EVAL("ld.shared", x)
  asm("cvta.shared.u64 %0, %1;" : "=l"(address) : "l"((u64)base));
  EVAL("cvta.shared", ((u32 *)address)[t / 2])
  asm("{ .reg .pred s, g; .reg .b32 x; isspacep.shared s, %1; isspacep.global g, %1;"
      " selp.b32 x, 2, 0, g; selp.b32 %0, 1, x, s; }" : "=r"(x) : "l"(t & 1 ? slot : scratch));
  EVAL("isspacep", x)

  asm volatile("st.release.gpu.u32 [%0], %1;" ::"l"(&scratch[t]), "r"(t) : "memory");
  asm volatile("red.relaxed.gpu.add.u32 [%0], 100;" ::"l"(&scratch[t]) : "memory");
  asm volatile("ld.acquire.gpu.u32 %0, [%1];" : "=r"(x) : "l"(&scratch[t]) : "memory");
  EVAL("st.red.ld", x)
  asm volatile("{ .reg .pred p; .reg .b32 v; shfl.sync.up.b32 v|p, %1, 3, 0, 0xffffffff;"
               " selp.b32 %0, v, 999, p; }" : "=r"(x) : "r"(t * 7));
  EVAL("shfl.predicate", x)
}

int main() {
  const char *names[] = {OPS(NAME)};
  table(names, PAIRS, [](u64 *d) { arithmetic<<<1, PAIRS>>>(d, PAIRS); });
  table({"ld.global.nc", "ld.global.nc.v4", "ld.global.s8", "cvta.to.shared", "ld.shared",
         "cvta.shared", "isspacep", "st.red.ld", "shfl.predicate"},
        32, [](u64 *d) { memory<<<1, 32>>>(d, 32); });
  return 0;
}
