// histogram.cu without its second barrier: a thread can read its bin while others still count.
// expect: data-race
// says: ^ read by thread
// says: between line 12 and line 13
#include "histogram_host.cuh"

__global__ void histogram(const unsigned char* bytes, int count, unsigned* totals) {
  __shared__ unsigned bins[kBins];
  bins[threadIdx.x] = 0;
  __syncthreads();
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x)
    atomicAdd(&bins[bytes[i]], 1);
  atomicAdd(&totals[threadIdx.x], bins[threadIdx.x]);
}

int main() {
  return check_histogram([](auto... arguments) { histogram<<<16, kBins>>>(arguments...); });
}
