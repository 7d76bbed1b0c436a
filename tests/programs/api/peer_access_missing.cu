// A kernel writes to another device's memory without peer access. The error sticks.
// expect: invalid-pointer
// flags: --devices 2
// says: cudaDeviceEnablePeerAccess
// seeds: 1
#include <cassert>

__global__ void store(int* out) { *out = 1; }  // <- here

int main() {
  int* data;
  cudaMalloc(&data, 4);
  cudaSetDevice(1);
  store<<<1, 1>>>(data);
  assert(cudaDeviceSynchronize() == cudaErrorIllegalAddress);
  assert(cudaMalloc(&data, 4) == cudaErrorIllegalAddress);
}
