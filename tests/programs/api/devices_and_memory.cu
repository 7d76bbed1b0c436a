// Properties, occupancy, symbols, every kind of allocation, pools, peers and a reset, all used correctly.
// expect: clean
// flags: -arch=sm_90 --devices 2 --checks leak
// seeds: 1
#include <vector>

#include "check.h"

__constant__ int table[4];
__device__ int total = 5;

__global__ void add_table(int* out) { *out = total += table[2]; }
__global__ void scale(int* data, int factor) { data[threadIdx.x] *= factor; }
__global__ void __launch_bounds__(128) tiled(int* out) {
  __shared__ int tile[10240];
  tile[threadIdx.x] = 1;
  *out = tile[threadIdx.x];
}

void properties() {
  cudaDeviceProp p;
  int value = 0, grid = 0, block = 0;
  OK(cudaGetDeviceProperties(&p, 1));
  CHECK(p.major == 9 && p.multiProcessorCount == 132 && p.sharedMemPerBlockOptin == 227 << 10);
  OK(cudaDeviceGetAttribute(&value, cudaDevAttrClockRate, 0));
  CHECK(value == p.clockRate && value > 0);

  cudaFuncAttributes attributes;
  OK(cudaFuncGetAttributes(&attributes, tiled));
  CHECK(attributes.sharedSizeBytes == 40960 && attributes.maxThreadsPerBlock == 128);
  CHECK(attributes.ptxVersion == 90 && attributes.maxDynamicSharedSizeBytes == 8192);
  OK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&value, tiled, 64, 0));
  CHECK(value == 5);
  OK(cudaOccupancyMaxPotentialBlockSize(&grid, &block, scale));
  CHECK(grid == 264 && block == 1024);
}

void symbols_and_host_memory() {
  const int seven = 7;
  int* out = managed<int>(1);
  OK(cudaMemcpyToSymbol(table, &seven, sizeof seven, 2 * sizeof(int)));
  add_table<<<1, 1>>>(out);
  int copy = 0;
  OK(cudaMemcpyFromSymbol(&copy, total, sizeof copy));
  CHECK(copy == 12 && *out == 12);

  std::vector<int> own(4, 3);
  cudaPointerAttributes where;
  OK(cudaHostRegister(own.data(), 16, cudaHostRegisterMapped));
  OK(cudaPointerGetAttributes(&where, &own[1]));
  CHECK(where.type == cudaMemoryTypeHost);
  cudaLaunchConfig_t config = {dim3(1), dim3(4)};
  OK(cudaLaunchKernelEx(&config, scale, own.data(), 2L));
  OK(cudaHostUnregister(own.data()));
  CHECK(own[3] == 6);
  OK(cudaFree(out));
}

void pools() {
  const cudaStream_t stream = new_stream();
  cudaMemPool_t pool;
  unsigned long long used = 0;
  int *data, host[2] = {4, 5};
  OK(cudaDeviceGetDefaultMemPool(&pool, 0));
  OK(cudaMallocAsync(&data, sizeof host, stream));
  OK(cudaMemcpyAsync(data, host, sizeof host, cudaMemcpyHostToDevice, stream));
  host[1] = 0;  // Pageable memory is free again when the call returns.
  scale<<<1, 2, 0, stream>>>(data, 3);
  OK(cudaMemcpyAsync(host, data, sizeof host, cudaMemcpyDeviceToHost, stream));
  CHECK(host[1] == 15);
  OK(cudaFreeAsync(data, stream));
  OK(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemHigh, &used));
  CHECK(used == sizeof host);
}

void peers() {
  int *here, *there, two = 2;
  OK(cudaMalloc(&here, 4));
  OK(cudaMemcpy(here, &two, 4, cudaMemcpyHostToDevice));
  OK(cudaSetDevice(1));
  OK(cudaMalloc(&there, 4));
  OK(cudaMemcpyPeer(there, 1, here, 0, 4));
  OK(cudaDeviceEnablePeerAccess(0, 0));
  scale<<<1, 1>>>(here, 10);
  CHECK(fetch(there) == 2);
  OK(cudaSetDevice(0));
  CHECK(fetch(here) == 20);
  OK(cudaFree(here));
  OK(cudaFree(there));
}

int main() {
  properties();
  symbols_and_host_memory();
  pools();
  peers();
  int restored = 0;
  OK(cudaDeviceReset());
  OK(cudaMemcpyFromSymbol(&restored, total, sizeof restored));
  CHECK(restored == 5);
  return report();
}
