// Everything that orders a grid with its parent and its siblings, and the rest of the device runtime.
// expect: clean
// flags: -rdc=true parts/other_file.cu
#include <memory>

#include "../expect.h"

struct Wide {
  char tag;
  double values[3];
};

__device__ int data[256], flag, counter;

__global__ void add(int* to, int amount) { to[threadIdx.x] += amount; }
__global__ void expect_all(const int* in, int value) { EXPECT(in[threadIdx.x] == value); }
__global__ void add_later(int* to, int amount) {
  if (threadIdx.x == 0) add<<<1, blockDim.x>>>(to, amount);
}
__global__ void fill_in_other_file(int* to, int value);
__device__ void launch_in_other_file(int* to, int value);
void set_bias(int value);

template <class T>
__global__ void takes_values(char small, T wide, bool yes, const int* unused) {
  extern __shared__ int scratch[];
  scratch[3] = blockIdx.y;
  EXPECT(small == 'a' && wide.values[2] == 2.5 && yes && gridDim.y == 2 && unused != nullptr);
}

__global__ void passes_values() {
  int local = 0;
  takes_values<<<dim3(1, 2), 1, 16>>>('a', Wide{'w', {0, 1, 2.5}}, true, &local);
}

// A barrier puts the block's writes before the launch, and the block's stream waits for grandchildren.
__global__ void through_barrier() {
  int* own = data + blockIdx.x * 64;
  own[threadIdx.x] = 1;
  __syncthreads();
  if (threadIdx.x == 5) add_later<<<1, 64>>>(own, 1);
  __syncthreads();
  if (threadIdx.x == 40) expect_all<<<1, 64>>>(own, 2);
}

__global__ void through_tail() {
  if (blockIdx.x == 0 && threadIdx.x == 0) {
    add<<<1, 256, 0, cudaStreamTailLaunch>>>(data, 1);
    expect_all<<<1, 256, 0, cudaStreamTailLaunch>>>(data, 6);
  }
  int* own = data + blockIdx.x * 64 + threadIdx.x;
  *own = 3;
  add_later<<<1, 1, 0, threadIdx.x % 2 == 0 ? cudaStreamFireAndForget : cudaStreamPerThread>>>(own, 2);
}

__global__ void through_events() {
  cudaStream_t first, second;
  cudaEvent_t done;
  cudaStreamCreateWithFlags(&first, cudaStreamNonBlocking);
  cudaStreamCreateWithFlags(&second, cudaStreamNonBlocking);
  cudaEventCreateWithFlags(&done, cudaEventDisableTiming);
  cudaMemsetAsync(data, 0, 32 * sizeof(int), first);
  add<<<1, 32, 0, first>>>(data, 7);
  cudaEventRecord(done, first);
  cudaStreamDestroy(first);
  cudaStreamWaitEvent(second, done, 0);
  cudaMemcpyAsync(data + 32, data, 32 * sizeof(int), cudaMemcpyDeviceToDevice, second);
  expect_all<<<1, 64, 0, second>>>(data, 7);
  EXPECT(cudaEventDestroy(done) == cudaSuccess && cudaGetLastError() == cudaSuccess);
}

__global__ void last_block_launches() {
  data[blockIdx.x] = 8;
  __threadfence();
  if (atomicInc((unsigned*)&counter, gridDim.x - 1) == gridDim.x - 1) expect_all<<<1, gridDim.x>>>(data, 8);
}

__global__ void publish() {
  data[0] = 9;
  __threadfence();
  atomicExch(&flag, 1);
}

__global__ void through_flag() {
  publish<<<1, 1>>>();
  while (atomicAdd(&flag, 0) == 0) {
  }
  __threadfence();
  EXPECT(data[0] == 9);
}

#ifdef __WARPSAN__  // nvcc has refused this since CUDA 12.
__global__ void waits() {
  int* own = data + blockIdx.x * 64;
  own[threadIdx.x] = 0;
  __syncthreads();
  if (threadIdx.x == 0) {
    add_later<<<1, 64>>>(own, 4);
    cudaDeviceSynchronize();
  }
  __syncthreads();
  EXPECT(own[threadIdx.x]++ == 4);
}
#endif

__global__ void release(int* memory) { EXPECT(cudaFree(memory) == cudaSuccess); }

__global__ void uses_heap_and_other_file() {
  int* memory = nullptr;
  EXPECT(cudaMalloc(&memory, size_t{1} << 40) == cudaErrorMemoryAllocation);
  EXPECT(cudaPeekAtLastError() == cudaErrorMemoryAllocation && cudaGetErrorString(cudaGetLastError())[0] == 'o');
  EXPECT(cudaMalloc(&memory, 8 * sizeof(int)) == cudaSuccess && cudaGetLastError() == cudaSuccess);
  fill_in_other_file<<<1, 8>>>(memory, 10);
  expect_all<<<1, 8>>>(memory, 11);
  release<<<1, 1>>>(memory);
}

__global__ void launches_only_in_other_file() { launch_in_other_file(data, 12); }

__global__ void count_down(int left) {
  ++counter;
  if (left > 1) count_down<<<1, 1, 0, cudaStreamTailLaunch>>>(left - 1);
}

__global__ void asks(int multiprocessors) {
  int device = -1, count = 0, blocks = 0;
  cudaFuncAttributes attributes;
  EXPECT(cudaGetDevice(&device) == cudaSuccess && device == 0);
  EXPECT(cudaDeviceGetAttribute(&count, cudaDevAttrMultiProcessorCount, 0) == 0 && count == multiprocessors);
  EXPECT(cudaFuncGetAttributes(&attributes, add) == cudaSuccess && attributes.maxThreadsPerBlock == 1024);
  EXPECT(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, add, 1024, 0) == cudaSuccess && blocks == 2);
}

int main() {
  int *all, multiprocessors;
  cudaGetSymbolAddress((void**)&all, data);
  cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0);
  set_bias(1);
  passes_values<<<1, 1>>>();
  through_barrier<<<4, 64>>>();
  through_tail<<<4, 64>>>();
  through_events<<<1, 1>>>();
  last_block_launches<<<16, 1>>>();
  through_flag<<<1, 1>>>();
#ifdef __WARPSAN__
  waits<<<4, 64>>>();
#endif
  uses_heap_and_other_file<<<1, 2>>>();
  launches_only_in_other_file<<<1, 1>>>();
  expect_all<<<1, 8>>>(all, 12);
  count_down<<<1, 1>>>(200);
  asks<<<1, 1>>>(multiprocessors);

  int launches = 0;
  cudaMemcpyFromSymbol(&launches, counter, sizeof launches);
  EXPECT(launches == 200);
  const std::unique_ptr<void, decltype(&cudaFree)> still_one_function(nullptr, cudaFree);
  return finish();
}
