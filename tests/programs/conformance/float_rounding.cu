// Conversions, rounding modes, min/max and FMA contraction. Record with default
// floating-point options. NaN results count as one value except on the nan_bits line.
// expect: clean
// flags: -arch=sm_90
// seeds: 1
#include <cstdio>
#include <cstdlib>
#include <vector>
#include <cmath>
#include <cstddef>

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

constexpr int VALUES = 24, EDGES = 10, PAIRS = EDGES * EDGES;

// In-range values come first, so that saturation and NaN are checked on lines of their own.
constexpr int IN_RANGE = 12;
__device__ double value[VALUES] = {
    0.0, -0.0, 0.5, 1.5, 2.5, 0.49999997, 1e-40, 0.1, 8388607.5, 16777217.0, 2147483520.0, 7.75,
    -0.5, -1.5, -2.5, 2147483648.0, -2147483904.0, 4294967296.0, 9223372036854775808.0, -1e19,
    2e19, 1e300, INFINITY, -INFINITY};
__device__ u32 edgeBits[EDGES] = {0x00000000, 0x80000000, 0x00000003, 0x3f800001, 0xbf800000,
                                  0x40400000, 0x33800000, 0x7f7fffff, 0xff800000, 0x7fc00000};
__device__ u64 nanBits[2] = {0x7ff8000000000000ull, 0xfff8000000000000ull};

__device__ u64 bits(float v) { return v != v ? 0x7fffffffu : __float_as_uint(v); }
__device__ u64 bits(double v) { return v != v ? ~0ull : (u64)__double_as_longlong(v); }
template <class T> __device__ u64 bits(T v) { return (u64)v; }

