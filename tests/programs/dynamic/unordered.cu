// Each pair of grids conflicts with nothing to order it, and two calls are refused.
// expect: stream-race, api-error, invalid-pointer
// flags: -rdc=true
// says: read by `reads_early` races with the write by `late_parent`
// says: `late_parent` makes this access after the launch
// says: another thread of `no_barrier` made the launch
// says: another block of `two_blocks` made the launch
// says: `two_streams` queued them in different streams, and no event orders those
// says: each block has a default stream of its own
// says: races with the read by `reads_result`
// says: read by `waits_alone` races with the write by `awaited`
// says: races with the write by `hidden_child`
// says: cudaMemsetAsync
// says: the launch from device code fails with cudaErrorInvalidConfiguration
// says: cudaEventCreateWithFlags fails with cudaErrorInvalidValue
// says: the launch gives `reads_early` a pointer to shared `tile[0]`
#include <cassert>

__device__ int data[64], sink[64];

__global__ void reads_early(const int* in) { sink[0] = *in; }  // <- here
__global__ void late_parent() {
  reads_early<<<1, 1>>>(data);
  data[0] = 1;  // <- here
}

__global__ void reads_all() { sink[threadIdx.x] = data[threadIdx.x]; }  // <- here
__global__ void no_barrier() {
  data[threadIdx.x] = 2;  // <- here
  if (threadIdx.x == 0) reads_all<<<1, 64>>>();
}
__global__ void two_blocks() {
  data[blockIdx.x] = 3;  // <- here
  __syncthreads();
  if (blockIdx.x == 0) reads_all<<<1, 2>>>();
}

__global__ void grandchild() { ++data[1]; }  // <- here
__global__ void child() { grandchild<<<1, 1>>>(); }
__global__ void two_streams() {
  for (int n = 0; n < 2; ++n) child<<<1, 1, 0, cudaStreamFireAndForget>>>();
}

__global__ void increment() { ++data[2]; }  // <- here
__global__ void stream_of_each_block() { increment<<<1, 1>>>(); }

__global__ void reads_result() {
  cudaMemsetAsync(data, 0, sizeof data);  // <- here
  sink[0] = data[9];                      // <- here
}

// Only the thread that waits comes after the child.
__global__ void awaited() { data[3] = 4; }  // <- here
__global__ void waits_alone() {
  if (threadIdx.x == 0) {
    awaited<<<1, 1>>>();
    cudaDeviceSynchronize();
    atomicExch(&data[4], 1);
    return;
  }
  while (atomicAdd(&data[4], 0) == 0) {
  }
  sink[0] = data[3];  // <- here
}

// To other streams, a child's accesses are its parent's.
__global__ void writes_below() { data[5] = 5; }  // <- here
__global__ void hidden_child() { writes_below<<<1, 1>>>(); }
__global__ void in_other_stream() { sink[9] = data[5]; }  // <- here

__global__ void refused() {
  increment<<<1, 2000>>>();  // <- here
  assert(cudaGetLastError() == cudaErrorInvalidConfiguration);
  cudaEvent_t event;
  assert(cudaEventCreateWithFlags(&event, cudaEventDefault) == cudaErrorInvalidValue);  // <- here
}

__global__ void passes_shared() {
  __shared__ int tile[4];
  tile[0] = 1;
  reads_early<<<1, 1>>>(tile);  // <- here
}

int main() {
  late_parent<<<1, 1>>>();
  no_barrier<<<1, 64>>>();
  two_blocks<<<2, 1>>>();
  two_streams<<<1, 1>>>();
  stream_of_each_block<<<2, 1>>>();
  reads_result<<<1, 1>>>();
  waits_alone<<<1, 2>>>();
  cudaStream_t streams[2];
  for (cudaStream_t& stream : streams) cudaStreamCreate(&stream);
  hidden_child<<<1, 1, 0, streams[0]>>>();
  in_other_stream<<<1, 1, 0, streams[1]>>>();
  refused<<<1, 1>>>();
  assert(cudaDeviceSynchronize() == cudaSuccess && cudaGetLastError() == cudaSuccess);
  passes_shared<<<1, 1>>>();
  return cudaDeviceSynchronize() == cudaErrorIllegalAddress ? 0 : 1;
}
