// A histogram of bytes. Each block counts in shared memory, then adds its bins to the totals.
// expect: clean
#include "histogram_host.cuh"

__global__ void histogram(const unsigned char* bytes, int count, unsigned* totals) {
  __shared__ unsigned bins[kBins];
  bins[threadIdx.x] = 0;
  __syncthreads();
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x)
    atomicAdd(&bins[bytes[i]], 1);
  __syncthreads();
  atomicAdd(&totals[threadIdx.x], bins[threadIdx.x]);
}

int main() {
  return check_histogram([](auto... arguments) { histogram<<<16, kBins>>>(arguments...); });
}
