// Half and bfloat16 arithmetic and conversions, one column for each type.
// NaN results count as one value except on the nan_bits line.
// expect: clean
// flags: -arch=sm_90
// seeds: 1
#include <cstdio>
#include <cstdlib>
#include <vector>
#include <cmath>
#include <cuda_bf16.h>
#include <cuda_fp16.h>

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
#define EVAL(name, ...) { *out = (u64)(__VA_ARGS__); out += stride; }

// Gives `launch` one row of `n` results per operation and variant, then prints
// one line per operation with a checksum for each variant.
template <int OPS, int VARIANTS, class Launch>
static void table(const char *const (&names)[OPS], const char *const (&variants)[VARIANTS],
                  int n, Launch launch) {
  std::vector<u64> h(OPS * VARIANTS * n);
  u64 *d;
  CHECK(cudaMalloc(&d, h.size() * sizeof(u64)));
  CHECK(cudaMemset(d, 0, h.size() * sizeof(u64)));
  launch(d);
  CHECK(cudaGetLastError());
  CHECK(cudaMemcpy(h.data(), d, h.size() * sizeof(u64), cudaMemcpyDeviceToHost));
  CHECK(cudaFree(d));
  for (int op = 0; op < OPS; op++) {
    printf("%s", names[op]);
    for (int v = 0; v < VARIANTS; v++)
      printf(" %s=%08x", variants[v], checksum(&h[(op * VARIANTS + v) * n], n));
    printf("\n");
  }
}

using u16 = unsigned short;
constexpr int EDGES = 10, PAIRS = EDGES * EDGES, WIDE = 20;

// +0, -0, least subnormal, 1 + ulp, -1, 3, half an ulp of 1, greatest, -infinity, NaN
__device__ u16 edge[2][EDGES] = {
    {0x0000, 0x8000, 0x0001, 0x3c01, 0xbc00, 0x4200, 0x1000, 0x7bff, 0xfc00, 0x7e00},
    {0x0000, 0x8000, 0x0001, 0x3f81, 0xbf80, 0x4040, 0x3b80, 0x7f7f, 0xff80, 0x7fc0}};
// Ties, values just past a tie, underflow and overflow for both types.
__device__ double wide[WIDE] = {
    -0.0, 0.1, -2.5, 1.5, 1 + 0x1p-11, 1 + 0x3p-11, 1 + 0x1p-11 + 0x1p-40, 1 + 0x1p-8,
    1 + 0x3p-8, 1 + 0x1p-8 + 0x1p-40, 0x1p-25, -0x3p-25, 1e-40, 65519.0, 65520.0, -70000.0,
    3e9, 3.4e38, INFINITY, NAN};

template <class T> __device__ u64 raw(T v) {
  u16 r;
  memcpy(&r, &v, sizeof r);
  return r;
}
__device__ u64 bits(__half v) { return (raw(v) & 0x7fff) > 0x7c00 ? 0x7fff : raw(v); }
__device__ u64 bits(__nv_bfloat16 v) { return (raw(v) & 0x7fff) > 0x7f80 ? 0x7fff : raw(v); }
__device__ u64 bits(__half2 v) { return bits(v.y) << 16 | bits(v.x); }
__device__ u64 bits(__nv_bfloat162 v) { return bits(v.y) << 16 | bits(v.x); }
__device__ u64 bits(float v) { return v != v ? 0x7fffffffu : __float_as_uint(v); }
template <class T> __device__ u64 bits(T v) { return (u64)v; }

#define OPS(X) \
  X("add", __hadd(a, b)) \
  X("sub", __hsub(a, b)) \
  X("mul", __hmul(a, b)) \
  X("fma", __hfma(a, a, b)) \
  X("mul_rn_then_add", __hadd_rn(__hmul_rn(a, a), b)) \
  X("add_sat", __hadd_sat(a, b)) \
  X("fma_relu", __hfma_relu(a, b, b)) \
  X("div.exact", __hdiv(T((float)(3 * (t % 64))), T(3.0f))) \
  X("neg", __hneg(a)) \
  X("abs", __habs(a)) \
  X("min", __hmin(a, b)) \
  X("max", __hmax(a, b)) \
  X("max_nan", __hmax_nan(a, b)) \
  X("compare.ordered", __heq(a, b) + 2 * __hne(a, b) + 4 * __hlt(a, b) + 8 * __hge(a, b)) \
  X("compare.unordered", __hequ(a, b) + 2 * __hneu(a, b) + 4 * __hltu(a, b)) \
  X("compare.operators", (a == b) + 2 * (a != b) + 4 * (a > b)) \
  X("classify", __hisnan(a) + 2 * __hisinf(a)) \
  X("to_float", (float)a) \
  X("pair.add", __hadd2(p, q)) \
  X("pair.mul", __hmul2(p, r)) \
  X("pair.fma", __hfma2(p, p, q)) \
  X("pair.min", __hmin2(p, r)) \
  X("pair.less", __hlt2(p, q)) \
  X("pair.less_mask", __hlt2_mask(p, q)) \
  X("pair.both_equal", __hbeq2(p, r)) \
  X("pair.swap", __lowhigh2highlow(p))

