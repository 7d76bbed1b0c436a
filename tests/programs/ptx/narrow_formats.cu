// cvt to and from the formats of 4, 6 and 8 bits agrees with cuda_fp4.h, which conformance/ holds to a GPU.
// expect: clean
#include <cuda_fp4.h>

#include <cassert>
#include <cstdio>

#define NARROWED(instruction)                                      \
  ({                                                               \
    unsigned short pair;                                           \
    asm(instruction " %0, %2, %1;" : "=h"(pair) : "f"(v.x), "f"(v.y)); \
    pair;                                                          \
  })
#define WIDENS(instruction, expected)                        \
  do {                                                       \
    unsigned pair;                                           \
    asm(instruction : "=r"(pair) : "h"(bits));               \
    assert(pair == (expected.x | unsigned{expected.y} << 16)); \
  } while (false)

__global__ void compare() {
  const unsigned short bits = blockIdx.x * blockDim.x + threadIdx.x;
  const float2 v{__uint_as_float(bits << 16), __uint_as_float((bits << 16) + 1)};
  assert(NARROWED("cvt.rn.satfinite.e4m3x2.f32") == __nv_cvt_float2_to_fp8x2(v, __NV_SATFINITE, __NV_E4M3));
  assert(NARROWED("cvt.rn.satfinite.e5m2x2.f32") == __nv_cvt_float2_to_fp8x2(v, __NV_SATFINITE, __NV_E5M2));
  assert(NARROWED("cvt.rn.satfinite.e2m3x2.f32") == __nv_cvt_float2_to_fp6x2(v, __NV_E2M3, cudaRoundNearest));
  assert(NARROWED("cvt.rn.satfinite.e3m2x2.f32") == __nv_cvt_float2_to_fp6x2(v, __NV_E3M2, cudaRoundNearest));
  assert(NARROWED("cvt.rz.ue8m0x2.f32") == __nv_cvt_float2_to_e8m0x2(v, __NV_NOSAT, cudaRoundZero));
  assert(NARROWED("cvt.rp.ue8m0x2.f32") == __nv_cvt_float2_to_e8m0x2(v, __NV_NOSAT, cudaRoundPosInf));
  assert(NARROWED("cvt.rp.satfinite.ue8m0x2.f32") == __nv_cvt_float2_to_e8m0x2(v, __NV_SATFINITE, cudaRoundPosInf));
  unsigned short nibbles;
  asm("{ .reg .b8 pair; cvt.rn.satfinite.e2m1x2.f32 pair, %2, %1; mov.b16 %0, {pair, 0}; }"
      : "=h"(nibbles) : "f"(v.x), "f"(v.y));
  assert(nibbles == __nv_cvt_float2_to_fp4x2(v, __NV_E2M1, cudaRoundNearest));

  WIDENS("cvt.rn.f16x2.e4m3x2 %0, %1;", __nv_cvt_fp8x2_to_halfraw2(bits, __NV_E4M3));
  WIDENS("cvt.rn.f16x2.e2m3x2 %0, %1;", __nv_cvt_fp6x2_to_halfraw2(bits, __NV_E2M3));
  WIDENS("cvt.rn.f16x2.e3m2x2 %0, %1;", __nv_cvt_fp6x2_to_halfraw2(bits, __NV_E3M2));
  WIDENS("cvt.rn.bf16x2.ue8m0x2 %0, %1;", __nv_cvt_e8m0x2_to_bf162raw(bits));
  WIDENS("{ .reg .b8 low, high; mov.b16 {low, high}, %1; cvt.rn.f16x2.e2m1x2 %0, low; }",
         __nv_cvt_fp4x2_to_halfraw2(bits, __NV_E2M1));
}

int main() {
  compare<<<256, 256>>>();
  if (cudaDeviceSynchronize() == cudaSuccess) puts("ok");
}
