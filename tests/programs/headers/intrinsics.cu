// Built-in variables, atomics, integer intrinsics and math overloads give CUDA's results.
// expect: clean
#include <cuComplex.h>
#include <math_constants.h>
#include <nvtx3/nvToolsExt.h>

#include <nvtx3/nvtx3.hpp>
#include <type_traits>

#include "../expect.h"

static_assert(alignof(float4) == 16 && alignof(double4) == 16 && alignof(short4) == 8 && sizeof(int3) == 12,
              "");

__device__ int in_global = 7;
__constant__ int in_constant = 8;

__global__ void built_in_variables() {
  auto extents = blockDim;
  const dim3 grid = gridDim;
  const uint3 thread = threadIdx;
  EXPECT(extents.x == 3 && extents.y == 2 && extents.z == 1 && grid.y == 4 && blockIdx.y < 4);
  EXPECT(thread.x == threadIdx.x && thread.y == threadIdx.y && warpSize == 32);
}

__global__ void spaces() {
  __shared__ int in_shared;
  EXPECT(__isShared(&in_shared) && !__isGlobal(&in_shared) && __isGlobal(&in_global) &&
         __isConstant(&in_constant));
  EXPECT(__cvta_shared_to_generic(static_cast<unsigned>(__cvta_generic_to_shared(&in_shared))) == &in_shared);
  __stcs(&in_global, __ldg(&in_global) + 1);
  EXPECT(__ldcv(&in_global) == 8);
}

struct Cells {
  int sum, least;
  unsigned most, wraps, bits;
  long long wide_least;
  float real;
  double wide_real;
  unsigned short narrow;
  int ordered;
};

__global__ void atomics(Cells* cells) {
  const int rank = threadIdx.x;
  atomicSub(&cells->sum, rank);
  atomicMin_block(&cells->least, -rank);
  atomicMax_system(&cells->most, 0U - rank);
  atomicInc(&cells->wraps, 9);
  atomicXor(&cells->bits, 1U << rank % 32);
  atomicMin(&cells->wide_least, -(1LL << rank));
  atomicAdd(&cells->real, 0.5F);
  atomicAdd(&cells->wide_real, 0.25);
  atomicCAS(&cells->narrow, static_cast<unsigned short>(0), static_cast<unsigned short>(5));
  __nv_atomic_fetch_sub(&cells->ordered, 2, __NV_ATOMIC_ACQ_REL, __NV_THREAD_SCOPE_BLOCK);
  __syncthreads();
  if (rank != 0) return;
  EXPECT(cells->sum == -780 && cells->least == -39 && cells->most == ~0U && cells->wraps == 0);
  EXPECT(cells->bits == 0xffffff00 && cells->wide_least == -(1LL << 39) && cells->narrow == 5);
  EXPECT(atomicExch(&cells->real, 1.0F) == 20 && cells->wide_real == 10 && atomicDec(&cells->wraps, 3) == 0 &&
         cells->wraps == 3);
  int expected = 0;
  EXPECT(!__nv_atomic_compare_exchange_n(&cells->ordered, &expected, 1, false, __NV_ATOMIC_RELEASE,
                                         __NV_ATOMIC_ACQUIRE));
  EXPECT(expected == -80 && __nv_atomic_load_n(&cells->ordered, __NV_ATOMIC_CONSUME) == -80);
}

__global__ void integers(unsigned word) {
  EXPECT(__brev(word) == 0x1e6a2c48 && __clz(word) == 3 && __clz(0) == 32 && __ffs(word) == 4 &&
         __popc(word) == 13);
  EXPECT(__byte_perm(word, 0xaabbccdd, 0x7410) == 0xaadd5678 && __fns(word, 0, 2) == 4 &&
         __fns(word, 31, -1) == 28);
  EXPECT(__funnelshift_l(word, 1, 36) == 0x11 && __funnelshift_rc(word, 9, 40) == 9);
  EXPECT(__mul24(0xffffff, 3) == -3 && __umulhi(word, 256) == 0x12 && __mul64hi(-1, 1) == -1);
  EXPECT(__hadd(INT_MAX, INT_MAX) == INT_MAX && __rhadd(-1, 0) == 0 && __sad(-3, 4, 1) == 8);
  EXPECT(__dp4a(0x01ff0203, 0x01010101, 10) == 15 && __dp2a_hi(0x00020003U, word, 0U) == 3 * 0x34 + 2 * 0x12);
  EXPECT(__vaddus4(word, 0xf0000001) == 0xff345679 && __vcmpeq2(word, 0x5678) == 0xffff);
}

__host__ __device__ void overloads(float two) {
  static_assert(std::is_same<decltype(min(1U, -1)), unsigned>::value &&
                    std::is_same<decltype(max(1.0F, 1.0)), double>::value,
                "");
  EXPECT(min(1U, -1) == 1 && max(-1L, 2L) == 2 && min(two, NAN) == 2 && umin(3, 4) == 3);
  EXPECT(sizeof exp2(two) == 4 && sizeof fmax(two, two) == 4 && sizeof round(two) == 4 &&
         sizeof rsqrt(two) == 4);
  EXPECT(rsqrtf(2 * two) == 0.5F && sinpi(two) == 0 && cospif(two) == 1 && normcdf(0.0) == 0.5);
  EXPECT(isfinite(two) && isinf(CUDART_INF_F) && isnan(CUDART_NAN) && std::abs(-two) == 2 &&
         pow(two, 3) == 8);
  int exponent;
  float sine, cosine, whole;
  sincosf(two - 2, &sine, &cosine);
  EXPECT(frexpf(two, &exponent) == 0.5F && exponent == 2 && sine == 0 && cosine == 1);
  EXPECT(modff(-two - 0.25F, &whole) == -0.25F && whole == -2 && fabsf(tgammaf(two + 2) - 6) < 1e-5F);
  const cuComplex z = cuCdivf(cuCmulf(make_cuComplex(3, 4), make_cuComplex(0, two)), make_cuComplex(0, two));
  EXPECT(cuCrealf(z) == 3 && cuCimagf(cuConjf(z)) == -4 && cuCabsf(z) == 5);
}

__global__ void device_overloads(float two) {
  overloads(two);
  EXPECT(fabsf(norm3df(two, 3, 6) - 7) < 1e-5F && __fdividef(1, 0x1p127F) == 0 && __saturatef(two) == 1);
}

int main() {
  nvtx3::scoped_range range{"intrinsics", nvtx3::rgb{1, 2, 3}};
  EXPECT(nvtxRangePush("inner") == nvtxRangePop());
  Cells* cells;
  cudaMalloc(&cells, sizeof *cells);
  cudaMemset(cells, 0, sizeof *cells);
  built_in_variables<<<dim3(1, 4), dim3(3, 2)>>>();
  spaces<<<1, 1>>>();
  atomics<<<1, 40>>>(cells);
  integers<<<1, 1>>>(0x12345678);
  device_overloads<<<1, 1>>>(2);
  overloads(2);
  return finish();
}
