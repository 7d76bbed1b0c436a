// Every conversion of the floats of 8, 6 and 4 bits, over all 16-bit sources and their neighbours, by hash.
// expect: clean
#include <cuda_fp4.h>

#include <cstdio>
#include <cstring>

using Hash = unsigned long long;
constexpr int sources = 1 << 16;
constexpr int threads = 256;

template <class To, class From>
__host__ __device__ To same_bits(const From& from) {
  To to{};
  memcpy(static_cast<void*>(&to), &from, sizeof from < sizeof to ? sizeof from : sizeof to);
  return to;
}

// Source `i` in each type. Floats and doubles lie on a bfloat16, or one place to either side of it.
struct Source {
  __host__ __device__ explicit Source(unsigned i)
      : bits(i),
        h{(unsigned short)i},
        b{(unsigned short)i},
        f(same_bits<float>((i << 16) + (i / 3 + i / 128) % 3 - 1)),
        d(same_bits<double>(same_bits<Hash>(double(same_bits<float>(i << 16))) + (i / 5) % 3 - 1)),
        n((1LL << i % 63) * (i & 64 ? -1 : 1) + (i >> 7) % 64 * (i >> 13) - 3) {
    if (d != d) d = same_bits<double>(~0ULL >> 1);
  }
  unsigned bits;
  __half_raw h;
  __nv_bfloat16_raw b;
  float f;
  double d;
  long long n;
};

template <class... Values>
__host__ __device__ Hash mix(Values... values) {
  Hash hash = 0;
  for (const Hash value : {same_bits<Hash>(values)...}) hash = (hash ^ value ^ value >> 32) * 0x9e3779b97f4a7c15;
  return hash;
}

#define NARROW(to, ...)                                                                                  \
  mix(__nv_cvt_double_to_##to(s.d, __VA_ARGS__), __nv_cvt_float_to_##to(s.f, __VA_ARGS__),               \
      __nv_cvt_halfraw2_to_##to##x2({s.h.x, (unsigned short)~s.h.x}, __VA_ARGS__),                       \
      __nv_cvt_bfloat16raw_to_##to(s.b, __VA_ARGS__))
#define SCALE(...)                                                                            \
  mix(__nv_cvt_double_to_e8m0(s.d, __VA_ARGS__), __nv_cvt_float_to_e8m0(s.f, __VA_ARGS__), \
      __nv_cvt_bfloat162raw_to_e8m0x2({s.b.x, (unsigned short)~s.b.x}, __VA_ARGS__))

template <class One, class Two, class Four>
__host__ __device__ Hash constructed(const Source& s) {
  return mix(One(__half(s.h)), One(s.n), One((unsigned long long)s.n), One(int(s.n)), Two(double2{s.d, 1.5}),
             Four(float4{1, s.f, -3, 0.5f}), Four(__nv_bfloat162(s.b, __float2bfloat16(2)), __nv_bfloat162(__float2bfloat16(-1), s.b)));
}

template <class One, class Two, class Four>
__host__ __device__ Hash widened(unsigned bits) {
  const One one = same_bits<One>(bits);
  const float4 four(same_bits<Four>(bits * 0x10003));
  return mix(__half(one), __nv_bfloat16(one), float(one), float(double(one)), bool(one), (signed char)one,
             (unsigned char)one, short(one), (unsigned short)one, int(one), unsigned(one), (long long)one,
             (unsigned long long)one, float2(same_bits<Two>(bits)), same_bits<unsigned>(__half2(same_bits<Two>(bits))), four.z, four.w);
}
#define TYPES(family, name) __nv_##family##_##name, __nv_##family##x2_##name, __nv_##family##x4_##name

#define CASES(X)                                                                 \
  X(NARROW(fp8, s.bits % 2 ? __NV_NOSAT : __NV_SATFINITE, __NV_E4M3))            \
  X(NARROW(fp8, s.bits % 2 ? __NV_SATFINITE : __NV_NOSAT, __NV_E4M3))            \
  X(NARROW(fp8, __NV_NOSAT, __NV_E5M2))                                          \
  X(NARROW(fp8, __NV_SATFINITE, __NV_E5M2))                                      \
  X(NARROW(fp6, __NV_E2M3, cudaRoundNearest))                                    \
  X(NARROW(fp6, __NV_E2M3, cudaRoundZero))                                       \
  X(NARROW(fp6, __NV_E3M2, cudaRoundNearest))                                    \
  X(NARROW(fp6, __NV_E3M2, cudaRoundZero))                                       \
  X(NARROW(fp4, __NV_E2M1, cudaRoundNearest))                                    \
  X(NARROW(fp4, __NV_E2M1, cudaRoundZero))                                       \
  X(SCALE(__NV_NOSAT, cudaRoundZero))                                            \
  X(SCALE(__NV_NOSAT, cudaRoundPosInf))                                          \
  X(SCALE(__NV_SATFINITE, cudaRoundZero))                                        \
  X(SCALE(__NV_SATFINITE, cudaRoundPosInf))                                      \
  X(mix(__nv_cvt_fp8x2_to_halfraw2(s.bits, __NV_E4M3), __nv_cvt_fp8x2_to_halfraw2(s.bits, __NV_E5M2))) \
  X(mix(__nv_cvt_fp6x2_to_halfraw2(s.bits, __NV_E2M3), __nv_cvt_fp6x2_to_halfraw2(s.bits, __NV_E3M2))) \
  X(mix(__nv_cvt_fp4x2_to_halfraw2(s.bits, __NV_E2M1), __nv_cvt_e8m0x2_to_bf162raw(s.bits)))           \
  X(constructed<TYPES(fp8, e4m3)>(s))                                            \
  X(constructed<TYPES(fp8, e5m2)>(s))                                            \
  X(constructed<TYPES(fp8, e8m0)>(s))                                            \
  X(constructed<TYPES(fp6, e3m2)>(s))                                            \
  X(constructed<TYPES(fp4, e2m1)>(s))                                            \
  X(widened<TYPES(fp8, e4m3)>(s.bits))                                           \
  X(widened<TYPES(fp8, e5m2)>(s.bits))                                           \
  X(widened<TYPES(fp8, e8m0)>(s.bits))                                           \
  X(widened<TYPES(fp6, e2m3)>(s.bits))                                           \
  X(widened<TYPES(fp4, e2m1)>(s.bits))
#define NAME(...) #__VA_ARGS__,
#define ADD(...) *sums++ += mix(s.bits, __VA_ARGS__);
const char* const names[] = {CASES(NAME)};
constexpr int cases = sizeof names / sizeof *names;

__host__ __device__ void add_hashes(const Source& s, Hash* sums) { CASES(ADD) }

__global__ void hash_all(Hash* totals) {
  Hash sums[cases] = {};
  for (unsigned i = threadIdx.x; i < sources; i += threads) add_hashes(Source(i), sums);
  for (int i = 0; i < cases; ++i) atomicAdd(&totals[i], sums[i]);
}

int main() {
  Hash* device;
  cudaMallocManaged(&device, cases * sizeof(Hash));
  memset(device, 0, cases * sizeof(Hash));
  hash_all<<<1, threads>>>(device);
  cudaDeviceSynchronize();
  for (int i = 0; i < cases; ++i) printf("%016llx %s\n", device[i], names[i]);
  return cudaFree(device);
}