#define EVAL_BITS(name, ...) EVAL(name, bits(__VA_ARGS__))

template <class T, class Pair> __global__ void arithmetic(u64 *out, int stride, int type) {
  int t = threadIdx.x;
  T a, b;
  memcpy((void *)&a, &edge[type][t / EDGES], sizeof a);
  memcpy((void *)&b, &edge[type][t % EDGES], sizeof b);
  Pair p(a, b), q(b, a), r(b, b);
  out += t;
  OPS(EVAL_BITS)
}

#define BOTH(name, half, bfloat) EVAL(name, bits(half)) EVAL(name, bits(bfloat))
#define CONVERSIONS(X) \
  X("from_float.rn", h, b) \
  X("from_float.rz", __float2half_rz(f), __float2bfloat16_rz(f)) \
  X("from_float.ru", __float2half_ru(f), __float2bfloat16_ru(f)) \
  X("from_float.rd", __float2half_rd(f), __float2bfloat16_rd(f)) \
  X("from_double", __double2half(d), __double2bfloat16(d)) \
  X("from_two_floats", __floats2half2_rn(f, 0.3f), __floats2bfloat162_rn(f, 0.3f)) \
  X("from_int.rn", __int2half_rn(n), __int2bfloat16_rn(n)) \
  X("from_int.rd", __int2half_rd(n), __int2bfloat16_rd(n)) \
  X("from_ull.rz", __ull2half_rz((u64)n), __ull2bfloat16_rz((u64)n)) \
  X("to_int.rn", __half2int_rn(h), __bfloat162int_rn(b)) \
  X("to_int.rd", __half2int_rd(h), __bfloat162int_rd(b)) \
  X("to_uint.rz", __half2uint_rz(h), __bfloat162uint_rz(b)) \
  X("to_short.rz", __half2short_rz(h), __bfloat162short_rz(b)) \
  X("to_ll.rz", __half2ll_rz(h), __bfloat162ll_rz(b)) \
  X("rint", hrint(h), hrint(b)) \
  X("floor", hfloor(h), hfloor(b)) \
  X("ceil", hceil(h), hceil(b)) \
  X("trunc", htrunc(h), htrunc(b)) \
  X("shuffle", __shfl_xor_sync(0xfffff, h, 1), __shfl_xor_sync(0xfffff, b, 1)) \
  X("nan_bits", raw(__hsub(h, h)), raw(__hsub(b, b)))

__global__ void conversions(u64 *out, int stride) {
  int t = threadIdx.x, n = (t & 1 ? -1 : 1) * ((257 << t) + t);
  double d = wide[t];
  float f = (float)d;
  __half h = __float2half_rn(f);
  __nv_bfloat16 b = __float2bfloat16_rn(f);
  out += t;
  CONVERSIONS(BOTH)
}

int main() {
  const char *types[] = {"f16", "bf16"}, *ops[] = {OPS(NAME)}, *casts[] = {CONVERSIONS(NAME)};
  table(ops, types, PAIRS, [](u64 *d) {
    arithmetic<__half, __half2><<<1, PAIRS>>>(d, 2 * PAIRS, 0);
    arithmetic<__nv_bfloat16, __nv_bfloat162><<<1, PAIRS>>>(d + PAIRS, 2 * PAIRS, 1);
  });
  table(casts, types, WIDE, [](u64 *d) { conversions<<<1, WIDE>>>(d, WIDE); });
  printf("host f16=%04x bf16=%04x\n", __half_raw(__float2half(0.1f)).x,
         __nv_bfloat16_raw(__float2bfloat16(0.1f)).x);
  return 0;
}
