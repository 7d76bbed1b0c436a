// Half a warp adds up values while the other half waits at the barrier, so the mask must not name that half.
// expect: warp-mask
#include <cstdio>

#ifdef FIXED
constexpr unsigned members = 0xffff;
#else
constexpr unsigned members = 0xffffffff;
#endif

__global__ void spread_sum(int* out) {
  __shared__ int total;
  if (threadIdx.x < 16) {
    int sum = threadIdx.x;
    for (int distance = 8; distance > 0; distance /= 2) sum += __shfl_xor_sync(members, sum, distance);  // <- here
    if (threadIdx.x == 0) total = sum;
  }
  __syncthreads();  // <- here
  out[threadIdx.x] = total;
}

int main() {
  int* out;
  cudaMallocManaged(&out, 64 * sizeof(int));
  spread_sum<<<1, 64>>>(out);
  cudaDeviceSynchronize();
  puts(out[63] == 120 ? "ok" : "wrong");
}
