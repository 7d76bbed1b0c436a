// In lockstep a warp leaves a waiting loop together, however long some of its lanes spin.
// expect: clean
// flags: -arch=sm_60
#include <cassert>
#include <cstdio>

__device__ int ready[32], sum, lock, total;
__device__ volatile int values[32];

// Each lane of block 0 waits for its own value from block 1, and then the warp adds them up.
__global__ void gather() {
  const unsigned lane = threadIdx.x;
  if (blockIdx.x == 1) {
    for (unsigned turn = 0; turn < 32; ++turn) {
      if (turn != lane) continue;
      values[lane] = lane;
      __threadfence();
      atomicExch(&ready[lane], 1);
    }
    return;
  }
  __shared__ volatile int partial[32];
  while (atomicAdd(&ready[lane], 0) == 0) {
  }
  __threadfence();
  partial[lane] = values[lane];
  for (unsigned step = 16; step > 0; step /= 2)
    if (lane < step) partial[lane] += partial[lane + step];
  if (lane == 0) sum = partial[0];
}

// Lane 0 takes the lock for its warp, so every lane sees whole warps' additions only.
__global__ void lock_for_warp() {
  const bool leader = threadIdx.x % 32 == 0;
  while (leader && atomicCAS(&lock, 0, 1) != 0) {
  }
  __threadfence();
  assert(atomicAdd(&total, 0) % 32 == 0);
  atomicAdd(&total, 1);
  __threadfence();
  if (leader) atomicExch(&lock, 0);
}

// Lanes of one warp contend for the lock, in the form that is safe in lockstep.
__global__ void lock_for_lane() {
  for (bool done = false; !done;) {
    if (atomicCAS(&lock, 0, 1) != 0) continue;
    __threadfence();
    ++total;
    __threadfence();
    atomicExch(&lock, 0);
    done = true;
  }
}

// The lanes that write and then leave never meet the readers again.
__global__ void write_and_leave() {
  const unsigned lane = threadIdx.x;
  values[lane] = lane;
  if (lane < 16) assert(values[lane + 16] == lane + 16);
}

int main() {
  gather<<<2, 32>>>();
  lock_for_warp<<<4, 96>>>();
  lock_for_lane<<<2, 64>>>();
  write_and_leave<<<1, 32>>>();
  int got_sum = 0, got_total = 0;
  cudaMemcpyFromSymbol(&got_sum, sum, sizeof got_sum);
  cudaMemcpyFromSymbol(&got_total, total, sizeof got_total);
  puts(got_sum == 31 * 32 / 2 && got_total == 4 * 96 + 2 * 64 ? "ok" : "wrong");
}
