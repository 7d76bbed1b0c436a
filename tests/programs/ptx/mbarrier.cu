// A thread reads its neighbour's slot after arriving at an mbarrier, without waiting for the phase.
// expect: data-race
// flags: -arch=sm_90
#include "check.h"

constexpr int threads = 64;

__device__ void initialize(u64* barrier, int count) {
  if (threadIdx.x == 0) {
    asm volatile("mbarrier.init.shared.b64 [%0], %1;" ::"r"(shared_address(barrier)), "r"(count) : "memory");
  }
  __syncthreads();
}

__device__ u64 arrive(u64* barrier) {
  u64 token;
  asm volatile("mbarrier.arrive.b64 %0, [%1];" : "=l"(token) : "l"(barrier) : "memory");
  return token;
}

__device__ void wait(u64* barrier, u64 token) {
  asm volatile("{ .reg .pred p; AGAIN: mbarrier.test_wait.b64 p, [%0], %1; @!p bra AGAIN; }"
               ::"l"(barrier), "l"(token) : "memory");
}

__device__ void wait_for_parity(u64* barrier, u32 parity) {
  asm volatile("{ .reg .pred p; AGAIN: mbarrier.try_wait.parity.shared::cta.b64 p, [%0], %1; @!p bra AGAIN; }"
               ::"r"(shared_address(barrier)), "r"(parity) : "memory");
}

__global__ void rotate() {
  __shared__ u64 barrier;
  __shared__ u32 slots[threads];
  u32 value = threadIdx.x;
  slots[threadIdx.x] = 0;
  initialize(&barrier, threads);
  for (int round = 0; round < 3; ++round) {
    slots[threadIdx.x] = value;  // <- here
    const u64 token = arrive(&barrier);
#ifdef FIXED
    wait(&barrier, token);
#endif
    value = slots[(threadIdx.x + 1) % threads];  // <- here
    wait(&barrier, token);
    arrive(&barrier);
    wait_for_parity(&barrier, 1);
  }
  CHECK(value, (threadIdx.x + 3) % threads);
}

__device__ __align__(16) u32 source[threads] = {5, 6, 7, 8};

// Half of the threads drop out, and the rest wait for copies that the barrier tracks.
__global__ void copy() {
  __shared__ u64 barrier;
  __shared__ __align__(16) u32 tile[threads];
  const u32 t = threadIdx.x;
  initialize(&barrier, threads);
  asm volatile("cp.async.ca.shared.global [%0], [%1], 4;" ::"r"(shared_address(tile + t)), "l"(source + t % 4));
  asm volatile("cp.async.mbarrier.arrive.b64 [%0];" ::"l"(&barrier) : "memory");
  if (t >= threads / 2) {
    asm volatile("mbarrier.arrive_drop.b64 _, [%0];" ::"l"(&barrier) : "memory");
    return;
  }
  wait(&barrier, arrive(&barrier));
  CHECK(tile[threads - 1 - t], 8 - t % 4);
  wait(&barrier, arrive(&barrier));

  if (t == 0) {
    asm volatile("fence.proxy.async;" ::: "memory");
    asm volatile("mbarrier.arrive.expect_tx.b64 _, [%0], 32;" ::"l"(&barrier) : "memory");
    asm volatile("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], 32, [%2];"
                 ::"r"(shared_address(tile)), "l"(source), "r"(shared_address(&barrier)) : "memory");
  } else {
    arrive(&barrier);
  }
  wait_for_parity(&barrier, 0);
  CHECK(tile[t], t / 4 == 1 ? 0 : 5 + t % 4);
}

int main() {
  rotate<<<1, threads>>>();
  copy<<<1, threads>>>();
  return report();
}