#define MODES(name, fn, ...) \
  EVAL(name, bits(fn##_rn(__VA_ARGS__))) EVAL(name, bits(fn##_rz(__VA_ARGS__))) \
  EVAL(name, bits(fn##_ru(__VA_ARGS__))) EVAL(name, bits(fn##_rd(__VA_ARGS__)))

#define TO_INT(X, tag) \
  X("float2int" tag, __float2int, f) \
  X("float2uint" tag, __float2uint, f) \
  X("float2ll" tag, __float2ll, f) \
  X("float2ull" tag, __float2ull, f) \
  X("double2int" tag, __double2int, d) \
  X("double2uint" tag, __double2uint, d) \
  X("double2ll" tag, __double2ll, d) \
  X("double2ull" tag, __double2ull, d)

__global__ void toInt(u64 *out, int stride, int first) {
  int t = threadIdx.x;
  double d = first < 0 ? __longlong_as_double((i64)nanBits[t]) : value[first + t];
  float f = (float)d;
  out += t;
  TO_INT(MODES, "")
}

#define TO_FLOAT(X) \
  X("int2float", __int2float, (int)n) \
  X("uint2float", __uint2float, (u32)n) \
  X("ll2float", __ll2float, (i64)n) \
  X("ull2double", __ull2double, n) \
  X("double2float", __double2float, value[t])

__global__ void toFloat(u64 *out, int stride) {
  int t = threadIdx.x;
  u64 n = t < 8 ? 0x1000000ull + t : t < 12 ? ~0ull - (t - 8) : t * 0xd1342543de82ef95ull;
  out += t;
  TO_FLOAT(MODES)
}

#define ARITHMETIC(X) \
  X("fadd", __fadd, a, b) \
  X("fmul", __fmul, a, b) \
  X("fmaf", __fmaf, a, a, b) \
  X("fdiv", __fdiv, a, b) \
  X("fsqrt", __fsqrt, a) \
  X("dadd", __dadd, x, y) \
  X("dmul", __dmul, x, y) \
  X("fma", __fma, x, x, y) \
  X("ddiv", __ddiv, x, y)

__global__ void arithmetic(u64 *out, int stride) {
  int t = threadIdx.x;
  float a = __uint_as_float(edgeBits[t / EDGES]), b = __uint_as_float(edgeBits[t % EDGES]);
  double x = __dmul_rn(a, 1.1), y = b;
  out += t;
  ARITHMETIC(MODES)
}

#define BOTH(name, single, twice) EVAL(name, bits(single)) EVAL(name, bits(twice))
#define PLAIN(X) \
  X("fmin", fminf(a, b), fmin(x, y)) \
  X("fmax", fmaxf(a, b), fmax(x, y)) \
  X("compare", (a < b) + 2 * (a >= b) + 4 * (a != b), (x < y) + 2 * (x >= y) + 4 * (x != y)) \
  X("rint", rintf(f), rint(d)) \
  X("round", roundf(f), round(d)) \
  X("floor", floorf(f), floor(d)) \
  X("cast_to_int", (int)f, (int)d) \
  X("cast_to_unsigned", (u32)f, (u32)d) \
  X("saturatef", __saturatef(a), __saturatef((float)d))

__global__ void plain(u64 *out, int stride) {
  int t = threadIdx.x;
  float a = __uint_as_float(edgeBits[t / EDGES]), b = __uint_as_float(edgeBits[t % EDGES]);
  double x = a, y = b, d = value[t % VALUES];
  float f = (float)d;
  out += t;
  PLAIN(BOTH)
}

// Each product has operands of its own and one use, so there is one way to fuse it.
// Fused, the rounding error of the product survives; unfused, the result is zero.
struct Contraction { float f[4][3]; double d[3]; float inf; u32 nan[2]; };

__global__ void contract(Contraction *c) {
  c->f[0][0] = c->f[0][0] * c->f[0][1] + c->f[0][2];
  c->f[1][0] = c->f[1][0] * c->f[1][1] - c->f[1][2];
  c->f[2][0] = c->f[2][2] - c->f[2][0] * c->f[2][1];
  c->f[3][0] = __fmul_rn(c->f[3][0], c->f[3][1]) + c->f[3][2];
  c->d[0] = c->d[0] * c->d[1] + c->d[2];
  c->nan[0] = __float_as_uint(__fmul_rn(c->inf, 0.0f));
  c->nan[1] = __float_as_uint(__fadd_rn(__uint_as_float(c->nan[1]), 1.0f));
}

int main() {
  const char *modes[] = {"rn", "rz", "ru", "rd"}, *widths[] = {"f32", "f64"};
  const char *inRange[] = {TO_INT(NAME, "")}, *limits[] = {TO_INT(NAME, ".limits")};
  const char *nans[] = {TO_INT(NAME, ".nan")}, *floats[] = {TO_FLOAT(NAME)};
  const char *sums[] = {ARITHMETIC(NAME)}, *others[] = {PLAIN(NAME)};
  constexpr int REST = VALUES - IN_RANGE;
  table(inRange, modes, IN_RANGE, [](u64 *d) { toInt<<<1, IN_RANGE>>>(d, IN_RANGE, 0); });
  table(limits, modes, REST, [](u64 *d) { toInt<<<1, REST>>>(d, REST, IN_RANGE); });
  table(nans, modes, 2, [](u64 *d) { toInt<<<1, 2>>>(d, 2, -1); });
  table(floats, modes, VALUES, [](u64 *d) { toFloat<<<1, VALUES>>>(d, VALUES); });
  table(sums, modes, PAIRS, [](u64 *d) { arithmetic<<<1, PAIRS>>>(d, PAIRS); });
  table(others, widths, PAIRS, [](u64 *d) { plain<<<1, PAIRS>>>(d, PAIRS); });

  const float a = 1 + 0x1p-13f, square = 1 + 0x1p-12f;
  Contraction *d, h = {{{a, a, -square}, {a, a, square}, {a, a, square}, {a, a, -square}},
                       {1 + 0x1p-30, 1 + 0x1p-30, -(1 + 0x1p-29)}, INFINITY, {0, 0xffc12345}};
  CHECK(cudaMalloc(&d, sizeof h));
  CHECK(cudaMemset(d, 0, sizeof h));
  CHECK(cudaMemcpy(d, &h, offsetof(Contraction, nan) + sizeof h.nan, cudaMemcpyHostToDevice));
  contract<<<1, 1>>>(d);
  CHECK(cudaMemcpy(&h, d, sizeof h, cudaMemcpyDeviceToHost));
  CHECK(cudaFree(d));
  printf("contract.a*b+c %a\n", h.f[0][0]);
  printf("contract.a*b-c %a\n", h.f[1][0]);
  printf("contract.c-a*b %a\n", h.f[2][0]);
  printf("contract.fmul_rn+c %a\n", h.f[3][0]);
  printf("contract.double %a\n", h.d[0]);
  printf("nan_bits %08x %08x\n", h.nan[0], h.nan[1]);
  return 0;
}
