// Kernels whose counts follow from docs/how-to/profile.md. The test finds a line by the word after `// <-`.
#include <cuda_pipeline.h>

#include <cstring>

__constant__ int table[64];

__global__ void branches(int* out) {
  const int lane = threadIdx.x % 32;
  if (threadIdx.x < 32) out[threadIdx.x] = 1;  // <- whole_warps
  if (lane % 2 == 0) out[threadIdx.x] = 2;     // <- halves
  switch (lane % 2) {                          // <- shared_cases
    case 0:
    case 1:
      out[threadIdx.x] = 3;  // <- rejoined
      break;
    default:
      out[threadIdx.x] = 4;
  }
  for (int i = 0; i < 4; ++i) {
    const int limit[2] = {lane, lane};
    if (limit[i % 2] == i) break;  // <- leaves_scope
    out[threadIdx.x] = min(lane, 7) + table[lane];  // <- after_break
  }
}

__global__ void atomics(unsigned* total) {
  __shared__ unsigned one, each_warp[2], each_lane[32];
  if (threadIdx.x < 32) each_lane[threadIdx.x] = 0;
  if (threadIdx.x == 0) one = each_warp[0] = each_warp[1] = 0;
  __syncthreads();
  atomicAdd(&one, 1);                          // <- one
  atomicAdd(&each_warp[threadIdx.x / 32], 1);  // <- each_warp
  atomicAdd(&each_lane[threadIdx.x % 32], 1);  // <- each_lane
  if (threadIdx.x == 0) atomicAdd(total, 1);   // <- each_block
}

__device__ int depth(const int* values, int n) { return n == 0 ? 0 : values[threadIdx.x] + depth(values, n - 1); }  // <- recursive

__global__ void copies(int* out, int bytes) {
  __shared__ int4 staged[64];
  __pipeline_memcpy_async(&staged[2 * threadIdx.x], out + 4 * threadIdx.x, 16);  // <- asynchronous
  __pipeline_commit();
  __pipeline_wait_prior(0);
  int* either = threadIdx.x < 8 ? &staged[2 * threadIdx.x].x : &out[128 + threadIdx.x];
  *either = depth(out, bytes);  // <- generic
  memcpy(reinterpret_cast<char*>(out + 256) + 4 * threadIdx.x, staged + 2 * threadIdx.x, bytes);  // <- bytewise
}

// Warp 0 waits for warp 1, and all lanes take a lock in turn.
__global__ void waits(int* out) {
  __shared__ int flag, lock, sum;
  if (threadIdx.x == 0) flag = lock = sum = 0;
  __syncthreads();
  if (threadIdx.x == 63) atomicExch(&flag, 1);
  while (atomicAdd(&flag, 0) == 0) {
  }
  out[threadIdx.x] = 1;  // <- after_wait
  while (atomicCAS(&lock, 0, 1) != 0) {
  }
  __threadfence_block();
  sum = 1;  // <- locked
  __threadfence_block();
  atomicExch(&lock, 0);
}

__global__ void hangs(int* flag) {
  while (atomicAdd(flag, 0) != -1) {
  }
}

__global__ void idle() {}

int main(int argc, char**) {
  int* out;
  cudaMalloc(&out, 2048);
  cudaMemset(out, 0, 2048);
  if (argc > 1) hangs<<<1, 64>>>(out);
  branches<<<1, 64>>>(out);
  for (int launch = 0; launch < 2; ++launch) atomics<<<3, 64>>>(reinterpret_cast<unsigned*>(out));
  copies<<<1, 32>>>(out, 3);
  waits<<<1, 64>>>(out);
  idle<<<1, 1>>>();
  return cudaDeviceSynchronize();
}
