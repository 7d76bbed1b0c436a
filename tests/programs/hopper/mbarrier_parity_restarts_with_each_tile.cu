// A persistent kernel derives stage and parity from the inner loop's counter, so from the second tile on the waits name the wrong phases.
// expect: deadlock
// also: data-race
// flags: -arch=sm_90
#include <cstdint>
#include <cstdio>
#include <vector>

constexpr int WIDTH = 32, STAGES = 2, STEPS = 6, TILES = 2;

__device__ unsigned smem(const void *p) { return (unsigned)__cvta_generic_to_shared(p); }
__device__ void initBarrier(uint64_t *bar, int count) {
  asm volatile("mbarrier.init.shared::cta.b64 [%0], %1;" ::"r"(smem(bar)), "r"(count) : "memory");
}
__device__ void waitParity(uint64_t *bar, int parity) {
  unsigned done;
  do {
    asm volatile("{ .reg .pred p; mbarrier.try_wait.parity.shared::cta.b64 p, [%1], %2; selp.u32 %0, 1, 0, p; }" // <- here
                 : "=r"(done) : "r"(smem(bar)), "r"(parity) : "memory");
  } while (!done);
}
__device__ void bulkLoad(void *to, const void *from, int bytes, uint64_t *bar) {
  asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(smem(bar)), "r"(bytes) : "memory");
  asm volatile("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], %2, [%3];"
               ::"r"(smem(to)), "l"(from), "r"(bytes), "r"(smem(bar)) : "memory");
}
__device__ void proxyFence() { asm volatile("fence.proxy.async.shared::cta;" ::: "memory"); }
__device__ void arrive(uint64_t *bar) { asm volatile("mbarrier.arrive.shared::cta.b64 _, [%0];" ::"r"(smem(bar)) : "memory"); }

__device__ int position(int tile, int k) {
#ifdef FIXED
  return tile * STEPS + k;
#else
  return k;
#endif
}

__global__ void persistent(const int *in, int *out) {
  __shared__ alignas(128) int ring[STAGES][WIDTH];
  __shared__ uint64_t full[STAGES], empty[STAGES];
  if (threadIdx.x == 0) {
    for (int s = 0; s < STAGES; s++) {
      initBarrier(&full[s], 1);
      initBarrier(&empty[s], WIDTH);
    }
    proxyFence();
  }
  __syncthreads();
  if (threadIdx.x == WIDTH) {
    for (int tile = 0; tile < TILES; tile++)
      for (int k = 0; k < STEPS; k++) {
        int at = position(tile, k), s = at % STAGES;
        waitParity(&empty[s], (at / STAGES & 1) ^ 1); // <- here
        bulkLoad(ring[s], in + (tile * STEPS + k) * WIDTH, sizeof ring[s], &full[s]);
      }
  } else if (threadIdx.x < WIDTH) {
    for (int tile = 0; tile < TILES; tile++) {
      int sum = 0;
      for (int k = 0; k < STEPS; k++) {
        int at = position(tile, k), s = at % STAGES;
        waitParity(&full[s], at / STAGES & 1); // <- here
        sum += ring[s][threadIdx.x];
        proxyFence();
        arrive(&empty[s]);
      }
      out[tile * WIDTH + threadIdx.x] = sum;
    }
  }
}

int main() {
  std::vector<int> in(TILES * STEPS * WIDTH), want(TILES * WIDTH), got(TILES * WIDTH);
  for (int i = 0; i < (int)in.size(); i++) want[i / (STEPS * WIDTH) * WIDTH + i % WIDTH] += in[i] = i * 13 % 97;
  int *dIn, *dOut;
  cudaMalloc(&dIn, in.size() * sizeof(int));
  cudaMalloc(&dOut, got.size() * sizeof(int));
  cudaMemcpy(dIn, in.data(), in.size() * sizeof(int), cudaMemcpyHostToDevice);
  persistent<<<1, 2 * WIDTH>>>(dIn, dOut);
  bool ok = cudaMemcpy(got.data(), dOut, got.size() * sizeof(int), cudaMemcpyDeviceToHost) == cudaSuccess && got == want;
  cudaFree(dIn);
  cudaFree(dOut);
  puts(ok ? "ok" : "wrong");
  return ok ? 0 : 1;
}
