// Half and bfloat16 have their operators, atomics and shuffles, and a fused operation rounds once.
// expect: clean
#include <cuda_bf16.h>

#include "../expect.h"

template <class Scalar, class Pair>
__host__ __device__ void operators() {
  Scalar value = {};
  value += 3;
  value *= Scalar(0.5);
  EXPECT(value++ == Scalar(1.5F) && float(-value) == -2.5F && int(value) == 2 && bool(value));
  volatile Scalar kept;
  kept = value;
  EXPECT(__heq(Scalar(kept), value) && __hisinf(-value / Scalar(0)) == -1 && __hisnan(Scalar(NAN)));
  Pair pair = {};
  pair = Pair(value, Scalar(4)) * Pair(Scalar(2), Scalar(-1));
  EXPECT(__low2float(--pair) == 4 && __high2float(pair) == -5 && pair == pair && !(pair < pair));
}

template <class Scalar, class Pair>
__global__ void in_a_warp() {
  operators<Scalar, Pair>();
  __shared__ Scalar sums[2];
  __shared__ Pair both;
  const int lane = threadIdx.x;
  if (lane < 2) sums[lane] = 0;
  if (lane == 0) both = Pair(Scalar(0), Scalar(0));
  __syncwarp();
  atomicAdd(&sums[lane % 2], Scalar(1 + lane % 2));
  atomicAdd(&both, Pair(Scalar(1), Scalar(-2)));
  __syncwarp();
  EXPECT(int(sums[0]) == 16 && int(sums[1]) == 32 && int(both.x) == 32 && int(both.y) == -64);
  EXPECT(int(__shfl_xor_sync(~0U, Pair(Scalar(0), Scalar(lane)), 1).y) == (lane ^ 1));
  EXPECT(int(hsqrt(Scalar(9))) == 3 && int(h2exp2(Pair(Scalar(0), Scalar(5))).y) == 32);
}

// The product is a tie, which only the tiny addend breaks.
__global__ void fused(float tiny) {
  EXPECT(int(__hfma(nv_bfloat16(7), nv_bfloat16(37), nv_bfloat16(-tiny))) == 258);
  EXPECT(int(__hfma(nv_bfloat16(7), nv_bfloat16(37), nv_bfloat16(tiny))) == 260);
}

int main() {
  operators<half, half2>();
  operators<nv_bfloat16, nv_bfloat162>();
  EXPECT(float(half(nv_bfloat16(0.375F))) == 0.375F && float(CUDART_MAX_NORMAL_FP16) == 65504);
  in_a_warp<half, half2><<<1, 32>>>();
  in_a_warp<nv_bfloat16, nv_bfloat162><<<1, 32>>>();
  fused<<<1, 1>>>(1e-30F);
  return finish();
}
